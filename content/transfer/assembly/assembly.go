// Package assembly puts an imported site together in memory, commit by commit,
// where no reader sees it.
package assembly

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/history"
)

// Importer brings one package in. Each method may be repeated, by another process too.
type Importer interface {
	// Examine works out what the import would do, and leaves the site alone.
	// An error that is a [*parcel.Issue] is the one blocker.
	Examine(ctx context.Context, order *Order) (*parcel.Findings, error)
	// Store puts one batch of the package's bulk among Git's objects.
	Store(ctx context.Context, order *Order, batch int) error
	// Build returns the imported site, whose history includes the target's.
	Build(ctx context.Context, order *Order) (*snapshot.Snapshot, error)
}

// Order says where an import goes, and what has been decided about it.
type Order struct {
	Site *core.Site
	// Target is the live branch, without hand edits.
	Target *snapshot.Snapshot
	Caller *access.Caller
	// Scaffold are the paths of the target's files that make way.
	Scaffold []string
	// Owners gives the ids that the package's principals get, where those differ.
	Owners map[string]string
}

// Owner returns the id that a principal of the package has in the site.
func (o *Order) Owner(principal string) string { return cmp.Or(o.Owners[principal], principal) }

// Note describes a commit of the import. subject must be inert.
func (o *Order) Note(subject string) history.Note {
	return o.Site.Note(o.Caller, "site_import", subject)
}

// Commit returns on with one more commit, of plan's edits.
func (o *Order) Commit(on *snapshot.Snapshot, subject string, plan func(*core.Tx) error) (*snapshot.Snapshot, error) {
	return o.CommitDated(on, subject, nil, plan)
}

// CommitDated is Commit with a commit for each second that dates gives to plan's files. The other files are dated now.
// plan may add to dates.
func (o *Order) CommitDated(
	on *snapshot.Snapshot, subject string, dates map[string]time.Time, plan func(*core.Tx) error,
) (*snapshot.Snapshot, error) {
	note, state := o.Note(subject), on.State
	edits, err := o.Site.DryRun(on, o.Caller, note.Time, plan)
	if err != nil {
		return nil, err
	}
	bySecond := map[int64][]history.Edit{}
	for _, edit := range edits {
		second := max(0, cmp.Or(dates[edit.Path], note.Time).Unix()) // Git has no earlier times
		bySecond[second] = append(bySecond[second], edit)
	}
	for _, second := range slices.Sorted(maps.Keys(bySecond)) {
		note.Time = time.Unix(second, 0).UTC()
		state, err = state.Commit(note, bySecond[second])
		if err != nil {
			return nil, core.Explain("", err)
		}
	}
	return on.Advance(state), nil
}

// Configure returns the edit that gives a site other settings, and keeps the
// comments and further keys of its file. No Tx may write that file.
func Configure(s *snapshot.Snapshot, settings *config.Config) (history.Edit, error) {
	text, err := snapshot.Text(s.State, s.State.Latest(config.Path))
	if err == nil {
		text, err = codec.Marshal(config.Path, text, settings)
	}
	return history.Edit{Path: config.Path, Data: []byte(text)}, err
}
