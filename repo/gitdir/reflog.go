package gitdir

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo/disk"
)

const logSignature = "Galley <galley@noreply.invalid>"

// Step is one line of a branch's reflog, as Galley writes it.
type Step struct {
	To      plumbing.Hash
	Subject string
}

func (d *Dir) logFile(branch string) string {
	return filepath.Join(d.Common, "logs", branchPrefix, branch)
}

// log appends to a reflog. Its failure does not fail the move.
func (u *Update) log(file string) {
	var lines []byte
	from, now := u.from, time.Now().Unix()
	for _, step := range u.steps {
		lines = fmt.Appendf(lines, "%s %s %s %d +0000\tgalley: %s\n", from, step.To, logSignature, now, step.Subject)
		from = step.To
	}
	_ = disk.InFolder(u.w.scratch, file, func() error { return u.w.scratch.WriteAt(file, disk.End, lines) })
}

// Logged is a move of a branch, as its reflog has it.
type Logged struct {
	From, To plumbing.Hash
	ByGalley bool
}

// Reflog returns the last few thousand moves of a branch, newest first.
func (d *Dir) Reflog(branch string) (moves []Logged) {
	const maxBytes = 1 << 20
	file, err := os.Open(d.logFile(branch))
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-maxBytes, io.SeekEnd) // a shorter one is read from its start
	text, _ := io.ReadAll(file)             // what cannot be read is no evidence
	for _, line := range slices.Backward(strings.Split(string(text), "\n")) {
		fields := strings.SplitN(line, " ", 3)
		isTorn := len(fields) < 3 || strings.Contains(line, "\x00") || !strings.Contains(line, "> ")
		if !isTorn && plumbing.IsHash(fields[0]) {
			from, to := plumbing.NewHash(fields[0]), plumbing.NewHash(fields[1])
			moves = append(moves, Logged{from, to, strings.Contains(line, logSignature)})
		}
	}
	return moves
}

// WasAt reports whether, by its reflog, a branch has left a commit.
func (d *Dir) WasAt(branch string, commit plumbing.Hash) bool {
	return slices.ContainsFunc(d.Reflog(branch), func(move Logged) bool { return move.From == commit })
}
