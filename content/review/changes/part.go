package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/compare"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/history"
)

// part is some of a change's items.
type part struct {
	names, files []string
	// isWhole is set if they are all of them.
	isWhole bool
	// needsOwners is set if the part names an owner, and restNeedsOwners if the rest does.
	needsOwners, restNeedsOwners bool
}

// partOf takes indexes into the comparison, in order.
func partOf(c *compare.Comparison, chosen []int) part {
	p := part{isWhole: len(chosen) == len(c.Items)}
	for i, item := range c.Items {
		namesOwner := c.NamesOwners && slices.ContainsFunc(item.Fields, func(f describe.Field) bool {
			return f.Name == "owner" && f.Part.IsOfRecord()
		})
		if _, isChosen := slices.BinarySearch(chosen, i); isChosen {
			p.names, p.files = append(p.names, item.Path), append(p.files, item.Files...)
			p.needsOwners = p.needsOwners || namesOwner
		} else {
			p.restNeedsOwners = p.restNeedsOwners || namesOwner
		}
	}
	return p
}

// copied are the files of the part wherever it goes, and removed those that the rest can do without.
func (p part) copied() []string  { return p.filesWithOwners(p.needsOwners) }
func (p part) removed() []string { return p.filesWithOwners(p.needsOwners && !p.restNeedsOwners) }

func (p part) filesWithOwners(with bool) []string {
	if with {
		return append(slices.Clone(p.files), core.PeoplePath)
	}
	return p.files
}

// String names the first few items.
func (p part) String() string { return core.Some(p.names, 5) }

// choose returns the items that are to be merged: those of only with all that
// they need, or else all, without those of except and all that needs them.
func (c *Contents) choose(only, except []string) (part, error) {
	wanted, onlyErr := c.named(only)
	unwanted, exceptErr := c.named(except)
	if err := cmp.Or(onlyErr, exceptErr); err != nil {
		return part{}, err
	}
	if len(only) == 0 {
		for _, item := range c.Items {
			wanted = append(wanted, item.index)
		}
	}
	needs := c.analysis.needs()
	unwanted = needs.Inverse().With(unwanted)
	chosen := needs.With(slices.DeleteFunc(wanted, func(i int) bool { return slices.Contains(unwanted, i) }))
	if len(chosen) == 0 {
		return part{}, fault.New(fault.Validation,
			"Nothing was merged, because all that you chose depends on what you left out.")
	}
	return partOf(c.comparison(), chosen), nil
}

// PartInput names items of a change, by path or by folder.
type PartInput struct {
	Target `json:",embed"`
	Only   []string `json:"only,omitzero"`
	Except []string `json:"except,omitzero"`
}

// Part returns the items that a merge with the same choice would take. It changes nothing.
func (s *Service) Part(ctx context.Context, caller *access.Caller, in PartInput) (Result, error) {
	contents, err := s.Contents(ctx, caller, in.Target)
	if err == nil {
		err = cmp.Or(requirePerson(caller, "merge"), requireAllReadable(contents.View, "merge"))
	}
	if err != nil {
		return Result{}, err
	}
	p, err := contents.choose(in.Only, in.Except)
	return Result{Change: s.info(ledger.ID(contents.View.Change.ID)), Items: p.names}, err
}

// ownFiles returns the commit from which a branch last parted with the live one,
// and its own names for files of its view. They differ where the live branch has renamed one.
func ownFiles(m *core.Move, branch *history.State, files []string) (base *history.State, own []string, err error) {
	live := m.Live().State.Committed()
	base, err = m.Load(branch.MergeBase(live))
	if err != nil {
		return nil, nil, err
	}
	isWanted := map[string]bool{}
	for _, file := range files {
		isWanted[file] = true
	}
	edits, err := branch.ChangesSince(live)
	parting := live.Parting(branch)
	for _, d := range edits {
		if renamed := live.Follow(d.Path, parting); isWanted[d.Path] || renamed.Exists() && isWanted[renamed.Path] {
			own = append(own, d.Path)
		}
	}
	return base, own, err
}

// splitOff returns a commit, on no branch, that has a part of a change alone. Its author is the change's.
func (s *Service) splitOff(m *core.Move, id ledger.ID, branch *history.State, p part) (*history.State, error) {
	base, files, err := ownFiles(m, branch, p.copied())
	if err != nil {
		return nil, err
	}
	note := s.Site.Note(nil, "change_merge", core.SubjectLine("Part of "+string(id)+": "+p.String()))
	for _, c := range branch.Committed().Since(base) {
		note.Author = c.Author
		break
	}
	return base.Commit(note, filesAsIn(branch, files))
}

// without returns a branch with one more commit, which takes a part out.
func (s *Service) without(m *core.Move, caller *access.Caller, branch *history.State, p part) (*history.State, error) {
	base, files, err := ownFiles(m, branch, p.removed())
	if err != nil {
		return nil, err
	}
	return branch.Commit(s.Site.Note(caller, "change_drop", core.SubjectLine("Drop "+p.String())),
		filesAsIn(base, files))
}

