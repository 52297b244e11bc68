package repo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// mend finishes a batch that the disk failed after it was journaled.
func (r *Repo) mend() error {
	if !r.broken {
		return nil
	}
	r.awaitCheckpoint()
	if err := r.replay(); err != nil {
		return err
	}
	r.broken, r.sealed, r.unsynced, r.folders = false, nil, segment{}, nil
	return r.readBranches()
}

// replay brings Git's own files up to the journal, syncs them and empties the
// journal. It can be cut short and run again.
func (r *Repo) replay() error {
	records, err := r.journal.Pending()
	if err != nil {
		return err
	}
	if err := r.dir.UnlockBranches(); err != nil {
		return err
	}
	if len(records) > 0 {
		if err := r.redo(records); err != nil {
			return fmt.Errorf("finish the writes in the journal (%s): %w", r.dir.Private(), err)
		}
		r.log.Info("finished interrupted writes", "batches", len(records))
	}
	if r.checkout != nil {
		return r.checkout.Close()
	}
	return nil
}

func (r *Repo) redo(records []journal.Record) error {
	if err := r.journal.Secure(); err != nil {
		return err
	}
	s := segment{retire: r.journal.Clear}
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
	if err := r.flush(&segment{passingPacks: s.passingPacks}); err != nil {
		return err
	}
	s.objects = nil
	for branch, ofBranch := range moves {
		paths, err := r.redoBranch(branch, ofBranch)
		if err != nil {
			return err
		}
		s.touch(paths)
	}
	return r.flush(&s)
}

func (r *Repo) rebuild(recipe journal.Commit, base, like *odb.Tree) (objects []odb.Object, tree *odb.Tree, err error) {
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

// redoBranch puts a branch where its moves left it, unless a person has taken
// it elsewhere since, and repairs its checkout.
func (r *Repo) redoBranch(branch string, moves []journal.Move) (unsynced []string, err error) {
	final := moves[len(moves)-1].New
	at, err := r.dir.Branch(branch)
	if err != nil && !errors.Is(err, gitdir.ErrBrokenRef) {
		return nil, err
	}
	torn := err != nil
	_, unreadable := r.store.Commit(at)
	behind := slices.ContainsFunc(moves, func(m journal.Move) bool { return m.Old == at || m.New == at })
	switch {
	case at == final && !torn:
	case unreadable != nil || (behind && slices.Contains([]string{"", "HEAD"}, r.dir.ResetTo(branch, at))):
		if err := r.setBranch(branch, at, final); err != nil {
			return nil, err
		}
		at = final
	case !final.IsZero():
		unsynced, err = r.keepIfLeftOut(final, at)
		if err != nil {
			return nil, err
		}
	}
	unsynced = append(unsynced, r.dir.FilesOf(branch)...)
	if r.checkout == nil || at.IsZero() || r.dir.Head() != (gitdir.Head{Branch: branch}) {
		return unsynced, nil
	}
	repaired, err := r.repairCheckout(at, moves)
	return append(unsynced, repaired...), err
}

func (r *Repo) setBranch(branch string, from, to odb.Hash) error {
	ref, err := r.dir.Prepare(branch, from, []gitdir.Step{{To: to, Subject: "restore acknowledged writes"}})
	if err != nil {
		return err
	}
	if err = ref.Stage(); err == nil {
		_, err = ref.Apply(r.checkout != nil && r.dir.Head().Branch == branch)
	}
	return errors.Join(err, ref.Release())
}

// keepIfLeftOut gives a commit a branch of its own if head's history lacks it.
func (r *Repo) keepIfLeftOut(commit, head odb.Hash) ([]string, error) {
	state, err := r.library.Empty().At(head)
	if err != nil || state.Contains(commit) {
		return nil, err
	}
	branch := "galley-recovered-" + commit.String()[:12]
	r.log.Warn("a branch was moved while Galley had unfinished writes; they are kept on a branch of their own", "branch", branch)
	if err := r.setBranch(branch, odb.Hash{}, commit); !errors.Is(err, gitdir.ErrMoved) {
		return r.dir.FilesOf(branch), err
	}
	return r.dir.FilesOf(branch), nil
}

func (r *Repo) repairCheckout(head odb.Hash, moves []journal.Move) ([]string, error) {
	state, err := r.library.Empty().At(head)
	if err != nil {
		return nil, err
	}
	var files []journal.File
	for _, m := range moves {
		files = append(files, m.Files...)
	}
	return r.checkout.Repair(files, state)
}
