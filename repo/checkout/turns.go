package checkout

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/galley-cms/galley/repo/odb"
)

// Git reads a branch before it takes any lock, so a command fails, or goes by an
// old commit, if a write lands while it runs. Writes therefore pause while the
// files that a command leaves on its way are fresh. The clock decides no more than that.
const (
	// stepTime is ample for a command to get from writing the index to moving HEAD.
	stepTime = 50 * time.Millisecond
	// turnTime is the pause for a pull, merge, stash or commit.
	turnTime = time.Second
	// maxTurn bounds the pause for a commit whose hook or editor was overtaken last time.
	maxTurn = 2 * time.Minute
	// After maxHold of writes without a gap, the index is left unlocked for yieldTime.
	maxHold   = 250 * time.Millisecond
	yieldTime = 10 * time.Millisecond
)

// ErrPersonsTurn means that a write should wait for a Git command.
var ErrPersonsTurn = errors.New("a Git command is under way in the checkout; try again when it ends")

// turns is what Galley knows of its own writes and of people's commands.
type turns struct {
	// Writes have followed each other closely from busySince to lastWrite.
	busySince, lastWrite time.Time
	// ownLog is the time of HEAD's reflog after the last write, and finished that after the last command.
	ownLog, finished time.Time
	// overtaken is when the last commit began that outlasted its pause.
	overtaken time.Time
}

// Lock takes index.lock for a batch of writes, unless it is a person's turn.
// tree is that of HEAD, or zero if Galley does not follow that branch.
func (c *Checkout) Lock(tree odb.Hash) error {
	if time.Since(c.turns.lastWrite) > yieldTime {
		c.turns.busySince = time.Now()
	} else if time.Since(c.turns.busySince) > maxHold {
		time.Sleep(yieldTime)
		c.turns.busySince = time.Now()
	}
	if err := c.checkTurn(tree); err != nil {
		return err
	}
	if err := c.dir.Lock(c.dir.IndexFile()); err != nil {
		return err
	}
	if err := c.checkTurn(tree); err != nil {
		return errors.Join(err, c.dir.Unlock(c.dir.IndexFile()))
	}
	return nil
}

// Unlock ends what Lock or Repair began.
func (c *Checkout) Unlock() error {
	c.turns.lastWrite, c.turns.ownLog = time.Now(), c.modified("logs/HEAD")
	return c.dir.Unlock(c.dir.IndexFile())
}

// modified returns the time of one of Git's files, or the zero time.
func (c *Checkout) modified(name string) (when time.Time) {
	if info, err := os.Stat(filepath.Join(c.dir.Own, name)); err == nil {
		when = info.ModTime()
	}
	return when
}

func (c *Checkout) checkTurn(tree odb.Hash) error {
	if err := c.Reload(); err != nil {
		return err
	}
	t := &c.turns
	if logged := c.modified("logs/HEAD"); !logged.Equal(t.ownLog) {
		t.finished = logged
	}
	isFresh := func(sign time.Time, pause time.Duration) bool {
		return sign.After(t.finished) && sign.Before(time.Now()) && time.Since(sign) < pause
	}
	// `git commit` notes its tree in the index before it runs a hook or an editor.
	if staged, began := c.index.Tree(), c.index.Time(); !tree.IsZero() && !staged.IsZero() && staged != tree {
		pause := turnTime
		if t.overtaken.After(t.finished) && t.overtaken.Before(began) {
			pause += 2 * min(max(0, c.modified("COMMIT_EDITMSG").Sub(t.overtaken)), maxTurn/2)
		}
		if isFresh(began, pause) {
			return ErrPersonsTurn
		}
		t.overtaken = began
	}
	if c.index.Foreign() && isFresh(c.index.Time(), stepTime) {
		return ErrPersonsTurn
	}
	for _, sign := range [...]string{"FETCH_HEAD", "ORIG_HEAD", "COMMIT_EDITMSG", "refs/stash"} {
		// Only steady writes pause for these, and so no program can hold them up for good.
		if time.Since(t.lastWrite) < 2*turnTime && isFresh(c.modified(sign), turnTime) {
			return ErrPersonsTurn
		}
	}
	return nil
}
