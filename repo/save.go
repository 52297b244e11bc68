package repo

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// saving is a batch on its way to disk. Once all that can run out of room is
// staged and the journal has its record, there is no return; only renames follow.
type saving struct {
	*writer
	batch *batch
	moves []move

	refs    []*gitdir.Update
	files   *checkout.Update // nil if the working tree is not involved
	pack    *odb.StagedPack
	commits []*history.Commit
	objects []odb.Object
	record  journal.Record

	// isDurable is set in a checkout. People use Git there after a crash, so the
	// batch is synced in Git's own files, and not only in the journal.
	isDurable bool

	lockedIndex, movedCheckout, applied bool
}

// newSaving begins to save a batch, which write goes on with and finish ends.
func (w *writer) newSaving(b *batch) *saving {
	return &saving{writer: w, batch: b, moves: b.movesFrom(w.tracker.branches), isDurable: w.checkout != nil}
}

// write makes the batch durable and visible to Git. It returns errReplan, with
// nothing written, if the batch has to be planned again. It changes nothing
// that planning reads, so it may run beside that.
func (s *saving) write() error {
	defer s.release()
	if err := s.check(); err != nil || len(s.moves) == 0 {
		return asStorageError(err)
	}
	if err := s.stageAndLog(); err != nil {
		return asStorageError(err)
	}
	if err := s.apply(); err != nil {
		s.broken = true
		return &StorageError{Err: err, Journaled: true}
	}
	s.applied = true
	return nil
}

// finish shows readers the batch, or else the hand edits that write came upon.
func (s *saving) finish() {
	if s.applied {
		for _, c := range s.commits {
			s.library.Saved(c)
		}
		s.tracker.keepSaves(false)
		savedCommits.Add(len(s.commits))
		s.tracker.publish(s.batch.branches)
	} else if s.files != nil && len(s.files.Unnoticed) > 0 {
		s.tracker.publishCheckout(s.tracker.sharedBranch().WithHandEdits(s.files.Unnoticed))
	}
}

func asStorageError(err error) error {
	if err == nil || errors.Is(err, errReplan) {
		return err
	}
	return &StorageError{Err: err}
}

// check takes Git's locks and makes sure that all is as the batch assumed.
func (s *saving) check() error {
	if err := s.checkHead(); err != nil {
		return err
	}
	for _, m := range s.moves {
		if other := s.dir.CheckedOutElsewhere(m.branch); other != "" {
			return s.refuse(m.branch, "%s is checked out in %s, which a commit from here would leave behind; "+
				"remove that worktree when you are done with it, or run Galley there",
				m.branch, other)
		}
		ref, err := s.dir.Prepare(m.branch, headOf(m.from), s.collect(m))
		if locked, is := errors.AsType[*gitdir.LockedError](err); is {
			return s.refuse(m.branch, "%v", locked)
		} else if errors.Is(err, gitdir.ErrMoved) {
			return errReplan
		} else if err != nil {
			return err
		}
		s.refs = append(s.refs, ref)
	}
	return s.checkFiles()
}

// refuse makes the writes to a branch fail when the batch is planned again.
func (s *saving) refuse(branch, format string, args ...any) error {
	s.batch.refusedBranches[branch] = &BusyError{Reason: fmt.Sprintf(format, args...)}
	return errReplan
}

// checkHead locks the index, so that no checkout can start, if the batch moves
// a branch that is or may soon be checked out.
func (s *saving) checkHead() error {
	if s.checkout == nil || len(s.moves) == 0 {
		return nil
	}
	for _, m := range s.moves {
		if m.branch == s.tracker.head.Branch || m.branch == s.tracker.follow.Live {
			if err := s.lockIndex(m.branch); err != nil {
				return err
			}
			break
		}
	}
	if s.dir.Head() != s.tracker.head {
		return errReplan
	}
	for _, m := range s.moves {
		switch {
		case m.branch != s.tracker.head.Branch:
		case s.tracker.head.Operation != "":
			return s.refuse(m.branch, "a %s of %s is under way in the checkout; finish or abort it, then try again",
				s.tracker.head.Operation, m.branch)
		case m.from == nil || m.to == nil:
			return s.refuse(m.branch, "%s is checked out; switch to another branch, then try again", m.branch)
		default:
			s.movedCheckout = true
		}
	}
	return nil
}

func (s *saving) lockIndex(branch string) error {
	var tree odb.Hash
	if shared := s.tracker.sharedBranch(); shared != nil {
		tree = shared.Tree().Hash()
	}
	err := s.checkout.Lock(tree)
	s.lockedIndex = err == nil
	if _, onDisk := errors.AsType[syscall.Errno](err); onDisk || err == nil {
		return err
	}
	s.batch.refusedBranches[branch] = &BusyError{Reason: err.Error(), passing: errors.Is(err, checkout.ErrPersonsTurn)}
	return errReplan
}

