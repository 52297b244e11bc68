package core

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// MaxFileBytes is the size limit of a text file that a tool writes.
const MaxFileBytes = 8 << 20

// Tx is one write in the making: a view, and the file edits that become one
// commit. It may be thrown away and made again, so a tool leaves any other effect to [Tx.AfterCommit].
type Tx struct {
	View
	// Now is the time of the write, in UTC and whole milliseconds.
	Now time.Time
	// Start is the snapshot before any edit of this write.
	Start *snapshot.Snapshot

	reviewed bool
	edits    []history.Edit
	places   map[string]int // in edits, by path
	unseen   []history.Edit // edits that the view does not show yet
	replaced []history.Edit // edits that later ones took the place of, during an Attempt
	basis    []string
	subjects []string
	effects  []func() error

	following following

	attempting, offWriter bool
	// rewritten is the bytes of all edits that later ones took the place of, and history those that the view still holds.
	rewritten, history int
}

// A write that edits the same files again and again is bounded by these.
const (
	// maxHistoryBytes is how much of the earlier versions its view may hold.
	maxHistoryBytes = 16 << 20
	// maxRewrittenBytes is how much of them it may make while other writes wait.
	maxRewrittenBytes = 64 << 20
)

func newTx(view *View, request Request) *Tx {
	return &Tx{
		View: *view, Start: view.Snapshot, Now: view.Site.Now().UTC().Truncate(time.Millisecond),
		reviewed: request.Change != "" || !request.Caller.Direct, places: map[string]int{},
	}
}

// Reply makes a write's result from the view after its commit. It runs once
// the commit is durable, and off the writer's goroutine.
type Reply[Out any] func(*View) (Out, error)

// Returns is the Reply that gives a result already known.
func Returns[Out any](out Out) Reply[Out] { return func(*View) (Out, error) { return out, nil } }

// Put writes a text file.
func (tx *Tx) Put(file, text string) error {
	if err := checkSize(file, len(text)); err != nil {
		return err
	}
	return tx.Edit(history.Edit{Path: file, Data: history.BytesOf(text)})
}

// PutEnvelope writes the file of a draft or a trashed entry. The limit is on the entry's own text, since a draft also holds its base.
func (tx *Tx) PutEnvelope(file string, envelope *snapshot.Envelope) error {
	if err := checkSize(envelope.Path, envelope.Text.Len()); err != nil {
		return err
	}
	text, err := envelope.Encode()
	if err != nil {
		return err
	}
	if len(text) > codec.MaxFileBytes {
		return fault.New(fault.TooLarge, "%s is too large to have a draft.", envelope.Path)
	}
	return tx.Edit(history.Edit{Path: file, Data: history.BytesOf(text)})
}

func checkSize(file string, size int) error {
	if size > MaxFileBytes {
		return fault.New(fault.TooLarge, "%s would be %d bytes, and the limit is %d. Split the text.", file, size, MaxFileBytes)
	}
	return nil
}

// PutYAML writes a struct to one of Galley's own files, keeping the comments
// and unknown keys that the file has.
func PutYAML[T any](tx *Tx, file string, from *T) error {
	previous, err := snapshot.Text(tx.State, tx.State.Latest(file))
	if err != nil {
		return err
	}
	text, err := codec.Marshal(file, previous, from)
	if err != nil {
		return Explain(file, err)
	}
	return tx.Put(file, text)
}

// Remove deletes a file, if it is there.
func (tx *Tx) Remove(file string) error { return tx.Edit(history.Edit{Path: file, Remove: true}) }

// Edit changes a file. A later edit of the same file replaces it.
func (tx *Tx) Edit(edit history.Edit) error {
	if !tx.mayWrite(edit.Path) {
		return fault.New(fault.Validation, "No tool may write %s: it is outside the site's content folders.", edit.Path)
	}
	if err := tx.requirePaths(edit); err != nil {
		return err
	}
	if i, edited := tx.places[edit.Path]; edited {
		tx.rewritten += len(tx.edits[i].Data)
		tx.history += len(tx.edits[i].Data)
		if tx.attempting {
			tx.replaced = append(tx.replaced, tx.edits[i])
		}
		tx.edits[i] = edit
	} else {
		tx.places[edit.Path], tx.edits = len(tx.edits), append(tx.edits, edit)
	}
	tx.unseen = append(tx.unseen, edit)
	if tx.rewritten > maxRewrittenBytes && !tx.offWriter {
		return fault.New(fault.Busy, "Nothing was written: this call rewrites over %d MiB of its own text, and other writes are waiting. Try again, or edit each file fewer times.", maxRewrittenBytes>>20)
	}
	return nil
}

