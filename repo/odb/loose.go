package odb

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// writebackTime is how long a kernel may keep a new file in memory only.
const writebackTime = time.Minute

func loosePath(dir string, h Hash) string {
	name := h.String()
	return filepath.Join(dir, name[:2], name[2:])
}

func (s *Store) readLoose(path string) (content, error) {
	kind, stream, err := s.openLoose(path)
	if err != nil {
		return content{}, err
	}
	data, err := stream.ReadAll()
	return content{kind, data}, err
}

func (s *Store) openLoose(path string) (kind plumbing.ObjectType, stream *Blob, err error) {
	f, err := os.Open(path)
	if err != nil {
		return kind, nil, err
	}
	if info, err := f.Stat(); err == nil && time.Since(info.ModTime()) < writebackTime {
		s.unsynced.add(path)
	}
	in := newInflater(f, 0)
	stream = &Blob{close: func() error { in.release(); return f.Close() }}
	stream.Reader, err = in.inflate()
	if err == nil {
		kind, stream.Size, err = readLooseHeader(stream)
	}
	if err != nil {
		return kind, nil, errors.Join(fmt.Errorf("%s: %w", path, err), stream.Close())
	}
	return kind, stream, nil
}

// readLooseHeader reads "<type> <size>\x00".
func readLooseHeader(stream io.Reader) (kind plumbing.ObjectType, size int64, err error) {
	header := make([]byte, 32)
	for i := range header {
		if _, err := io.ReadFull(stream, header[i:i+1]); err != nil {
			return kind, 0, err
		}
		if header[i] == 0 {
			var name string
			if _, err := fmt.Sscan(string(header[:i]), &name, &size); err != nil {
				return kind, 0, err
			}
			kind, err = plumbing.ParseObjectType(name)
			return kind, size, err
		}
	}
	return kind, 0, plumbing.ErrInvalidType
}

type looseFiles struct {
	mu    sync.Mutex
	paths map[string]bool
}

func (l *looseFiles) add(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.paths == nil {
		l.paths = map[string]bool{}
	}
	l.paths[path], l.paths[filepath.Dir(path)] = true, true
}

// TakeUnsynced returns, once, the young loose objects that were read, with
// their folders. Git does not sync those, so a commit that builds on a
// person's commit is durable only after they are.
func (s *Store) TakeUnsynced() []string {
	s.unsynced.mu.Lock()
	defer s.unsynced.mu.Unlock()
	paths := slices.Collect(maps.Keys(s.unsynced.paths))
	s.unsynced.paths = nil
	if len(paths) > 0 {
		paths = append(paths, s.dirs[0])
	}
	return paths
}
