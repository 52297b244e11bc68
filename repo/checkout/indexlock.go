package checkout

import (
	"errors"
	"time"
)

// Writing a large index costs more than a commit, so in a burst it is left
// behind the branch while index.lock keeps Git from using it.
//
// `git commit` reads the index before it takes the lock. So the lock is let go
// only just after the branch has moved past a written index, which makes Git's
// own check of HEAD fail for whoever read the stale one, or else once any such
// reader has had time to run into the lock.
const (
	// burstLength writes, each within burstGap of the last, make a burst.
	burstLength = 16
	burstGap    = 25 * time.Millisecond
	// quietTime without a write ends a burst, or more if the index is large.
	quietTime = 5 * time.Millisecond
	// maxHold is how long the lock is kept before others get yieldTime to take it,
	// unless the index is so large that writing it would take much of that.
	maxHold   = 250 * time.Millisecond
	yieldTime = 10 * time.Millisecond
	// turnTime is how long steady writes pause for a command such as a pull, which
	// needs the branch to stand still. They do so for at most a quarter of the time.
	turnTime = 400 * time.Millisecond
	// maxTurn is what the pause doubles to while a slow command keeps being tried again.
	maxTurn = 8 * turnTime
	// maxWaits bounds how often one write waits for a person's Git commands.
	maxWaits = 3
)

type indexLock struct {
	held      bool
	exposed   bool // a stale index could be read with the branch where it is now
	since     time.Time
	waitUntil time.Time // others' turn
	streak    int
	lastWrite time.Time
	lastTurn  time.Time
	turn      time.Duration // how long the last one was
	trail     trail
}

// waitFor leaves the index to others for at least that long.
func (l *indexLock) waitFor(d time.Duration) {
	if until := time.Now().Add(d); until.After(l.waitUntil) {
		l.waitUntil = until
	}
}

func (l *indexLock) bursting() bool { return l.streak >= burstLength }

// gitTime is ample time for a Git command to get from one step to its next.
func (c *Checkout) gitTime() time.Duration {
	return 50*time.Millisecond + time.Duration(c.index.Len())*3*time.Microsecond
}

// Lock takes index.lock for a batch of writes, which Done ends.
// After a person's command it waits a moment, since `git checkout` and
// `git pull` move HEAD only after they have let go of the index.
func (c *Checkout) Lock() error {
	if gap := time.Since(c.lock.lastWrite); gap > maxHold {
		c.lock.streak = 0
	} else if gap > burstGap { // a long burst outlasts one hitch
		c.lock.streak = max(0, min(c.lock.streak, 2*burstLength)-burstLength)
	}
	for waits := 0; !c.lock.held; waits++ {
		if !c.index.Behind() {
			time.Sleep(time.Until(c.lock.waitUntil))
		}
		if err := c.take(); err != nil {
			return err
		}
		if waits < maxWaits && !c.index.Behind() && time.Now().Before(c.lock.waitUntil) {
			if err := c.release(); err != nil {
				return err
			}
		}
	}
	c.lock.lastWrite = time.Now()
	if live := c.lock.trail.state; live != nil {
		if _, err := c.Restore(live.Head()); err != nil {
			return errors.Join(err, c.Close())
		}
	}
	return nil
}

func (c *Checkout) take() error {
	if err := c.dir.Lock(c.dir.IndexFile()); err != nil {
		return err
	}
	c.lock.held, c.lock.since = true, time.Now()
	err := c.reload()
	if err != nil {
		_ = c.release() // Lock takes over our own lock if this fails too
	}
	return err
}

func (c *Checkout) release() error {
	err := c.dir.Unlock(c.dir.IndexFile())
	c.lock.held = c.lock.held && err != nil
	return err
}

// BeforeMove writes the index ahead of the branch, unless a burst is on. writes counts those of the batch.
func (c *Checkout) BeforeMove(writes int) error {
	c.lock.streak += writes
	if c.lock.bursting() && time.Since(c.lock.since) < max(maxHold, c.gitTime()) {
		return nil
	}
	return c.Flush()
}

// Behind reports whether the index lacks some writes.
func (c *Checkout) Behind() bool { return c.index.Behind() }

// Flush writes the index if it is behind. The lock stays as it is.
func (c *Checkout) Flush() error {
	if !c.index.Behind() || !c.lock.held {
		return nil
	}
	c.lock.exposed = true
	return c.index.Write(c.scratch, c.Locate)
}

// Done ends what Lock began; moved says whether the checked-out branch moved.
// If it returns a delay, Settle is due after it.
func (c *Checkout) Done(moved bool) (time.Duration, error) {
	c.lock.lastWrite = time.Now()
	if c.index.Behind() || (c.lock.exposed && !moved) {
		return max(quietTime, c.gitTime()/20), nil
	}
	c.lock.exposed = false
	if c.lock.bursting() {
		c.lock.waitFor(yieldTime)
	}
	return 0, c.release()
}

// Settle catches the index up after a burst, and on its next call lets go.
// If it returns a delay, it is due again after that.
func (c *Checkout) Settle() (time.Duration, error) {
	switch {
	case c.index.Behind() && !c.lock.held:
		if err := c.take(); err != nil {
			return time.Second, err
		}
		return c.Settle()
	case c.index.Behind():
		return c.gitTime(), c.Flush()
	case !c.lock.held:
		return 0, nil
	}
	if wait := c.gitTime() - c.index.Age(); c.lock.exposed && wait > 0 && wait <= c.gitTime() {
		return wait, nil
	}
	c.lock.exposed = false
	return 0, c.release()
}

// GiveWay pauses steady writes because a person has begun such a command.
func (c *Checkout) GiveWay() error {
	if time.Since(c.lock.lastWrite) > turnTime || time.Since(c.lock.lastTurn) < 4*c.lock.turn {
		return nil
	}
	if again := time.Since(c.lock.lastTurn) < 8*c.lock.turn && c.lock.trail.overtaken.Before(c.lock.lastTurn); again {
		c.lock.turn = min(2*c.lock.turn, maxTurn)
	} else {
		c.lock.turn = turnTime
	}
	err := c.Close()
	c.lock.lastTurn = time.Now()
	c.lock.waitFor(c.lock.turn)
	return err
}

// Close leaves the index current and unlocked.
func (c *Checkout) Close() error {
	for {
		delay, err := c.Settle()
		if delay == 0 || err != nil {
			return err
		}
		time.Sleep(delay)
	}
}
