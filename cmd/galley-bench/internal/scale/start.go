package scale

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// starts times the server from its launch to its first answer. The system's own cache of files is warm both times.
func (m *run) starts(s *site) error {
	caches, err := filepath.Glob(filepath.Join(s.Dir, ".git", "galley", "*.cache"))
	for _, cache := range caches {
		err = errors.Join(err, os.RemoveAll(cache))
	}
	if err == nil {
		err = m.start(s, "no caches", 5*time.Second, 0)
	}
	if err == nil {
		err = m.start(s, "warm caches", time.Second, 1500*time.Millisecond)
	}
	return err
}

func (m *run) start(s *site, caches string, servingLimit, searchLimit time.Duration) error {
	listening, err := s.Start()
	if err != nil {
		return err
	}
	serving := listening
	rows := []struct {
		op    operation
		name  string
		limit time.Duration
	}{
		{get, fmt.Sprintf("serving at %d entries, %s", s.Entries, caches), servingLimit},
		{search, "  and has answered a search", searchLimit},
		{newest, "  and has answered a list", 0},
	}
	for i, row := range rows {
		answer, err := row.op.call(s, s.random(i))
		if err != nil {
			return err
		}
		serving += answer.took
		m.addTime(partStart, row.name, serving, row.limit)
	}
	return s.Stop()
}

func (m *run) folderMemory(s *site) error {
	if _, err := m.medians(s); err != nil {
		return err
	}
	return m.memory(s, 100)
}

func (m *run) memory(s *site, limitMB float64) error {
	resident, peak, err := s.Memory()
	if errors.Is(err, fs.ErrNotExist) {
		s.Say("this system does not tell a process's memory")
		return nil
	}
	m.addSize(partMemory, fmt.Sprintf("resident memory at %d entries, after each kind of call", s.Entries), resident, limitMB)
	m.addSize(partMemory, "  at its peak", peak, 0)
	return err
}