// buildFiles configure CI or a build, and do not start with a dot.
var buildFiles = []string{
	"appveyor.yml", "azure-pipelines.yml", "azure-pipelines.yaml", "bitbucket-pipelines.yml", "buildspec.yml", "cloudbuild.yaml",
	"jenkinsfile", "netlify.toml", "package.json", "vercel.json", "wrangler.toml",
}

// mayWrite keeps tools to the site's folders and listed files, and away from settings and
// from dot files, which is where Git and CI take their orders.
func (tx *Tx) mayWrite(file string) bool {
	if IsSiteFile(tx.Snapshot, file) {
		return true
	}
	inside, isOwn := strings.CutPrefix(file, config.Dir+"/")
	if strings.HasPrefix(inside, ".") || strings.Contains(inside, "/.") {
		return false
	}
	if isOwn {
		return schema.FoldName(file) != config.Path
	}
	if path.Dir(file) == "." && slices.Contains(buildFiles, schema.FoldName(file)) {
		return false
	}
	return snapshot.Inside(tx.Config.Folders.Content, file) ||
		slices.ContainsFunc(tx.Folders, func(folder string) bool { return snapshot.Inside(folder, file) })
}

// RelyOn names files that the write depends on even if it does not change them.
func (tx *Tx) RelyOn(files ...string) { tx.basis = append(tx.basis, files...) }

// Describe says what the write does, for the commit's subject.
func (tx *Tx) Describe(subject string) { tx.subjects = append(tx.subjects, subject) }

// Refresh makes the view show the edits so far. It costs as much as a commit
// in memory, so it is only for writes that go in steps.
func (tx *Tx) Refresh() error {
	latest := slices.Clone(tx.unseen)
	slices.Reverse(latest)
	seen := make(map[string]bool, len(latest))
	latest = slices.DeleteFunc(latest, func(e history.Edit) (again bool) {
		again, seen[e.Path] = seen[e.Path], true
		return again
	})
	from := tx.Snapshot
	if tx.history > maxHistoryBytes {
		from, latest, tx.history = tx.Start, slices.Clone(tx.edits), 0
	}
	state, err := from.State.Commit(history.Note{Author: IdentityOf(tx.Caller), Committer: committer, Time: tx.Now}, latest)
	if err != nil {
		return err
	}
	tx.Snapshot, tx.unseen = from.AdvanceUnder(&tx.Main.Config, state), nil
	return nil
}

// Rewrites reports whether the write has replaced so much of its own text that its earlier views should not be kept.
func (tx *Tx) Rewrites() bool { return tx.rewritten > maxHistoryBytes }

// AfterCommit has effect run once, if the write succeeds. Its failure is only logged.
func (tx *Tx) AfterCommit(effect func() error) { tx.effects = append(tx.effects, effect) }

func (tx *Tx) runEffects() {
	for _, effect := range tx.effects {
		if err := effect(); err != nil {
			tx.Site.Log.Warn("a step after a write failed", "error", err)
		}
	}
}

// Discard drops every edit, so that the write makes no commit.
func (tx *Tx) Discard() { tx.edits, tx.unseen, tx.places = nil, nil, map[string]int{} }

// Attempt runs one step of a write, and takes its edits back if it fails.
func (tx *Tx) Attempt(step func() error) error {
	before := *tx
	tx.attempting = true
	err := step()
	tx.attempting = before.attempting
	if err == nil {
		return nil
	}
	for _, edit := range slices.Backward(tx.replaced[len(before.replaced):]) {
		if i := tx.places[edit.Path]; i < len(before.edits) {
			before.edits[i] = edit
		}
	}
	for _, edit := range tx.edits[len(before.edits):] {
		delete(tx.places, edit.Path)
	}
	before.basis = tx.basis
	*tx = before
	return err
}

// Reviewed reports whether the write is a proposal: that of a reviewed caller,
// or one to a change that the caller named. A direct caller's write is none,
// even where a protected live branch makes it wait on a change.
func (tx *Tx) Reviewed() bool { return tx.reviewed }