// mergePart puts a part on the live branch, through the same checks as a whole change.
// The change's branch takes the part's commit in too, so that only the rest is left between the two.
func (s *Service) mergePart(ctx context.Context, caller *access.Caller, v *core.View, p part, anyway bool) error {
	id, head := ledger.ID(v.Change.ID), v.Branch.Head().String()
	var alone *history.State
	err := s.Site.Move(ctx, func(m *core.Move) (err error) {
		alone, err = s.splitOff(m, id, v.Branch, p)
		return err
	})
	if err != nil {
		return err
	}
	partView, err := v.WithBranch(alone)
	if err == nil {
		err = s.requireMergeable(ctx, partView, s.newAnalysis(partView.Main, partView.Snapshot), anyway)
	}
	if err != nil {
		return err
	}
	if s.Site.Rules().Protected {
		return s.proposePart(ctx, caller, v, p)
	}
	var merge ledger.Merge
	var rest *history.State
	err = s.Site.Move(ctx, func(m *core.Move) (err error) {
		branch := m.OpenBranch(id)
		if err := requireHead(id, branch, head); err != nil {
			return err
		}
		merge, err = s.land(m, v, alone, s.mergeNote(caller, id, "Merge part of "))
		if err != nil {
			return err
		}
		rest, err = branch.Join(alone, s.Site.Note(caller, "change_merge", "Go on without the part that was merged"), nil)
		if err != nil {
			return err
		}
		return m.Update(core.BranchOf(id), rest)
	})
	if err != nil {
		return err
	}
	return s.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.AddMerge(merge)
		reviewerWrote(r, head, rest, fmt.Sprintf("%s merged %s of this change. The rest is still open.",
			caller.Name, describe.Count(len(p.names), "item")))
	})
}

// proposePart moves a part to a change of the reviewer's own, since a forge merges only whole pull requests.
func (s *Service) proposePart(ctx context.Context, caller *access.Caller, v *core.View, p part) error {
	if s.Remote == nil {
		return s.onlyTheForge()
	}
	id, head := ledger.ID(v.Change.ID), v.Branch.Head().String()
	var next ledger.ID
	var alone, rest *history.State
	err := s.Site.Move(ctx, func(m *core.Move) (err error) {
		branch := m.OpenBranch(id)
		if err := requireHead(id, branch, head); err != nil {
			return err
		}
		var restErr error
		alone, err = s.splitOff(m, id, branch, p)
		rest, restErr = s.without(m, caller, branch, p)
		if err = cmp.Or(err, restErr); err != nil {
			return err
		}
		next = m.NextChange(caller.Name)
		return cmp.Or(m.Update(core.BranchOf(next), alone), m.Update(core.BranchOf(id), rest))
	})
	if err != nil {
		return err
	}
	was, _ := s.Site.Ledger.Get(id)
	err = cmp.Or(
		s.Site.Ledger.Update(id, func(r *ledger.Record) {
			reviewerWrote(r, head, rest, fmt.Sprintf("%s moved %s of this change to %s, to merge. The rest is still open.",
				caller.Name, describe.Count(len(p.names), "item"), next))
		}),
		s.Site.Ledger.Update(next, func(r *ledger.Record) {
			r.Title, r.Allowed = strings.TrimSuffix("Part of "+string(id)+": "+was.Title, ": "), was.Allowed
			r.Head, r.Submitted = alone.Head().String(), alone.Head().String()
		}))
	if err != nil {
		return err
	}
	if err := s.Remote.Merge(ctx, next, alone.Head().String()); err != nil {
		return fault.New(fault.Conflict,
			"The items that you chose are now the change %s, which waits for the forge. %v", next, err)
	}
	return nil
}

// reviewerWrote notes a reviewer's commit on a change, which stays as submitted as it was.
func reviewerWrote(r *ledger.Record, from string, to *history.State, notice string) {
	if r.Submitted == from {
		r.Submitted = to.Head().String()
	}
	r.Head, r.Notice = to.Head().String(), notice
}

// DropInput names the items to take out of a change.
type DropInput struct {
	Verdict `json:",embed"`
	Paths   []string `json:"paths" min:"1"`
}

// Drop takes items out of a change, with those that need them. The branch's history keeps their text.
func (s *Service) Drop(ctx context.Context, caller *access.Caller, in DropInput) (Result, error) {
	id, v, err := s.findJudged(caller, in.Verdict, "drop an item from")
	if err != nil {
		return Result{}, err
	}
	contents, err := s.contentsOf(v, v.MayReadFile)
	if err != nil {
		return Result{}, err
	}
	chosen, err := contents.named(in.Paths)
	if err != nil {
		return Result{}, err
	}
	p, head := partOf(contents.comparison(), contents.analysis.needs().Inverse().With(chosen)), v.Branch.Head().String()
	if p.isWhole {
		return Result{}, fault.New(fault.Validation,
			"Nothing was dropped, because nothing would be left. Close the change instead.")
	}
	var rest *history.State
	err = s.Site.Move(ctx, func(m *core.Move) (err error) {
		branch := m.OpenBranch(id)
		if err := requireHead(id, branch, head); err != nil {
			return err
		}
		rest, err = s.without(m, caller, branch, p)
		if err != nil {
			return err
		}
		return m.Update(core.BranchOf(id), rest)
	})
	if err != nil {
		return Result{}, err
	}
	err = s.Site.Ledger.Update(id, func(r *ledger.Record) {
		reviewerWrote(r, head, rest, fmt.Sprintf("%s dropped %s from this change.", caller.Name, describe.Count(len(p.names), "item")))
	})
	return Result{Change: s.info(id), Items: p.names}, err
}
