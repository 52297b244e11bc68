package checkout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/journal"
	"github.com/galley-cms/galley/repo/odb"
)

// `git merge`, `git reset` and `git checkout` read a branch when they start, and
// later set the index and the files to what they read. The writes in between
// then look like staged reverts, which the person's next commit would take in.
// So just after such a command, a file that is staged at a version which a
// recent write replaced is put back.

// commandTime is how long such a command is taken to last, at most.
const commandTime = 10 * time.Second

// trail is the recent past of the live branch, since Git last moved it.
type trail struct {
	branch string
	state  *history.State
	marks  []mark // oldest first, about a second apart
	// When Git last moved the branch, and when the checkout last came onto it from another.
	overtaken, arrived time.Time
	// The index has been looked at, since the last sign of a command.
	checked     *gitindex.Index
	checkedSign time.Time
}

// mark is where the branch was before a write.
type mark struct {
	time time.Time
	tree *odb.Tree
	seq  int
}

// Follow tells the checkout of each new State of the live branch, whether or not that is checked out.
func (c *Checkout) Follow(branch string, state *history.State) {
	t, now := &c.lock.trail, time.Now()
	t.marks = slices.DeleteFunc(t.marks, func(m mark) bool { return now.Sub(m.time) > commandTime })
	if was := t.state; was != nil && was.Head() != state.Head() && (len(t.marks) == 0 || now.Sub(t.marks[len(t.marks)-1].time) > time.Second) {
		for _, seq := range was.Commits() {
			t.marks = append(t.marks, mark{now, was.Tree(), seq})
			break
		}
	}
	t.branch, t.state = branch, state
}

// Overtaken tells the checkout that Git has moved the live branch. Commands that began before that have ended.
func (c *Checkout) Overtaken() {
	t := &c.lock.trail
	t.state, t.marks, t.overtaken = nil, nil, time.Now()
}

// Arrived tells the checkout that a person has switched it to the live branch.
func (c *Checkout) Arrived() { c.lock.trail.arrived = time.Now() }

// Restore puts back the writes that a Git command has taken out of the checkout
// by accident, if the live branch is checked out and at the given commit. It
// returns their paths. Settle is due after it.
func (c *Checkout) Restore(at odb.Hash) ([]string, error) {
	files := c.staleFiles(at)
	if len(files) == 0 {
		return nil, nil
	}
	if !c.lock.held { // the command may be about to move the branch to match
		time.Sleep(min(c.gitTime(), c.gitTime()-c.index.Age()))
		if err := c.take(); err != nil {
			return nil, err
		}
		files = c.staleFiles(at)
		if len(files) == 0 {
			return nil, c.Close()
		}
	}
	unsynced, err := c.Repair(files, c.lock.trail.state.Committed())
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths, c.scratch.Sync(unsynced...)
}

func (c *Checkout) staleFiles(at odb.Hash) (files []journal.File) {
	t := &c.lock.trail
	if len(t.marks) == 0 {
		return nil
	}
	sign := c.lastCommand()
	if time.Since(sign) > commandTime || (t.checked == c.index && t.checkedSign.Equal(sign)) {
		return nil
	}
	if head, err := c.dir.Branch(t.branch); err != nil || head != at || c.dir.Head() != (gitdir.Head{Branch: t.branch}) {
		return nil
	}
	from, now := t.marks[0], t.state.Committed()
	for _, d := range odb.Diff(from.tree, now.Tree()) {
		staged := c.index.Get(d.Path)
		wasReplaced := staged.Hash == d.Old.Hash
		for r := now.Latest(d.Path); r != nil && r.Seq > from.seq && !wasReplaced; r = r.Before {
			wasReplaced = staged.Hash == r.Blob
		}
		if wasReplaced && staged.Hash != d.New.Hash && !staged.Unmerged {
			files = append(files, journal.File{Path: d.Path, Was: staged.Hash, Indexed: staged.Hash, Now: d.New.Hash})
		}
	}
	if len(files) == 0 {
		t.checked, t.checkedSign = c.index, sign
	}
	return files
}

// lastCommand returns when a command last ran that may have gone by an earlier
// commit. Merges and resets note in ORIG_HEAD the one that they found.
func (c *Checkout) lastCommand() time.Time {
	t, file := &c.lock.trail, filepath.Join(c.dir.Own, "ORIG_HEAD")
	info, err := os.Stat(file)
	if err != nil || info.ModTime().Before(t.arrived) || time.Since(info.ModTime()) > commandTime {
		return t.arrived
	}
	if found, _ := os.ReadFile(file); strings.TrimSpace(string(found)) == t.state.Head().String() { // one that is unreadable names no commit
		return time.Time{}
	}
	return info.ModTime()
}
