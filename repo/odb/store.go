package odb

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"
)

// Store reads the objects of a repository. It finds those that Git adds or
// repacks while it is open.
type Store struct {
	dirs  []string // the repository's own, then its alternates
	held  string   // see HoldIn
	bases baseCache[content]
	// elsewhere is nil but after AskElsewhere.
	elsewhere func(Hash) (Object, error)

	mu     sync.RWMutex
	packs  []*packFile // largest first
	recent map[Hash]Object
	// lastPacks are among packs.
	lastPacks [2]atomic.Pointer[packFile]

	unsynced looseFiles
}

// Open returns the store in dir, the "objects" folder of a repository.
func Open(dir string) *Store {
	s := &Store{dirs: []string{dir}, recent: map[Hash]Object{}}
	listed, _ := os.ReadFile(filepath.Join(dir, "info", "alternates")) // most repositories have none
	for line := range strings.Lines(string(listed)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			if !filepath.IsAbs(line) {
				line = filepath.Join(dir, line)
			}
			s.dirs = append(s.dirs, line)
		}
	}
	return s
}

// PackDir is where new packs go.
func (s *Store) PackDir() string { return filepath.Join(s.dirs[0], "pack") }

// Close releases the open packs.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.packs {
		p.close()
	}
	s.dropPacks()
}

func (s *Store) dropPacks() {
	s.packs = nil
	for i := range s.lastPacks {
		s.lastPacks[i].Store(nil)
	}
}

// Remember serves objects from memory, sparing readers the short-lived packs
// that hold them until Forget.
func (s *Store) Remember(objects []Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.recent[o.Hash] = o
	}
}

// Forget undoes Remember.
func (s *Store) Forget(objects []Object) {
	if len(objects) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		delete(s.recent, o.Hash)
	}
	if len(s.recent) == 0 { // a map keeps the memory of its largest size
		s.recent = map[Hash]Object{}
	}
}

// Rest lets go of the indexes of the packs that were not looked into since the last call.
func (s *Store) Rest() {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, p := range s.packs {
		p.index.rest()
	}
}

// DropCache frees the memory that a long walk of history filled.
func (s *Store) DropCache() { s.bases.clear() }

// Read returns the content of an object, which the caller must not change.
// A missing one gives [plumbing.ErrObjectNotFound].
func (s *Store) Read(h Hash, kind plumbing.ObjectType) ([]byte, error) {
	c, err := s.readAnywhere(h)
	// Git may move an object from loose to packed, or between packs, as we look.
	for tries := 0; errors.Is(err, plumbing.ErrObjectNotFound) && tries < 3; tries++ {
		unreadable := s.Rescan()
		c, err = s.read(h)
		if err != nil {
			err = errors.Join(err, unreadable)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read %s %s: %w", kind, h, err)
	}
	if c.kind != kind {
		return nil, fmt.Errorf("%s is a %s, not a %s", h, c.kind, kind)
	}
	return c.data, nil
}

func (s *Store) read(h Hash) (content, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if o, found := s.recent[h]; found {
		if o.Tree != nil {
			return content{o.Type, joined(o.Tree.chunks)}, nil
		}
		return content{o.Type, o.Data}, nil
	}
	if p, offset := s.locate(h); p != nil {
		return resolve(p, offset, &s.bases, 0, contentDecoder)
	}
	for _, dir := range s.dirs {
		if c, err := s.readLoose(loosePath(dir, h)); !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
	}
	if h == EmptyTree.hash { // Git knows it without storing it
		return content{kind: plumbing.TreeObject}, nil
	}
	return content{}, plumbing.ErrObjectNotFound
}

// locate returns the pack that has an object, or nil. The caller holds mu.
func (s *Store) locate(h Hash) (*packFile, int64) {
	// What is read together was written together, so the search starts where the last ones ended.
	for i := range s.lastPacks {
		if p := s.lastPacks[i].Load(); p != nil {
			if offset, found := p.index.find(h); found {
				return p, offset
			}
		}
	}
	for _, p := range s.packs {
		if offset, found := p.index.find(h); found {
			s.lastPacks[1].Store(s.lastPacks[0].Swap(p))
			return p, offset
		}
	}
	return nil, 0
}

// Rescan opens new packs and closes those that are gone. The error names
// packs that could not be opened; the others are usable.
func (s *Store) Rescan() (unreadable error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gone := map[string]*packFile{}
	for _, p := range s.packs {
		gone[p.file.Name()] = p
	}
	s.dropPacks()
	for _, dir := range s.dirs {
		for _, path := range packsIn(filepath.Join(dir, "pack")) {
			p, err := gone[path+".pack"], error(nil)
			delete(gone, path+".pack")
			if p == nil {
				p, err = openPack(path)
			}
			if err == nil {
				s.packs = append(s.packs, p)
			} else if !errors.Is(err, fs.ErrNotExist) {
				unreadable = errors.Join(unreadable, err)
			}
		}
	}
	for p := range maps.Values(gone) {
		p.close()
	}
	slices.SortFunc(s.packs, func(a, b *packFile) int { return cmp.Compare(b.index.count, a.index.count) })
	return unreadable
}

// packsIn lists the packs of a folder, without extension. Like Git it goes by
// the indexes, whatever their names start with.
func packsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a new repository has no such folder
	var paths []string
	for _, e := range entries {
		if name, isIndex := strings.CutSuffix(e.Name(), ".idx"); isIndex && !strings.HasPrefix(name, ".tmp") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// AskElsewhere has the store get from read the objects that it lacks. Call it before any other method.
func (s *Store) AskElsewhere(read func(Hash) (Object, error)) {
	s.elsewhere = read
	_ = s.Rescan() // what is in a pack that cannot be opened is asked for too
}

func (s *Store) readAnywhere(h Hash) (content, error) {
	c, err := s.read(h)
	if s.elsewhere == nil || !errors.Is(err, plumbing.ErrObjectNotFound) {
		return c, err
	}
	object, err := s.elsewhere(h)
	return content{object.Type, object.Data}, err
}
