package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/repo/history"
)

// undo is one merge to take back.
type undo struct {
	step
	comparison *compare.Comparison
}

// Revert opens a change of the caller's that takes back what a change has merged.
// Where a value has been edited since, that edit stands, and the summary says so.
func (s *Service) Revert(ctx context.Context, caller *access.Caller, in Target) (Result, error) {
	r, err := s.findRevertible(ctx, caller, in)
	if err != nil {
		return Result{}, err
	}
	undos, err := s.undosOf(ctx, caller, r)
	if err != nil {
		return Result{}, err
	}
	title := "Undo " + strings.TrimSuffix(string(r.ID)+": "+r.Title, ": ")
	var id ledger.ID
	var kept []core.Conflict
	var next *history.State
	s.ending.Lock()
	defer s.ending.Unlock()
	err = s.Site.Move(ctx, func(m *core.Move) error {
		live := m.Live().State.Committed()
		next, kept = live, nil
		for _, u := range slices.Backward(undos) {
			undone, clashes, err := u.onto(next, s.Site.Note(caller, "change_revert", core.SubjectLine(title)))
			if err != nil {
				return err
			}
			next, kept = undone, append(kept, core.NameEntries(clashes, m.Live(), u.comparison.After)...)
		}
		if next == live {
			return fault.New(fault.Conflict,
				"There is nothing to undo: all that %s did has been undone or edited since.", r.ID)
		}
		id = m.NextChange(caller.Name)
		return m.Update(core.BranchOf(id), next)
	})
	if err != nil {
		return Result{}, err
	}
	err = cmp.Or(
		s.Site.Ledger.Update(id, func(undoing *ledger.Record) {
			undoing.Title, undoing.Summary, undoing.Reverts = title, keptSummary(kept), r.ID
			undoing.Head, undoing.Submitted = next.Head().String(), next.Head().String()
		}),
		s.Site.Ledger.Update(r.ID, func(r *ledger.Record) { r.RevertedIn = id }))
	return Result{Change: s.info(id), Notice: keptSummary(kept)}, err
}

func (s *Service) findRevertible(ctx context.Context, caller *access.Caller, in Target) (ledger.Record, error) {
	r, err := s.find(caller, in)
	if err = cmp.Or(s.Site.RequireWriter(), requirePerson(caller, "undo"), err); err != nil {
		return r, err
	}
	if r.Ending == "" && s.Site.OpenBranch(r.ID) == nil { // Git has only just merged it
		if err := s.settle(ctx, r.ID); err != nil {
			return r, err
		}
		r, _ = s.Site.Ledger.Get(r.ID)
	}
	switch {
	case len(r.Merges) == 0 && r.Ending != ledger.Merged:
		return r, fault.New(fault.Conflict, "Nothing of %s has been merged, so there is nothing to undo.", r.ID)
	case r.RevertedIn != "" && s.Site.OpenBranch(r.RevertedIn) != nil:
		return r, fault.New(fault.Conflict, "The change %s undoes %s already. Merge or close that one.", r.RevertedIn, r.ID)
	}
	return r, nil
}

func (s *Service) undosOf(ctx context.Context, caller *access.Caller, r ledger.Record) (undos []undo, err error) {
	steps, err := s.load(ctx, r.ID, r.Merges)
	if err != nil {
		return nil, err
	}
	live := s.Site.Live()
	for _, merged := range steps {
		before := live.AdvanceUnder(&live.Config, merged.before)
		after := before.AdvanceUnder(&live.Config, merged.after)
		v := &core.View{Snapshot: after, Main: before, Site: s.Site, Caller: caller, Change: core.ChangeOf(r)}
		comparison, err := compare.Between(v.Main, v.Snapshot)
		if err = cmp.Or(err, requireAllReadable(v, "undo")); err != nil {
			return nil, err
		}
		undos = append(undos, undo{merged, comparison})
	}
	return undos, nil
}

// onto returns live with the step taken back, and the later edits that it kept instead.
// An item that cannot be taken back whole, such as a new page that has been edited, stays whole, with all that it needs.
func (u undo) onto(live *history.State, note history.Note) (*history.State, []core.Conflict, error) {
	var stay []int
	var kept []core.Conflict
	for {
		var files []string
		for i, item := range u.comparison.Items {
			if !slices.Contains(stay, i) {
				files = append(files, item.Files...)
			}
		}
		undone, err := u.after.Commit(note, filesAsIn(u.before, files))
		if err != nil {
			return nil, nil, err
		}
		merge := &core.FileMerge{KeepsLive: func(core.Conflict) bool { return true }}
		next, err := live.Replay(u.after, undone, note, merge.IntoLive)
		if err != nil {
			return nil, nil, err
		}
		stuck, reasons := u.stuckItems(live, merge.Conflicts, stay)
		if len(stuck) == 0 {
			return next, append(kept, merge.Conflicts...), nil
		}
		stay, kept = u.comparison.Needs().With(append(stay, stuck...)), append(kept, reasons...)
	}
}

// stuckItems returns the items, other than those that stay already, which have a file that clashes as a whole.
// An entry that the step made is stuck too once someone has begun a draft of it.
func (u undo) stuckItems(live *history.State, conflicts []core.Conflict, stay []int) (stuck []int, reasons []core.Conflict) {
	parting := live.Parting(u.after)
	for i, item := range u.comparison.Items {
		isStuck := slices.ContainsFunc(item.Files, func(file string) bool {
			now := live.Follow(file, parting)
			return slices.ContainsFunc(conflicts, func(c core.Conflict) bool {
				return c.Field == "" && (c.Path == file || now.Exists() && c.Path == now.Path)
			})
		})
		e := u.comparison.After.Entry(item.Entry)
		if e != nil && item.FromPath == "" && u.comparison.Before.Entry(item.Entry) == nil {
			isStuck = isStuck || slices.ContainsFunc(e.Paths(), func(file string) bool {
				return live.Visible(file) != u.after.Visible(file)
			})
		}
		if isStuck && !slices.Contains(stay, i) {
			stuck, reasons = append(stuck, i), append(reasons, core.Conflict{Path: item.Path})
		}
	}
	return stuck, reasons
}

func keptSummary(kept []core.Conflict) string {
	const maxNamed = 50
	if len(kept) == 0 {
		return ""
	}
	var lines []string
	for _, c := range kept {
		lines = append(lines, c.String())
	}
	return "These have been edited since, and keep those edits:\n- " + strings.Join(core.FirstOf(lines, maxNamed),
		"\n- ")
}
