package core

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// A change is its own commits: those after its base, which is the newest commit
// that it has from the live branch. When an amend, a reset or a rebase takes the
// base off the live branch, the change is stranded. Merging it would bring back
// what the person took out, so it is rebased first.

// findStranded returns the base of each stranded change, and records the bases
// of the others. was is the moment before now, or nil. It is for the writer.
func (s *Site) findStranded(was, now *moment) map[ledger.ID]odb.Hash {
	var stranded map[ledger.ID]odb.Hash
	live := now.live.State
	checkAll := was == nil || len(was.stranded) > 0 || (len(now.branches) > 1 && !live.Includes(was.live.State))
	for name, branch := range now.branches {
		id := ChangeOn(name)
		if id == "" || (!checkAll && was.branches[name] == branch) {
			continue
		}
		record, _ := s.Ledger.Get(id)
		base := plumbing.NewHash(cmp.Or(record.Base, record.Start))
		if base.IsZero() && checkAll {
			base = s.formerBase(branch, live)
		}
		switch next := branch.MergeBase(live); {
		case record.Ending != "", next == base:
		case next == branch.Head() && live.Contains(base) && branch.Head().String() != record.Start:
			// It has landed, and its base is what tells its own commits from those before.
		case base.IsZero() || live.Contains(base):
			s.recordBase(id, func(r *ledger.Record) { r.Base = next.String() })
		case branch.Contains(base):
			if stranded == nil {
				stranded = map[ledger.ID]odb.Hash{}
			}
			stranded[id] = base
		default:
			s.recordBase(id, func(r *ledger.Record) { r.Rebased(next.String(), branch.Head().String()) })
		}
	}
	return stranded
}

// formerBase is for a change whose base a crash has kept from being recorded. It returns the newest
// commit below the change's tip that the live branch has been at and has lost, or the zero hash.
func (s *Site) formerBase(branch, live *history.State) (base odb.Hash) {
	wasLive := map[odb.Hash]bool{}
	for _, move := range s.Dir().Reflog(s.Branch) {
		wasLive[move.From], wasLive[move.To] = true, true
	}
	if wasLive[branch.Head()] { // such commits were moved to the change on purpose
		return base
	}
	for _, c := range branch.Since(live) {
		if wasLive[c.Hash] {
			base = c.Hash
		}
	}
	return base
}

func (s *Site) recordBase(id ledger.ID, edit func(*ledger.Record)) {
	save := s.Ledger.Note
	if _, found := s.Ledger.Get(id); found { // a power cut must not tear what it holds
		save = s.Ledger.Update
	}
	if err := save(id, edit); err != nil {
		s.Log.Warn("could not record where a change starts", "change", id, "error", err)
	}
}

// rebaseStranded rebases the stranded changes. One that cannot be moved now is
// tried again when any branch next moves.
func (s *Site) rebaseStranded() {
	for id, base := range s.published.Load().stranded {
		var clashes []Conflict
		err := s.MoveThroughFence(context.Background(), func(m *Move) (err error) {
			clashes, err = m.rebase(id, base)
			return err
		})
		if err == nil && len(clashes) > 0 {
			caution := s.cautionAbout(clashes)
			err = s.Ledger.Update(id, func(r *ledger.Record) { r.Caution, r.Notice = caution, caution })
		}
		if err != nil {
			s.Log.Warn("could not rebase a change onto the rewritten live branch", "change", id, "error", err)
		}
	}
}

func (s *Site) cautionAbout(clashes []Conflict) string {
	const mostNamed = 10
	var places []string
	for _, clash := range clashes {
		places = append(places, clash.String())
	}
	return fmt.Sprintf("A person has taken commits off %s that this change built on. Check that these hold nothing of theirs: %s.",
		s.Branch, Some(sorted.Distinct(places), mostNamed))
}

// rebase puts a change's own commits on the live branch. If they conflict with
// it, they go where it left the old history, so that the conflicts show as any
// others do. It returns the values that the dropped commits had changed too.
func (m *Move) rebase(id ledger.ID, base odb.Hash) ([]Conflict, error) {
	live, branch := m.Live().State.Committed(), m.Branches()[BranchOf(id)]
	if branch == nil || !branch.Contains(base) || live.Contains(base) {
		return nil, nil
	}
	from, err := m.Load(base)
	if err != nil {
		return nil, err
	}
	note, merge := m.site.Note(nil, "change_sync", "Rebase "+BranchOf(id)+" onto "+m.site.Branch), &FileMerge{}
	next, err := carry(branch, from, live, note, merge)
	if fork := live.MergeBase(from); err == nil && len(merge.Conflicts) > 0 && !fork.IsZero() {
		live, err = m.Load(fork)
		if err != nil {
			return nil, err
		}
		merge = &FileMerge{}
		next, err = carry(branch, from, live, note, merge)
	}
	if err != nil {
		return nil, err
	}
	return merge.Conflicts, m.Update(BranchOf(id), next)
}

// Update is [repo.Tx.Update], but refuses to merge a stranded change.
func (m *Move) Update(name string, next *history.State) error {
	if name != m.site.Branch || next == nil {
		return m.Tx.Update(name, next)
	}
	for id, base := range m.site.published.Load().stranded {
		if next.Contains(base) {
			return fault.New(fault.Conflict, "The change %s is built on commits that %s no longer has. Try again in a moment, "+
				"or run `git rebase --onto %[2]s %.12[3]s %[4]s`.", id, name, base, BranchOf(id))
		}
	}
	return m.Tx.Update(name, next)
}
