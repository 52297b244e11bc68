package core

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
)

const (
	// probeGap is how long the outcome of a probe is reused, since anyone may ask for one.
	probeGap = time.Second
	// A probe writes smallProbe bytes or, after a write has failed, about what the largest one needs.
	smallProbe, largeProbe = 4 << 10, MaxFileBytes
)

// diskProbe finds out whether the repository's disk takes writes.
type diskProbe struct {
	// hasFailed is set from a failed write until a probe works.
	hasFailed atomic.Bool

	mu     sync.Mutex
	at     time.Time
	result error
}

// note takes in the outcome of a write.
func (p *diskProbe) note(err error) {
	if _, failed := errors.AsType[*repo.StorageError](err); failed {
		p.hasFailed.Store(true)
	}
}

// Health returns why the site takes no writes, or nil.
func (s *Site) Health() error { return cmp.Or(s.repo.Err(), s.probeDisk()) }

func (s *Site) probeDisk() error {
	p := &s.probe
	p.mu.Lock()
	defer p.mu.Unlock()
	size := smallProbe
	if p.hasFailed.Load() {
		size = largeProbe
	}
	if time.Since(p.at) < probeGap && (p.result != nil || size == smallProbe) {
		return p.result
	}
	file := filepath.Join(s.Dir().Private(), "probe")
	err := s.Disk().WriteFile(file, make([]byte, size), 0o600)
	if err == nil {
		err = s.Disk().Sync(file)
	}
	p.at, p.result = time.Now(), cmp.Or(err, disk.RemoveIfThere(s.Disk(), file))
	p.hasFailed.Store(p.result != nil)
	if p.result != nil {
		p.result = fmt.Errorf("the disk takes no writes: %w", p.result)
	}
	return p.result
}