// collect notes the commits that a move has yet to store, and returns its reflog lines.
func (s *saving) collect(m move) []gitdir.Step {
	if m.to == nil {
		return []gitdir.Step{{}}
	}
	from := m.from
	if from == nil {
		from = s.tracker.live()
	}
	var steps []gitdir.Step
	for _, c := range m.to.Since(from) {
		if unsaved := c.Unsaved(); unsaved != nil {
			steps = append(steps, gitdir.Step{To: c.Hash, Subject: unsaved.Subject})
			if !slices.Contains(s.commits, c) {
				s.commits, s.objects = append(s.commits, c), append(s.objects, unsaved.Objects...)
				s.record.Commits = append(s.record.Commits, unsaved.Recipe)
			}
		}
	}
	if len(steps) == 0 || steps[len(steps)-1].To != m.to.Head() {
		steps = append(steps, gitdir.Step{To: m.to.Head(), Subject: "move"})
	}
	return steps
}

func (s *saving) checkFiles() (err error) {
	from, to := s.tracker.sharedBranch(), s.batch.branches[s.tracker.head.Branch]
	if from == nil || to == nil {
		return nil
	}
	s.files, err = s.checkout.Plan(from, to, s.batch.basis)
	if err != nil {
		return err
	}
	if len(s.files.Unnoticed)+len(s.files.Blocked)+len(s.files.Open) == 0 {
		return nil
	}
	maps.Copy(s.batch.blockedPaths, s.files.Blocked)
	for _, path := range s.files.Open {
		reason := "another program is writing " + path + "; try again when it is done"
		s.batch.blockedPaths[path] = &BusyError{Reason: reason, passing: true}
	}
	return errReplan
}

// stageAndLog stages the batch's own content while the drive is busy with the
// journal, and takes the record back if that fails.
func (s *saving) stageAndLog() error {
	s.store.Remember(s.objects)
	own := make(map[odb.Hash]bool, 3*len(s.commits))
	for _, o := range s.objects {
		if o.Tree == nil {
			own[o.Hash] = true
		}
	}
	for _, m := range s.moves {
		logged := journal.Move{Branch: m.branch, Old: headOf(m.from), New: headOf(m.to)}
		if m.branch == s.tracker.head.Branch && s.movedCheckout {
			logged.Files = s.files.Files()
		}
		s.record.Moves = append(s.record.Moves, logged)
	}
	// What the record only names must be durable before it is, and is known once it has been read.
	storedErr := s.stageFiles(func(blob odb.Hash) bool { return !own[blob] })
	if err := errors.Join(storedErr, s.scratch.Sync(s.store.TakeUnsynced()...)); err != nil {
		return err
	}
	var work sync.WaitGroup
	var packErr, filesErr error
	if len(s.objects) > 0 {
		s.record.Pack = odb.PassingName(s.objects)
		work.Go(func() {
			s.pack, packErr = s.packer.Stage(s.scratch, s.objects)
			if packErr == nil && s.isDurable {
				packErr = s.pack.Sync()
			}
		})
	}
	work.Go(func() {
		filesErr = s.stageFiles(func(blob odb.Hash) bool { return own[blob] })
		for _, ref := range s.refs {
			filesErr = errors.Join(filesErr, ref.Stage(s.isDurable))
		}
	})
	err := s.journal.Append(&s.record)
	work.Wait()
	if err == nil && cmp.Or(packErr, filesErr) != nil {
		s.journal.Retract()
	}
	return cmp.Or(err, packErr, filesErr)
}

func (s *saving) stageFiles(wanted func(blob odb.Hash) bool) error {
	if !s.movedCheckout {
		return nil
	}
	return s.files.Stage(wanted)
}

// apply makes the batch visible: objects, files, index, and last the branches.
func (s *saving) apply() (err error) {
	if err := s.installPack(); err != nil {
		return err
	}
	var unsynced []string
	if s.movedCheckout {
		unsynced, err = s.files.Apply()
	}
	for i, ref := range s.refs {
		if err != nil {
			return err
		}
		var paths []string
		paths, err = ref.Apply(s.moves[i].branch == s.tracker.head.Branch)
		unsynced = append(unsynced, paths...)
	}
	if err != nil || !s.isDurable {
		s.checkpoints.unsynced.paths = append(s.checkpoints.unsynced.paths, unsynced...)
		return err
	}
	if err := s.scratch.Sync(sorted.Distinct(unsynced)...); err != nil {
		return err
	}
	s.journal.Drop()
	return nil
}

func (s *saving) installPack() error {
	segment := &s.checkpoints.unsynced
	segment.add(s.objects, s.record.Pack)
	s.objects = nil
	if s.pack == nil {
		return nil
	}
	s.pack.Name = s.record.Pack
	segment.packBytes += min(s.pack.Size, checkpointPackBytes/leastPacks)
	if err := s.store.Install(s.pack); err != nil {
		return err
	}
	s.pack = nil
	if !s.isDurable {
		return nil
	}
	return s.scratch.Sync(s.store.PackDir(), filepath.Dir(s.store.PackDir())) // no branch may come to name what a cut can take
}

// release lets go of locks and of whatever was staged and not used.
func (s *saving) release() {
	s.store.Forget(s.objects)
	if s.pack != nil {
		s.pack.Discard()
	}
	if s.files != nil {
		s.files.Discard()
	}
	for _, ref := range s.refs {
		s.warn("unlock a branch", ref.Release())
	}
	if s.lockedIndex && !s.broken { // after a failure the lock keeps Git off a half-done write until mend
		s.warn("unlock the Git index", s.checkout.Unlock())
	}
}
