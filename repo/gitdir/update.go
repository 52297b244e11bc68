package gitdir

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
)

// ErrMoved means that a branch is not at the commit that an update expected.
var ErrMoved = errors.New("the branch has moved")

const logSignature = "Galley <galley@noreply.invalid>"

// Step is one line of a branch's reflog.
type Step struct {
	To      plumbing.Hash
	Subject string
}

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
func (u *Update) Stage() (err error) {
	if !u.to().IsZero() {
		u.staged, err = u.w.scratch.Stage([]byte(u.to().String()+"\n"), 0o666)
	}
	return err
}

// Apply moves the branch and returns the files and folders that it left unsynced.
func (u *Update) Apply(checkedOut bool) ([]string, error) {
	file := u.w.BranchFile(u.branch)
	if u.to().IsZero() {
		return u.w.FilesOf(u.branch), u.delete()
	}
	if u.w.Config.Bool("core.logallrefupdates", u.w.Work != "") {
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
	paths := []string{d.logFile(branch)}
	for path := d.BranchFile(branch); len(path) >= len(d.Common); path = filepath.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}

// Release lets go of the branch, moved or not.
func (u *Update) Release() error {
	if u.staged != "" {
		u.w.scratch.Discard(u.staged)
	}
	return u.w.Unlock(u.w.BranchFile(u.branch))
}

func (d *Dir) logFile(branch string) string {
	return filepath.Join(d.Common, "logs", branchPrefix, branch)
}

// log appends to a reflog. That is a convenience for people, so its failure
// does not fail the move.
func (u *Update) log(file string) {
	var lines []byte
	from, now := u.from, time.Now().Unix()
	for _, step := range u.steps {
		lines = fmt.Appendf(lines, "%s %s %s %d +0000\tgalley: %s\n", from, step.To, logSignature, now, step.Subject)
		from = step.To
	}
	_ = disk.InFolder(u.w.scratch, file, func() error { return u.w.scratch.WriteAt(file, disk.End, lines) })
}

// WasAt reports whether, by its reflog, a branch has ever been at a commit.
func (d *Dir) WasAt(branch string, commit plumbing.Hash) bool {
	text, _ := os.ReadFile(d.logFile(branch)) // without a log there is no such sign
	return bytes.Contains(text, []byte("\n"+commit.String()+" "))
}

// ResetTo returns what a person named in the `git reset` that, by the reflog,
// was the last to move the branch and took it to the given commit; or "".
func (d *Dir) ResetTo(branch string, at plumbing.Hash) string {
	text, _ := os.ReadFile(d.logFile(branch)) // without a log there is no such sign
	log := strings.TrimRight(string(text), "\n")
	last := strings.SplitN(log[strings.LastIndexByte(log, '\n')+1:], " ", 3)
	if len(last) < 3 || last[1] != at.String() || strings.HasPrefix(last[2], logSignature) {
		return ""
	}
	_, target, _ := strings.Cut(last[2], "\treset: moving to ")
	return target
}

// RewoundFrom reports whether, by the reflog, a reset to HEAD took the branch
// away from a commit. That is an accident: it was meant to stay where it was.
func (d *Dir) RewoundFrom(branch string, commit plumbing.Hash) bool {
	text, _ := os.ReadFile(d.logFile(branch)) // without a log there is no such sign
	at := bytes.LastIndex(text, []byte("\n"+commit.String()+" "))
	line, _, _ := strings.Cut(string(text[at+1:]), "\n")
	return at >= 0 && strings.HasSuffix(line, "\treset: moving to HEAD") && strings.Count(line, commit.String()) == 1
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
	packed, err := w.packedBranches()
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
