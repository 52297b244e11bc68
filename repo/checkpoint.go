package repo

import (
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

const (
	// A checkpoint is due after this many batches or journal bytes, or this long without a write.
	checkpointBatches = 256
	checkpointBytes   = 16 << 20
	checkpointIdle    = time.Second
	// Each batch's pack holds its folders whole. So where those are large, it is due sooner:
	// at checkpointPackBytes, once there are leastPacks.
	checkpointPackBytes = 128 << 20
	leastPacks          = 32
	// Past backlogFactor times what is due, writes wait.
	backlogFactor = 4
)

// segment is what has been written to Git's own files but not synced.
type segment struct {
	objects []odb.Object
	// packs are those of single batches.
	packs              []string
	packBytes, batches int
	paths              []string
	// retire, if set, drops the segment's journal records.
	retire func() error
}

func (s *segment) add(objects []odb.Object, pack string) {
	s.batches++
	s.objects = append(s.objects, objects...)
	if pack != "" {
		s.packs = append(s.packs, pack)
	}
}

// checkpointer makes Git's own files durable in the background, so that the
// journal stays short, and replaces the packs of single batches with one.
type checkpointer struct {
	*storage
	repacker repacker
	unsynced segment
	// sealed is being flushed, or waits for another try.
	sealed  *segment
	running chan error // nil unless one is
	idle    *time.Timer
}

func newCheckpointer(s *storage) *checkpointer {
	return &checkpointer{storage: s, repacker: repacker{storage: s}, idle: time.NewTimer(0)}
}

func (c *checkpointer) isDone() bool { return c.sealed == nil && c.unsynced.batches == 0 }

func (c *checkpointer) startIfDue(live *history.State) {
	load := max(c.unsynced.batches/checkpointBatches, int(c.journal.Size()/checkpointBytes), c.unsynced.packBytes/checkpointPackBytes)
	if load >= backlogFactor {
		c.await()
	}
	if load > 0 && c.sealed == nil {
		c.start(live)
	}
	if c.unsynced.batches > 0 {
		c.idle.Reset(checkpointIdle)
	}
}

// start flushes the sealed segment, or else the current one. The text cache keeps the files of live.
func (c *checkpointer) start(live *history.State) {
	if c.running != nil || c.isDone() {
		return
	}
	if c.sealed == nil {
		c.sealed, c.unsynced = new(c.unsynced), segment{}
		if c.journal.Size() > 0 { // in a checkout each record is dropped at once
			c.sealed.retire = c.journal.Rotate()
		}
		c.warn("save the history cache", c.library.SaveCache(c.scratch))
	}
	done, sealed := make(chan error, 1), c.sealed
	c.running = done
	go func() {
		err := c.flush(sealed)
		c.texts.Tidy(live.Blobs())
		done <- err
	}()
}

func (c *checkpointer) end(err error) {
	c.running = nil
	c.warn("flush the repository; its writes stay in the journal", err)
	if err != nil {
		return
	}
	c.sealed = nil
	c.repacker.startIfDue(c.unsynced.packs)
	if c.unsynced.batches > 0 {
		c.idle.Reset(checkpointIdle)
	}
}

func (c *checkpointer) await() {
	if c.running != nil {
		c.end(<-c.running)
	}
}

// finish flushes everything, and returns when it is done.
func (c *checkpointer) finish(live *history.State) (err error) {
	c.await()
	for err == nil && !c.isDone() {
		c.start(live)
		err = <-c.running
		c.end(err)
	}
	return err
}

// flush replaces a segment's packs with one, compressed and synced, and syncs
// its other files. It runs beside the writer, and may be repeated after a failure.
func (s *storage) flush(from *segment) error {
	if len(from.objects) > 0 {
		merged, err := s.store.InstallDurably(s.scratch, from.objects)
		if err != nil {
			return err
		}
		for _, name := range from.packs {
			if name == merged {
				continue
			}
			if err := s.store.RemovePack(s.scratch, name); err != nil {
				return err
			}
		}
	}
	if err := s.scratch.Sync(append(sorted.Distinct(slices.Clone(from.paths)), s.store.PackDir())...); err != nil {
		return err
	}
	s.warn("open a pack", s.store.Rescan()) // and close those just removed
	s.store.Forget(from.objects)
	if from.retire == nil {
		return nil
	}
	return from.retire()
}
