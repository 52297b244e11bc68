package repo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// KeptFolder holds branches of writes that a Git command has displaced, each named BRANCH-COMMIT.
const KeptFolder = "galley-kept/"

// KeptBranch names the branch that keeps a commit which another has lost.
func KeptBranch(lostBy string, commit odb.Hash) string {
	return fmt.Sprintf("%s%s-%.12s", KeptFolder, lostBy, commit)
}

// recovery finishes the writes in the journal, but undoes nothing that a person has done since.
type recovery struct{ *storage }

// run brings Git's own files up to the journal, syncs them, empties the journal
// and lets go of Galley's locks. It can be cut short and run again.
func (r recovery) run() error {
	records, err := r.journal.Pending()
	if err != nil {
		return err
	}
	if len(records) > 0 {
		if err := r.redo(records); err != nil {
			return fmt.Errorf("finish the writes in the journal (%s): %w", r.dir.Private(), err)
		}
		r.log.Info("finished interrupted writes", "batches", len(records))
	}
	if err := r.journal.Clear(); err != nil { // also of a dropped record, which a power cut could bring back
		return err
	}
	return r.dir.UnlockAll()
}

func (r recovery) redo(records []journal.Record) error {
	if err := r.journal.Secure(); err != nil {
		return err
	}
	var s segment
	moves := map[string][]journal.Move{}
	rebuilt := map[odb.Hash]*odb.Tree{}
	for _, record := range records { // a torn pack would hide the objects that are whole elsewhere
		if err := r.store.RemovePackIfDamaged(r.scratch, record.Pack); err != nil {
			return err
		}
	}
	like := odb.EmptyTree
	for _, record := range records {
		s.add(nil, record.Pack)
		for _, recipe := range record.Commits {
			objects, tree, err := r.rebuild(recipe, rebuilt[recipe.BaseTree], like)
			if err != nil {
				return err
			}
			r.store.Remember(objects)
			s.objects, rebuilt[tree.Hash()], like = append(s.objects, objects...), tree, tree
		}
		for _, m := range record.Moves {
			moves[m.Branch] = append(moves[m.Branch], m)
		}
	}
	// Objects first, so that Git never sees a branch without them.
	if err := r.flush(&s); err != nil {
		return err
	}
	var unsynced []string
	for branch, ofBranch := range moves {
		paths, err := r.redoBranch(branch, ofBranch)
		if err != nil {
			return err
		}
		unsynced = append(unsynced, paths...)
	}
	return r.scratch.Sync(sorted.Distinct(unsynced)...)
}

func (r recovery) rebuild(recipe journal.Commit, base, like *odb.Tree) (objects []odb.Object, tree *odb.Tree, err error) {
	if base == nil {
		base, err = r.store.Tree(recipe.BaseTree, like)
		if err != nil {
			return nil, nil, err
		}
	}
	tree, objects, err = base.Patch(recipe.Edits)
	if err != nil {
		return nil, nil, err
	}
	for _, blob := range recipe.Blobs {
		objects = append(objects, odb.NewObject(plumbing.BlobObject, blob))
	}
	return append(objects, odb.NewObject(plumbing.CommitObject, recipe.Encoded)), tree, nil
}

// redoBranch puts a branch where its moves left it, with its checkout. If a
// person has taken it elsewhere since, the moves get a branch of their own.
func (r recovery) redoBranch(branch string, moves []journal.Move) (unsynced []string, err error) {
	last := moves[len(moves)-1]
	at, err := r.dir.Branch(branch)
	isTorn := errors.Is(err, gitdir.ErrBrokenRef)
	if err != nil && !isTorn {
		return nil, err
	}
	if _, unreadable := r.store.Commit(at); !at.IsZero() && unreadable != nil {
		isTorn = true
	}
	isBehind := isTorn || (at != last.New && r.stoppedAt(branch, at, moves))
	if !isBehind && at != last.New {
		return nil, r.keepIfLeftOut(branch, last.New, at)
	}
	unsynced = r.dir.FilesOf(branch)
	// Without Galley's lock, Git may have had its way with the files of a finished write.
	if len(last.Files) > 0 && (isBehind || r.dir.HoldsIndex()) && r.dir.Head() == (gitdir.Head{Branch: branch}) {
		folders, err := r.repairCheckout(last)
		if err != nil {
			return nil, err
		}
		unsynced = append(unsynced, folders...)
	}
	if !isBehind {
		return unsynced, nil
	}
	return unsynced, r.setBranch(branch, at, last.New)
}

// stoppedAt reports whether a branch is at a commit because later moves did not
// reach the disk, and not because a person took it back there.
func (r recovery) stoppedAt(branch string, at odb.Hash, moves []journal.Move) bool {
	for _, logged := range r.dir.Reflog(branch) {
		if logged.ByGalley {
			break
		}
		if slices.ContainsFunc(moves, func(m journal.Move) bool { return m.New == logged.From && !m.New.IsZero() }) {
			return false
		}
	}
	return slices.ContainsFunc(moves, func(m journal.Move) bool { return m.Old == at })
}

func (s *storage) setBranch(branch string, from, to odb.Hash) error {
	ref, err := s.dir.Prepare(branch, from, []gitdir.Step{{To: to, Subject: "keep acknowledged writes"}})
	if err != nil {
		return err
	}
	err = ref.Stage(true)
	if err == nil {
		_, err = ref.Apply(s.checkout != nil && s.dir.Head().Branch == branch)
	}
	return errors.Join(err, ref.Release())
}

// keepIfLeftOut gives a commit a branch of its own if the history of head lacks it.
func (r recovery) keepIfLeftOut(branch string, commit, head odb.Hash) error {
	state, err := r.library.Empty().At(head)
	if err != nil || commit.IsZero() || state.Contains(commit) {
		return err
	}
	r.log.Warn("a branch was moved while Galley had unfinished writes; see `galley status`", "kept", KeptBranch(branch, commit))
	return r.Keep(branch, commit)
}

// Keep gives a commit that a branch has lost a branch of its own, durably. It is for [Follow.Publish].
func (s *storage) Keep(lostBy string, commit odb.Hash) error {
	kept := KeptBranch(lostBy, commit)
	if err := s.setBranch(kept, odb.Hash{}, commit); err != nil && !errors.Is(err, gitdir.ErrMoved) {
		return err
	}
	return s.scratch.Sync(s.dir.FilesOf(kept)...)
}

func (r recovery) repairCheckout(m journal.Move) ([]string, error) {
	state, err := r.library.Empty().At(m.New)
	if err != nil || r.checkout == nil {
		return nil, err
	}
	return r.checkout.Repair(m.Files, state)
}
