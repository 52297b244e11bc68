package odb

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	// lastFound are the places in packs at which the last searches ended.
	lastFound [2]atomic.Int32

	unsynced sync.Map // has the paths for TakeUnsynced as its keys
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
	s.packs = nil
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

// Rest lets go of the memory that reading has filled.
func (s *Store) Rest() {
	s.bases.clear()
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, p := range s.packs {
		p.index.rest()
	}
}

// Read returns the content of an object, which the caller must not change.
// A missing one gives [plumbing.ErrObjectNotFound].
func (s *Store) Read(h Hash, kind plumbing.ObjectType) ([]byte, error) {
	return ReadOpened(s.open(h, kind))
}

// Open is Read for a blob that may be too large to hold in memory. One that Git has stored as a delta is read whole.
func (s *Store) Open(h Hash) (*Blob, error) { return s.open(h, plumbing.BlobObject) }

func (s *Store) open(h Hash, kind plumbing.ObjectType) (*Blob, error) {
	found, err := s.find(h, kind)
	if s.elsewhere != nil && errors.Is(err, plumbing.ErrObjectNotFound) {
		var o Object
		o, err = s.elsewhere(h)
		found = content{o.Type, o.Data}.blob()
	}
	// Git may move an object from loose to packed, or between packs, as we look.
	for tries := 0; errors.Is(err, plumbing.ErrObjectNotFound) && tries < 3; tries++ {
		unreadable := s.Rescan()
		found, err = s.find(h, kind)
		if err != nil {
			err = errors.Join(err, unreadable)
		}
	}
	if err == nil && found.kind != kind {
		err = errors.Join(fmt.Errorf("it is a %s", found.kind), found.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("read %s %s: %w", kind, h, err)
	}
	return found, nil
}

func (s *Store) find(h Hash, kind plumbing.ObjectType) (*Blob, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if o, found := s.recent[h]; found {
		if o.Tree != nil {
			o.Data = joined(o.Tree.chunks)
		}
		return content{o.Type, o.Data}.blob(), nil
	}
	if p, offset := s.locate(h); p != nil {
		if kind == plumbing.BlobObject && p.isLargeAndWhole(offset) {
			return stream(p.file.Name(), offset, (*inflater).startPacked)
		}
		c, err := resolve(p, offset, &s.bases, 0, contentDecoder)
		return c.blob(), err
	}
	for _, dir := range s.dirs {
		if blob, err := s.openLoose(loosePath(dir, h)); !errors.Is(err, plumbing.ErrObjectNotFound) {
			return blob, err
		}
	}
	if h == EmptyTree.hash { // Git knows it without storing it
		return content{kind: plumbing.TreeObject}.blob(), nil
	}
	return nil, plumbing.ErrObjectNotFound
}

// locate returns the pack that has an object, or nil. The caller holds mu.
func (s *Store) locate(h Hash) (*packFile, int64) {
	// What is read together was written together, so the search starts where the last ones ended.
	for i := range s.lastFound {
		if at := int(s.lastFound[i].Load()); at < len(s.packs) {
			if offset, found := s.packs[at].index.find(h); found {
				return s.packs[at], offset
			}
		}
	}
	for at, p := range s.packs {
		if offset, found := p.index.find(h); found {
			s.lastFound[1].Store(s.lastFound[0].Swap(int32(at)))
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
	s.packs = nil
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
	for _, p := range gone {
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
