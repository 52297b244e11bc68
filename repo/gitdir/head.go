package gitdir

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Head says what a working tree is on.
type Head struct {
	// Branch is checked out, or being rebased; "" if HEAD is detached.
	Branch string
	// Operation is "merge", "rebase" or the like while one is under way on Branch.
	Operation string
}

// Head reads the state of this working tree.
func (d *Dir) Head() Head { return headIn(d.Own) }

func headIn(own string) Head {
	head := Head{Branch: branchNamedIn(filepath.Join(own, "HEAD"), "ref: ")}
	if head.Branch == "" {
		for _, folder := range []string{"rebase-merge", "rebase-apply"} {
			if branch := branchNamedIn(filepath.Join(own, folder, "head-name"), ""); branch != "" {
				return Head{branch, "rebase"}
			}
		}
		return head
	}
	for _, mark := range [...][2]string{{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}} {
		if exists(own, mark[0]) {
			return Head{head.Branch, mark[1]}
		}
	}
	return head
}

func branchNamedIn(file, prefix string) string {
	text, _ := os.ReadFile(file) // a missing file names no branch
	if branch, named := strings.CutPrefix(strings.TrimSpace(string(text)), prefix+branchPrefix); named {
		return branch
	}
	return ""
}

// CheckedOutElsewhere returns the other working tree of this repository that
// is on branch, or "". Moving the branch would leave that one behind it.
func (d *Dir) CheckedOutElsewhere(branch string) string {
	if d.Own != d.Common && filepath.Base(d.Common) == ".git" && headIn(d.Common).Branch == branch {
		return filepath.Dir(d.Common)
	}
	linked, _ := os.ReadDir(filepath.Join(d.Common, "worktrees")) // most repositories have none
	for _, entry := range linked {
		own := filepath.Join(d.Common, "worktrees", entry.Name())
		if link := followLink(filepath.Join(own, "gitdir"), ""); own != d.Own && headIn(own).Branch == branch && exists(link) {
			return filepath.Dir(link)
		}
	}
	return ""
}

// HeadCommit returns the commit that is checked out, on a branch or detached,
// or the zero hash before the first.
func (d *Dir) HeadCommit() (plumbing.Hash, error) {
	file := filepath.Join(d.Own, "HEAD")
	if branch := branchNamedIn(file, "ref: "); branch != "" {
		return d.Branch(branch)
	}
	text, err := os.ReadFile(file)
	return plumbing.NewHash(strings.TrimSpace(string(text))), err
}
