package core

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Writes that a Git command takes off a branch are kept on another, until a person restores or dismisses them.

// keptFile names, in the state directory, the last commit that was given a
// branch. Without it, one that a person has deleted would come back.
const keptFile = "kept"

// keepDropped gives Galley's last write a branch, if the live one has lost it and what it did.
func (s *Site) keepDropped(live *history.State) error {
	moves := s.Dir().Reflog(s.Branch)
	i := slices.IndexFunc(moves, func(move gitdir.Logged) bool { return move.ByGalley })
	if i <= 0 || live.Contains(moves[i].To) {
		return nil
	}
	last := moves[i].To
	if kept, _ := os.ReadFile(s.State().Path(keptFile)); string(kept) == last.String() { // most sites have no such file
		return nil
	}
	dropped, err := live.At(last)
	if err != nil {
		return err
	}
	edits, err := dropped.ChangesSince(live)
	if err != nil || len(edits) == 0 || Landed(live, dropped) { // as after `git pull --rebase`
		return err
	}
	writes, err := writesOf(dropped, live)
	if err != nil || writes.haveLanded(live) { // as after a rebase that drops a commit of the person's own
		return err
	}
	if err := s.repo.Keep(s.Branch, last); err != nil {
		return err
	}
	told := s.droppedWrites(repo.KeptBranch(s.Branch, last))
	s.Log.Warn(told.Message, "restore", told.Restore)
	return s.State().Save(keptFile, []byte(last.String()))
}

// run is a stretch of commits: those that to has after from.
type run struct{ from, to odb.Hash }

// writeRuns returns, oldest first, the commits that kept has beyond live, but for those
// that a person made with Git. It returns nil if there is none such to leave out.
func writeRuns(kept, live *history.State) (runs []run, err error) {
	beyond := map[odb.Hash]*history.Commit{}
	for _, c := range kept.Since(live) {
		beyond[c.Hash] = c
	}
	runs, hasOthers := []run{}, false
	for c := beyond[kept.Head()]; c != nil; c = beyond[c.Parents[0]] {
		message, err := kept.Message(c)
		if err != nil || len(c.Parents) == 0 {
			return nil, err
		}
		switch {
		case len(c.Parents) == 1 && !strings.Contains(message, "\n"+toolTrailer): // a merge may bring in writes
			hasOthers = true
		case len(runs) > 0 && runs[len(runs)-1].from == c.Hash:
			runs[len(runs)-1].from = c.Parents[0]
		default:
			runs = append(runs, run{c.Parents[0], c.Hash})
		}
	}
	if !hasOthers {
		return nil, nil
	}
	slices.Reverse(runs)
	return runs, nil
}

// carrier returns onto with what branch did after from.
type carrier func(branch, from, onto *history.State, note history.Note, merge *FileMerge) (*history.State, error)

// carryAsGitDoes is the carrier of a person's own rebase.
func carryAsGitDoes(branch, from, onto *history.State, note history.Note, merge *FileMerge) (*history.State, error) {
	return branch.Rebase(from, onto, note, merge.IntoLive)
}

