package gitdir

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
)

// ErrMoved means that a branch is not at the commit that an update expected.
var ErrMoved = errors.New("the branch has moved")

// Update is a move of a branch that is locked and prepared but not made.
type Update struct {
	w      *Writer
	branch string
	from   plumbing.Hash
	steps  []Step
	staged string
}

// Prepare locks a branch and checks that it is at from, for a move along steps.
// A last step to the zero hash deletes it. Call Stage, Apply and Release afterwards.
func (w *Writer) Prepare(branch string, from plumbing.Hash, steps []Step) (*Update, error) {
	if err := w.Lock(w.BranchFile(branch)); err != nil {
		return nil, err
	}
	u := &Update{w: w, branch: branch, from: from, steps: steps}
	at, err := w.Branch(branch)
	if errors.Is(err, ErrBrokenRef) && from.IsZero() {
		err = nil // recovery replaces it
	}
	if err == nil && at != from {
		err = ErrMoved
	}
	if err != nil {
		return nil, errors.Join(err, u.Release())
	}
	return u, nil
}

func (u *Update) to() plumbing.Hash { return u.steps[len(u.steps)-1].To }

// Stage does the part of the move that can run out of room.
func (u *Update) Stage(durable bool) (err error) {
	if u.to().IsZero() {
		return nil
	}
	u.staged, err = u.w.scratch.Stage([]byte(u.to().String()+"\n"), 0o666)
	if err != nil || !durable {
		return err
	}
	return u.w.scratch.Sync(u.staged)
}

// Apply moves the branch and returns the files and folders that it left unsynced.
func (u *Update) Apply(checkedOut bool) ([]string, error) {
	file := u.w.BranchFile(u.branch)
	if u.to().IsZero() {
		return u.w.FilesOf(u.branch), u.delete()
	}
	if u.w.Config.Bool("core.logallrefupdates", true) { // in a bare repository too, since recovery goes by it
		u.log(u.w.logFile(u.branch))
		if checkedOut {
			u.log(filepath.Join(u.w.Own, "logs", "HEAD"))
		}
	}
	if err := u.w.scratch.Rename(u.staged, file); err != nil {
		return nil, err
	}
	u.staged = ""
	return u.w.FilesOf(u.branch), nil
}

// FilesOf lists what must be synced for a branch to be durable.
func (d *Dir) FilesOf(branch string) []string {
	return append(disk.Upwards(d.BranchFile(branch), d.Common), d.logFile(branch))
}

// Release lets go of the branch, moved or not.
func (u *Update) Release() error {
	if u.staged != "" {
		u.w.scratch.Discard(u.staged)
	}
	return u.w.Unlock(u.w.BranchFile(u.branch))
}

func (u *Update) delete() error {
	if err := u.w.unpack(u.branch); err != nil {
		return err
	}
	return errors.Join(disk.RemoveIfThere(u.w.scratch, u.w.BranchFile(u.branch)), disk.RemoveIfThere(u.w.scratch, u.w.logFile(u.branch)))
}

// unpack takes a branch out of packed-refs.
func (w *Writer) unpack(branch string) (err error) {
	if err := w.Lock(w.packedFile()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Unlock(w.packedFile())) }()
	packed, err := w.packedRefs(branchPrefix)
	if _, isPacked := packed[branch]; err != nil || !isPacked {
		return err
	}
	text, err := os.ReadFile(w.packedFile())
	if err != nil {
		return err
	}
	line := packed[branch].String() + " " + branchPrefix + branch + "\n"
	return w.scratch.Replace(w.packedFile(), []byte(strings.Replace(string(text), line, "", 1)), true)
}
