package checkout

import (
	"errors"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gitindex"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// `git commit` reads the index before it locks it. If a write lands in between,
// the commit fails, but has put the old index back. That shows as entries which
// disagree with both HEAD and files that are still exactly as Galley wrote them.

// maxRemembered is far more entries than can be written while Git takes a lock.
const maxRemembered = 4096

// ownEntries are those that Galley has written.
type ownEntries struct {
	byPath map[string]gitindex.Entry
	// last are the paths of the newest write, after which the index had so many entries.
	last  []string
	count int
	// checked is the last index in which none was stale.
	checked *gitindex.Index
}

// Reload reads the index if someone else has written it.
func (c *Checkout) Reload() error {
	if !c.index.Outdated() {
		return nil
	}
	index, err := gitindex.Read(c.dir.IndexFile())
	if err == nil {
		c.index = index
	}
	return err
}

// writeIndex sets entries in the index, which must be locked.
func (c *Checkout) writeIndex(entries map[string]gitindex.Entry) error {
	if c.own.byPath == nil || len(c.own.byPath) > maxRemembered {
		c.own.byPath = map[string]gitindex.Entry{}
	}
	c.own.last = nil
	for path, entry := range entries {
		c.own.byPath[path], c.own.last = entry, append(c.own.last, path)
	}
	err := c.index.Write(entries, c.scratch, c.Locate)
	c.own.count, c.own.checked = c.index.Len(), c.index
	return err
}

// RepairIndex puts back the entries that a Git command has overwritten with
// older ones by accident. state is that of the branch, which is checked out.
func (c *Checkout) RepairIndex(branch string, state *history.State) error {
	if err := c.Reload(); err != nil || len(c.staleEntries(state.Tree())) == 0 {
		return err
	}
	if err := c.dir.Lock(c.dir.IndexFile()); err != nil {
		return err
	}
	head, err := c.dir.Branch(branch)
	err = errors.Join(err, c.Reload())
	stale := c.staleEntries(state.Tree())
	if err == nil && len(stale) > 0 && head == state.Head() && c.dir.Head().Branch == branch {
		err = errors.Join(c.writeIndex(stale), c.scratch.Sync(c.dir.Own))
	}
	return errors.Join(err, c.dir.Unlock(c.dir.IndexFile()))
}

func (c *Checkout) staleEntries(committed *odb.Tree) map[string]gitindex.Entry {
	if c.own.checked == c.index {
		return nil
	}
	stale, isProven := map[string]gitindex.Entry{}, false
	for path, own := range c.own.byPath {
		found := c.index.Get(path)
		// `git reset` and `git add -p` leave no stamp. An old one comes only from an old index.
		isDeliberate := found.Unmerged || (!found.Hash.IsZero() && found.Stamp == gitindex.Stamp{})
		if found.File == own.File || isDeliberate || committed.File(path) != own.File {
			continue
		}
		if info, err := c.lstat(path); err == nil && gitindex.StampOf(info) == own.Stamp {
			stale[path], isProven = own, isProven || !found.Hash.IsZero()
		}
	}
	// A missing entry has no stamp to go by. An old index lacks all of the newest write, and nothing else.
	// So can one after `git rm --cached`, but only a commit notes a tree in it, and only a merge leaves ORIG_HEAD.
	isOfACommand := !c.index.Tree().IsZero() || c.modified("ORIG_HEAD").After(c.turns.finished)
	lacksLast := len(c.own.last) > 0 && !slices.ContainsFunc(c.own.last, func(path string) bool { return stale[path].Hash.IsZero() })
	switch age := time.Since(c.index.Time()); {
	case isProven:
	case !lacksLast || !isOfACommand || c.index.Len()+len(stale) < c.own.count:
		c.own.checked, c.own.last = c.index, nil
		return nil
	case age >= 0 && age < gitdir.SettleTime: // `git reset HEAD~` has yet to move the branch
		return nil
	}
	return stale
}
