// Package builds runs the site's own generator on the live branch with a change in it, and says what that does to the built site.
package builds

import (
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds/workspace"
	"github.com/galley-cms/galley/repo/history"
)

// Subject is a version of the site to build.
type Subject struct {
	// View is that of a change, unless the subject is a draft. Its caller decides how much of the result is shown.
	View *core.View
	// Publish, if set, makes the further edits that submitting the change would. They are never committed.
	Publish func(*core.Tx) error
	// ForMerge makes Wait answer for exactly this view; otherwise a newer view of the change will do. It lets Start keep
	// to a pass when only the live branch has moved, or every commit there would build every pull request again.
	ForMerge bool

	// draft is the id of the entry that Publish publishes. draftAllowed says that a person has allowed the code in it.
	draft        string
	draftAllowed bool
}

// slot is the place of a result. The next build of the same thing takes it over, with its preview's address.
type slot struct {
	Change ledger.ID `json:"change,omitzero"`
	Draft  string    `json:"draft,omitzero"`
	// Merge is for what was built only to be merged, which may be a part of the change.
	Merge bool `json:"merge,omitzero"`
}

func (s Subject) slot() slot {
	at := slot{Draft: s.draft, Merge: s.ForMerge}
	if s.View.Change != nil {
		at.Change = ledger.ID(s.View.Change.ID)
	}
	return at
}

// request says what a build is of. Equal requests have the same result.
type request struct {
	Head      string `json:"head"`
	Publishes bool   `json:"publishes"`
	Draft     string `json:"draft"`
	// Terms stands for the settings and the code that was allowed.
	Terms string `json:"terms"`
	// Live and Tree change when the live branch moves.
	Live string `json:"live"`
	Tree string `json:"tree"`
}

// sameEdits reports whether two requests differ at most in the live branch beneath them.
func (r request) sameEdits(other request) bool {
	r.Live, r.Tree = other.Live, other.Tree
	return r == other
}

func (s Subject) request(settings *Settings) request {
	v := s.View
	r := request{
		Publishes: s.Publish != nil, Draft: s.draft, Terms: digestOf(settings.digest(), s.allowed(), s.draftAllowed),
		Live: v.Main.State.Head().String(), Tree: v.State.Tree().Hash().String(),
	}
	if v.Branch != nil {
		r.Head = v.Branch.Head().String()
	}
	if e := v.Entry(s.draft); e != nil {
		r.Head += e.Rev()
	}
	return r
}

func (s Subject) commit() string {
	if s.View.Branch == nil {
		return ""
	}
	return s.View.Branch.Head().String()
}

func (s Subject) allowed() []string {
	r, _ := s.View.Site.Ledger.Get(s.slot().Change)
	return r.Allowed
}

// held returns the code that a state adds to a snapshot, and that no person has allowed.
func (s Subject) held(to *snapshot.Snapshot, state *history.State) ([]buildcode.Code, error) {
	if state == nil {
		return nil, nil
	}
	allowed := s.allowed()
	code, err := buildcode.Added(to, state)
	return slices.DeleteFunc(code, func(c buildcode.Code) bool { return slices.Contains(allowed, c.Digest) }), err
}

// committed returns a snapshot without what a person has not committed.
func (s Subject) committed(of *snapshot.Snapshot) *snapshot.Snapshot {
	if state := of.State.Committed(); state != of.State {
		return of.AdvanceUnder(&s.View.Main.Config, state)
	}
	return of
}

// published returns a snapshot with the edits of Publish, committed in memory alone.
func (s Subject) published(live, proposed *snapshot.Snapshot) (result *snapshot.Snapshot, err error) {
	// The time of the last edit, and not of this call, gives the same files each time.
	at := proposed.State.Time().UTC().Truncate(time.Millisecond)
	_, err = s.View.Site.DryRun(proposed, s.View.Caller, at, func(tx *core.Tx) error {
		tx.Main = live
		if err := s.Publish(tx); err != nil {
			return err
		}
		err := tx.Refresh()
		result = tx.Snapshot
		return err
	})
	return result, err
}

// plan says what a build of one snapshot gets.
func plan(site *core.Site, settings *Settings, live, built *snapshot.Snapshot) workspace.Plan {
	folders := live.Config.Folders
	private := []string{snapshot.Drafts.Folder(), snapshot.Trash.Folder(), folders.Documents + "/", folders.Storage + "/"}
	unpublished := map[string]bool{} // their records name them
	for e := range built.Entries() {
		if e.File == nil && e.HasRecord() {
			unpublished[snapshot.Records.Path(e.ID)] = true
		}
	}
	p := workspace.Plan{
		Files: built.State, Live: live.State, Branch: site.Branch,
		IsPrivate: func(path string) bool {
			return unpublished[path] || slices.ContainsFunc(private, func(folder string) bool { return strings.HasPrefix(path, folder) })
		},
		Unrecorded:   []string{config.Dir, folders.Documents, folders.Storage},
		Caches:       slices.Concat(live.Generator.Build.Caches, settings.Keep),
		Dependencies: settings.dependencies(live.Generator.Build.Dependencies),
	}
	for newest := range built.State.Commits() {
		p.Author = newest.Author
		if len(newest.Parents) < 2 { // a merge is Galley's own
			break
		}
	}
	return p
}

// Draft returns the subject that is a view with one entry's draft published.
func (s *Service) Draft(v *core.View, e *snapshot.Entry) Subject {
	allowed, _ := s.allowedDrafts.Load(e.ID)
	return Subject{View: v, draft: e.ID, draftAllowed: allowed == e.Rev(), Publish: func(tx *core.Tx) error {
		// Whoever may read a draft may see it built, even if another has it open or must publish it.
		tx.Caller = access.Owner("Galley", true)
		var in entries.PublishInput
		in.Target, in.OverrideLock = entries.Target{Collection: e.Collection, ID: e.ID}, true
		_, err := entries.Publish(tx, in)
		return err
	}}
}

// AllowDraft lets an entry's draft be built as it is now, whatever code it holds, until the server stops.
func (s *Service) AllowDraft(e *snapshot.Entry) { s.allowedDrafts.Store(e.ID, e.Rev()) }
