package pages

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

func pendingFolder(name string) string {
	return publishing.PendingTreesDir + "/" + publishing.Stem(name) + "/"
}

// builtFiles returns the paths of a page's trees: the signed one, and any that wait.
func builtFiles(state *history.State, name string) (files []string) {
	if state.Latest(publishing.TreePath(name)).Exists() {
		files = append(files, publishing.TreePath(name))
	}
	for r := range state.Files(pendingFolder(name)) {
		files = append(files, r.Path)
	}
	return files
}

// signedDigest is that of a page's signed tree, or "".
func signedDigest(state *history.State, name string) string {
	r := state.Latest(publishing.TreePath(name))
	if !r.Exists() {
		return ""
	}
	item, _ := publishing.ReadItem(state, r) // one that cannot be read has no digest
	return publishing.Digest(item.Payload)
}

// IsCurrent reports whether building a page now would give its latest tree, signed or waiting.
func (p *Pages) IsCurrent(s *snapshot.Snapshot, name string) bool {
	payload, err := p.Render(s, name)
	if err != nil {
		return false
	}
	latest := signedDigest(s.State, name)
	for _, r := range waiting(s.State, strings.TrimSuffix(pendingFolder(name), "/")) {
		item, _ := publishing.ReadItem(s.State, r) // one that cannot be read has no digest
		latest = publishing.Digest(item.Payload)
	}
	return latest == publishing.Digest(payload)
}

// Prepared is a page's name with the slow work of building or deleting it done.
type Prepared struct {
	Ref
	version string
	keys    publishing.Ready
	html    map[markup]string
}

// BuildInput names the page to build.
type BuildInput struct {
	Ref     `json:",embed"`
	Version string `json:"version,omitzero" doc:"Build only if unchanged."`
}

// PrepareBuild runs ahead of the queue. It renders the texts and makes the keys ready.
func (p *Pages) PrepareBuild(_ context.Context, v *core.View, in BuildInput) (Prepared, error) {
	prepared := Prepared{in.Ref, in.Version, p.Keys.Ready(v), map[markup]string{}}
	_, _ = p.render(v.Snapshot, in.Page, prepared.html) // Build judges the page as it is by then
	return prepared, nil
}

// Built is the result of Build.
type Built struct {
	Built string `json:"built" doc:"The page's name."`
}

// Build stores a page's tree: signed at once on the live branch, and to wait under review.
func (p *Pages) Build(tx *core.Tx, in Prepared) (core.Reply[Built], error) {
	payload, err := p.render(tx.Snapshot, in.Page, in.html)
	if err != nil {
		return nil, err
	}
	file := p.fileOf(tx.Snapshot, in.Page).Path
	tx.RelyOn(file)
	if in.version != "" {
		if err := tx.CheckVersion(file, in.version, in.Page); err != nil {
			return nil, err
		}
	}
	tx.Describe("Build page " + in.Page)
	for r := range tx.State.Files(pendingFolder(in.Page)) {
		if err := tx.Remove(r.Path); err != nil {
			return nil, err
		}
	}
	if publishing.Waits(tx) {
		return core.Returns(Built{in.Page}), propose(tx, in.Page, payload)
	}
	signing, err := in.keys.Begin(tx)
	if err == nil {
		err = signPublications(tx, signing)
	}
	if err == nil {
		err = signing.Tree(in.Page, payload)
	}
	if err != nil {
		return nil, err
	}
	return core.Returns(Built{in.Page}), signing.Finish()
}

// propose leaves the signed tree in place, so that a merge never takes the page
// off the air. Each build has a file of its own, so that two never meet in a merge.
func propose(tx *core.Tx, name string, payload jsontext.Value) error {
	item, digest := publishing.Item{Page: name, Base: signedDigest(tx.State, name), Payload: payload}, publishing.Digest(payload)
	if digest == item.Base && !publishing.IsTreeVoid(tx.State, name) {
		return nil
	}
	text, err := item.Text()
	if err != nil {
		return err
	}
	return tx.Put(pendingFolder(name)+digest[:12]+".json", text)
}

// PrepareDelete runs ahead of the queue. It makes the keys ready if the page has been signed.
func (p *Pages) PrepareDelete(_ context.Context, v *core.View, in Ref) (Prepared, error) {
	prepared := Prepared{Ref: in}
	if v.State.Latest(publishing.TreePath(in.Page)).Exists() {
		prepared.keys = p.Keys.Ready(v)
	}
	return prepared, nil
}

// Delete removes a page with its trees.
func (p *Pages) Delete(tx *core.Tx, in Prepared) (core.Reply[components.Deleted], error) {
	files := builtFiles(tx.State, in.Page) // also of a page whose file a person has removed
	if pg, err := p.open(tx.Snapshot, in.Page); err == nil {
		files = append(files, pg.file)
	} else if len(files) == 0 || !fault.Is(err, fault.NoSuchPage) {
		return nil, err
	}
	for _, file := range files {
		if err := tx.Remove(file); err != nil {
			return nil, err
		}
	}
	tx.Describe("Delete page " + in.Page)
	reply := core.Returns(components.Deleted{Deleted: in.Page})
	// Taking a page down never waits for keys. Without them the index follows later.
	if publishing.Waits(tx) || !in.keys.CanSign() {
		return reply, nil
	}
	signing, err := in.keys.Begin(tx)
	if err != nil || signing.Prune(in.Page) != nil {
		return reply, err
	}
	return reply, signing.Finish()
}
