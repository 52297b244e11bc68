package repo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/galley-cms/galley/repo/odb"
)

const (
	// A checkpoint is due after this many batches or journal bytes, or this long without a write.
	checkpointBatches = 256
	checkpointBytes   = 16 << 20
	checkpointIdle    = time.Second
	// Each batch's pack holds its folders whole. So where those are large, the packs
	// alone are merged sooner: at passingBytes, once there are leastPacks of them.
	passingBytes = 24 << 20
	leastPacks   = 32
	// Past backlogFactor times what is due, writes wait.
	backlogFactor = 4
)

// segment is what has been written to Git's own files but not synced.
type segment struct {
	passingPacks
	batches int
	paths   map[string]struct{}
	// retire, if set, drops the segment's journal records.
	retire func() error
}

// passingPacks are those of single batches.
type passingPacks struct {
	objects   []odb.Object
	packs     []string
	packBytes int
}

func (s *segment) add(objects []odb.Object, pack string) {
	s.batches++
	s.objects = append(s.objects, objects...)
	if pack != "" {
		s.packs = append(s.packs, pack)
	}
}

func (s *segment) touch(paths []string) {
	if s.paths == nil {
		s.paths = map[string]struct{}{}
	}
	for _, path := range paths {
		s.paths[path] = struct{}{}
	}
}

// checkpoints makes Git's own files durable in the background, so that the
// journal stays short and the repository needs no Galley to be whole.
type checkpoints struct {
	unsynced segment
	// sealed is being flushed, or waits for another try.
	sealed       *segment
	checkpointed chan error // nil unless one is running
	idle         *time.Timer

	repacked   chan struct{} // closed when the last repack has ended
	stopRepack context.CancelFunc
}

func (r *Repo) checkpointIfDue() {
	load, packLoad := max(r.unsynced.batches/checkpointBatches, int(r.journal.Size()/checkpointBytes)), r.unsynced.packBytes/passingBytes
	if max(load, packLoad) >= backlogFactor {
		r.awaitCheckpoint()
	}
	switch {
	case r.sealed != nil || r.broken:
	case load > 1, load == 1 && (r.checkout == nil || !r.checkout.Behind()): // a burst is soon to write the index anyway
		r.startCheckpoint()
	case packLoad > 0:
		r.sealed, r.unsynced.passingPacks = &segment{passingPacks: r.unsynced.passingPacks}, passingPacks{}
		r.startCheckpoint()
	}
	if r.unsynced.batches > 0 {
		r.idle.Reset(checkpointIdle)
	}
}

func (r *Repo) startCheckpoint() {
	if r.checkpointed != nil || r.broken {
		return
	}
	if r.sealed == nil {
		r.warn("update the Git index", r.seal())
		if r.sealed == nil {
			return
		}
	}
	done, sealed, live := make(chan error, 1), r.sealed, r.branches[r.follow.Live]
	r.checkpointed = done
	go func() {
		err := r.flush(sealed)
		r.texts.Flush()
		if err == nil {
			r.warn("compact the text cache", r.texts.CompactIfDue(live.Blobs()))
		}
		done <- err
	}()
}

// seal closes the current segment, if it has anything.
func (r *Repo) seal() error {
	if r.unsynced.batches == 0 {
		return nil
	}
	if r.checkout != nil { // once the journal is gone, nothing could repair a stale index
		if err := r.checkout.Flush(); err != nil {
			r.idle.Reset(checkpointIdle)
			return err
		}
	}
	sealed := r.unsynced
	sealed.retire = r.journal.Rotate()
	r.sealed, r.unsynced = &sealed, segment{}
	r.warn("save the history cache", r.library.SaveCache(r.scratch))
	return nil
}

// flush replaces a segment's packs with one, compressed and synced, and syncs
// its other files. It runs beside the writer, and may be repeated after a failure.
func (r *Repo) flush(s *segment) error {
	if len(s.objects) > 0 {
		merged, err := r.store.InstallDurably(r.scratch, s.objects)
		if err != nil {
			return err
		}
		for _, name := range s.packs {
			if name == merged {
				continue
			}
			if err := r.store.RemovePack(r.scratch, name); err != nil {
				return err
			}
		}
	}
	if err := r.scratch.Sync(append(slices.Collect(maps.Keys(s.paths)), r.store.PackDir())...); err != nil {
		return err
	}
	r.warn("open a pack", r.store.Rescan()) // and close those just removed
	r.store.Forget(s.objects)
	if s.retire == nil {
		return nil
	}
	return s.retire()
}

func (r *Repo) endCheckpoint(err error) {
	r.checkpointed = nil
	r.warn("flush the repository; its writes stay in the journal", err)
	if err != nil {
		return
	}
	r.sealed = nil
	r.repackIfDue()
	if r.unsynced.batches > 0 {
		r.idle.Reset(checkpointIdle)
	}
}

func (r *Repo) awaitCheckpoint() {
	if r.checkpointed != nil {
		r.endCheckpoint(<-r.checkpointed)
	}
}

// checkpointNow flushes everything, and returns when it is done.
func (r *Repo) checkpointNow() error {
	r.awaitCheckpoint()
	for r.sealed != nil || r.unsynced.batches > 0 {
		r.startCheckpoint()
		if r.checkpointed == nil {
			return errors.New("the repository could not be flushed; its writes stay in the journal")
		}
		err := <-r.checkpointed
		r.endCheckpoint(err)
		if err != nil {
			return err
		}
	}
	return nil
}
