package scale

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
)

const (
	writers = 16
	// busyLimit is the target for the 99th percentile of a read among their writes.
	busyLimit = 15 * time.Millisecond
)

// readWhileWriting has one client get, list and search in turn, while the writers update drafts and create entries.
func (m *run) readWhileWriting(s *site) error {
	if _, err := s.Start(); err != nil {
		return err
	}
	reads, random, turn := []operation{get, newest, search}, s.random(writers), 0
	read := func() (reply, error) {
		turn++
		return reads[(turn-1)%len(reads)].call(s, random)
	}
	for range reads { // to build their indexes
		if _, err := read(); err != nil {
			return err
		}
	}
	var done atomic.Bool
	var writes atomic.Int64
	var writing errgroup.Group
	start := time.Now()
	for writer := range writers {
		writing.Go(func() error { return s.keepWriting(writer, &writes, &done) })
	}
	times, err := m.repeat(read)
	done.Store(true)
	if err := errors.Join(err, writing.Wait()); err != nil {
		return err
	}
	m.addTime(partBusy, fmt.Sprintf("reads while %d clients write, p99 of %d", writers, len(times)), rig.Quantile(slices.Clone(times), 0.99), busyLimit)
	for i, op := range reads {
		var own []time.Duration
		for at := i; at < len(times); at += len(reads) {
			own = append(own, times[at])
		}
		m.addTime(partBusy, "  "+op.name+" alone", rig.Quantile(own, 0.99), busyLimit)
	}
	m.add(partBusy, "  writes meanwhile", float64(writes.Load())/time.Since(start).Seconds(), "/s", 0)
	return nil
}

// keepWriting creates an entry with every fourth write. It updates entries that no other writer does.
func (s *site) keepWriting(writer int, writes *atomic.Int64, done *atomic.Bool) (err error) {
	for random := s.random(writer); err == nil && !done.Load(); {
		if serial := int(writes.Add(1)); serial%4 == 0 {
			n := s.Entries + serial
			_, err = s.call("content_create", inNotes("slug", synth.Slug(n), "status", "published", "data", s.Entry(n)), slugIn(n))
		} else {
			_, err = s.retitle(random.IntN(s.Entries/writers)*writers+writer, random)
		}
	}
	return err
}
