package core

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/galley-cms/galley/content/base/program"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// parseCache keeps the live branch's [snapshot.Parses] in a file. It is written
// whole, after a start and before a stop, if it lacks enough to be worth that.
type parseCache struct {
	site *Site
	// read waits for the file's content, until the first snapshot has been made.
	read func() *snapshot.Parses
	// first is the State of that snapshot.
	first   *history.State
	saving  sync.WaitGroup
	closing sync.Once
}

func (c *parseCache) path() string { return filepath.Join(c.site.Dir().Private(), "parses.cache") }

// startReading lets the file be read while history is.
func (c *parseCache) startReading(site *Site) {
	c.site = site
	c.read = sync.OnceValue(func() *snapshot.Parses {
		file, _ := os.ReadFile(c.path()) // without it, every file is parsed
		return snapshot.ReadParses(file, program.Identity())
	})
	go c.read()
}

// open returns the site's first snapshot.
func (c *parseCache) open(state *history.State) *snapshot.Snapshot {
	parses := c.read()
	s, missed := snapshot.Open(state, parses), parses.Missed()
	c.read, c.first = nil, state
	c.saving.Go(func() { c.saveIfLacking(missed, s) })
	return s
}

func (c *parseCache) close() {
	c.closing.Do(func() {
		c.saving.Wait()
		live := c.site.Live()
		c.saveIfLacking(len(history.Changed(c.first, live.State)), live)
	})
}

func (c *parseCache) saveIfLacking(files int, s *snapshot.Snapshot) {
	const fewFiles, smallShare = 100, 16
	if files < max(fewFiles, s.Count()/smallShare) {
		return
	}
	// It is for the owner alone, since it has the fields of unpublished entries.
	if err := c.site.Disk().WriteFile(c.path(), s.EncodeParses(program.Identity()), 0o600); err != nil {
		c.site.Log.Warn("could not save the parsed files", "error", err)
	}
}