// replay returns onto with the commits of runs.
func replay(runs []run, onto *history.State, by carrier, note history.Note, merge *FileMerge) (*history.State, error) {
	next := onto
	for _, r := range runs {
		from, err := onto.At(r.from)
		if err != nil {
			return nil, err
		}
		to, err := from.At(r.to)
		if err != nil {
			return nil, err
		}
		next, err = by(to, from, next, note, merge)
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

// keptWrites are the forms in which a kept branch's writes may be back on another. They are never stored.
type keptWrites []*history.State

func (w keptWrites) haveLanded(branch *history.State) bool {
	return slices.ContainsFunc(w, func(form *history.State) bool { return Landed(branch, form) })
}

// writesOf returns kept as it is, and as it would be without a person's own commits.
func writesOf(kept, live *history.State) (keptWrites, error) {
	writes := keptWrites{kept}
	runs, err := writeRuns(kept, live)
	if err != nil || runs == nil {
		return writes, err
	}
	fork, err := live.At(live.MergeBase(kept))
	if err != nil {
		return nil, err
	}
	for _, by := range []carrier{carryAsGitDoes, carry} {
		form, err := replay(runs, fork, by, history.Note{Committer: committer, Time: kept.Time()}, &FileMerge{})
		if err != nil {
			return nil, err
		}
		writes = append(writes, form)
	}
	return writes, nil
}

// keptStates has the writes on the live branch's kept branches, by commit.
type keptStates map[odb.Hash]keptWrites

// loadKept reads the kept branches for isRestored, as only the writer may. One that cannot be read stays reported.
func (s *Site) loadKept(live *history.State) {
	states := keptStates{}
	kept, _ := s.Dir().Branches(repo.KeptFolder)
	for name, commit := range kept {
		if s.keptFor(name) != s.Branch || live.Contains(commit) {
			continue
		}
		if state, err := live.At(commit); err == nil {
			states[commit], _ = writesOf(state, live.Committed())
		}
	}
	s.kept.Store(&states)
}

// isRestored reports whether a branch has a kept commit again or, as after a squash, all that it did.
func (s *Site) isRestored(branch *history.State, commit odb.Hash) bool {
	return branch.Contains(commit) || (*s.kept.Load())[commit].haveLanded(branch)
}

// keptFrom returns the branch whose writes another keeps.
func keptFrom(kept string) string {
	return strings.TrimPrefix(kept[:max(0, strings.LastIndexByte(kept, '-'))], repo.KeptFolder)
}

// keptFor returns the branch that kept writes go back to. That is the live one also if it has been renamed since.
func (s *Site) keptFor(kept string) string {
	from := keptFrom(kept)
	if head, err := s.Dir().Branch(from); err == nil && head.IsZero() && ChangeOn(from) == "" {
		return s.Branch
	}
	return from
}

func (s *Site) droppedWrites(kept string) Displaced {
	branch := keptFrom(kept)
	d := Displaced{Kind: DroppedWrites, Restore: "galley restore " + inert.Shell(kept), Dismiss: "git branch -D " + inert.Shell(kept)}
	d.Message = fmt.Sprintf("A Git command took writes off %s. They are kept on the branch %s.", branch, kept)
	switch {
	case ChangeOn(branch) != "":
		d.Restore = "git branch --force " + inert.Shell(branch, kept)
	case s.keptFor(kept) != s.Branch:
		d.Restore = "git switch " + inert.Shell(branch) + " && git merge " + inert.Shell(kept)
	}
	return d
}

// Restore brings the writes on a kept branch back to the live one. A person's own commits stay off it.
func (s *Site) Restore(ctx context.Context, caller *access.Caller, kept string) error {
	if err := s.RequireWriter(); err != nil {
		return err
	}
	var commit odb.Hash
	if strings.HasPrefix(kept, repo.KeptFolder) && gitdir.CheckBranchName(kept) == nil && s.keptFor(kept) == s.Branch {
		commit, _ = s.Dir().Branch(kept) // one that cannot be read is not found
	}
	if commit.IsZero() {
		return fault.New(fault.NotFound, "No branch %q keeps writes of %s. `galley status` lists those that do.", kept, s.Branch)
	}
	return s.Move(ctx, func(m *Move) error {
		live := m.Live().State
		next, err := m.Load(commit)
		if err != nil {
			return err
		}
		runs, err := writeRuns(next, live.Committed())
		note, merge := s.Note(caller, "restore", "Restore the writes kept on "+kept), &FileMerge{}
		if runs != nil {
			next, err = replay(runs, live, carry, note, merge)
		} else if err == nil && !next.Includes(live) {
			next, err = live.Merge(next, note, merge.IntoLive)
		}
		if err != nil {
			return err
		}
		if len(merge.Conflicts) > 0 && runs != nil {
			return fault.New(fault.Conflict, "%s has been changed since, or builds on a commit of yours that was dropped (%d conflicts in all). "+
				"In a checkout, take the writes that you want from %s with `git cherry-pick`. `git merge` would bring your commits back too.",
				merge.Conflicts[0], len(merge.Conflicts), kept)
		}
		if len(merge.Conflicts) > 0 {
			return fault.New(fault.Conflict, "%s has been changed since (%d conflicts in all). "+
				"Run `git merge %s` in a checkout, and settle them there.",
				merge.Conflicts[0], len(merge.Conflicts), kept)
		}
		return m.Update(s.Branch, next)
	})
}
