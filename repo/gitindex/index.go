// Package gitindex reads and patches Git's index. Entries stay encoded, so
// writing one change costs a checksum and little more.
package gitindex

import (
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sort"
	"time"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/odb"
)

// Index is the index file as last read or written. It is for one goroutine.
type Index struct {
	path       string
	stamp      Stamp    // of the file; zero if there is none
	data       []byte   // header and entries
	starts     []uint32 // of each entry in data
	extended   bool
	extensions []byte
	tree       odb.Hash
	isOwn      bool
}

// Empty returns an index without entries, to be written to path.
func Empty(path string) *Index {
	return &Index{path: path, data: make([]byte, headerSize)}
}

// Read loads the index at path. A missing file is an empty index.
func Read(path string) (*Index, error) {
	x := Empty(path)
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return x, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file := make([]byte, info.Size(), info.Size()+info.Size()/64) // with room for merge
	if _, err := io.ReadFull(f, file); err != nil {
		return nil, err
	}
	x.stamp = StampOf(info)
	return x, x.parse(file)
}

// Outdated reports whether someone else has replaced the file.
func (x *Index) Outdated() bool { return stampAt(x.path) != x.stamp }

// Time is when the file was written.
func (x *Index) Time() time.Time {
	return time.Unix(int64(x.stamp.modified), int64(x.stamp.modifiedNanos))
}

// Foreign reports whether the file is as it was read, and not as written here.
func (x *Index) Foreign() bool { return !x.isOwn }

// Tree returns the tree that Git has made of the entries, as it does for a commit, or the zero hash.
func (x *Index) Tree() odb.Hash { return x.tree }

func stampAt(path string) Stamp {
	info, _ := os.Lstat(path) // nil for a file that is missing
	return StampOf(info)
}

func (x *Index) start(i int) int {
	if i == len(x.starts) {
		return len(x.data)
	}
	return int(x.starts[i])
}

func (x *Index) at(i int) encoded { return x.data[x.start(i):x.start(i+1)] }

// span returns the range of stored entries for path; a conflict has several.
func (x *Index) span(path string) (from, to int) {
	from = sort.Search(len(x.starts), func(i int) bool { return string(x.at(i).name()) >= path })
	for to = from; to < len(x.starts) && string(x.at(to).name()) == path; {
		to++
	}
	return from, to
}

// Get returns the entry for path.
func (x *Index) Get(path string) Entry {
	if from, to := x.span(path); from < to {
		return x.at(from).decode()
	}
	return Entry{}
}

// Vouches reports whether a file with this stamp surely has the content of e.
// It does not for a file modified as late as the index was written, which may
// have changed again within the same tick of the clock.
func (x *Index) Vouches(e Entry, stamp Stamp) bool {
	return e.Stamp == stamp && !e.Unmerged && stamp.modifiedBefore(x.stamp)
}

// Len counts the entries in the file.
func (x *Index) Len() int { return len(x.starts) }

// Write changes entries, of which the zero Entry removes one, and replaces the
// file, whose lock the caller holds. The new file is synced first, since it alone
// knows what a person has staged. locate gives the place of a path in the
// working tree. After a failure the Index is Outdated.
func (x *Index) Write(changes map[string]Entry, scratch *disk.Scratch, locate func(path string) string) error {
	x.distrustRacyEntries(locate)
	x.merge(changes)
	file := append(x.data, x.extensions...)
	checksum := sha1.Sum(file)
	x.stamp, x.tree, x.isOwn = Stamp{size: 1}, odb.Hash{}, true // no file's stamp
	if err := scratch.Replace(x.path, append(file, checksum[:]...), true); err != nil {
		return err
	}
	x.stamp = stampAt(x.path)
	return nil
}

// merge makes the changes in place, since a large index is too much to keep twice, or to copy at each write.
func (x *Index) merge(changes map[string]Entry) {
	type move struct {
		entries   []byte
		to, shift int
	}
	var moves []move
	starts, next, size := make([]uint32, 0, len(x.starts)+len(changes)), 0, headerSize
	keepUpTo := func(end int) {
		kept, shift := x.data[x.start(next):x.start(end)], size-x.start(next)
		moves, size = append(moves, move{kept, size, shift}), size+len(kept)
		for ; next < end; next++ {
			starts = append(starts, uint32(x.start(next)+shift))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		from, to := x.span(path)
		keepUpTo(from)
		next = to
		if !changes[path].Hash.IsZero() {
			added := encode(path, changes[path])
			starts, moves, size = append(starts, uint32(size)), append(moves, move{added, size, 0}), size+len(added)
		}
	}
	keepUpTo(len(x.starts))
	if room := size + len(x.extensions) + sha1.Size; cap(x.data) < room {
		x.data = make([]byte, 0, room+room/64)
	}
	x.data, x.starts = x.data[:size], starts
	// What goes down moves first, from the front, and then the rest from the back, so that nothing is overwritten.
	down := slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return m.shift >= 0 })
	slices.Reverse(moves)
	for _, m := range append(down, slices.DeleteFunc(moves, func(m move) bool { return m.shift < 0 })...) {
		copy(x.data[m.to:], m.entries)
	}
	copy(x.data, "DIRC\x00\x00\x00\x02")
	if x.extended {
		x.data[7] = 3 // the version
	}
	binary.BigEndian.PutUint32(x.data[8:], uint32(len(starts)))
}

// distrustRacyEntries clears the stamps of files that changed in the second in
// which the index was last written. Git may compare times by the second only,
// and relies on the index's own time to catch those, which a rewrite moves on.
func (x *Index) distrustRacyEntries(locate func(path string) string) {
	if uint32(time.Now().Add(100*time.Millisecond).Unix()) == x.stamp.modified {
		return // they stay in doubt for Git
	}
	for i := range x.starts {
		if e := x.at(i); e.word(8) >= x.stamp.modified && stampAt(locate(string(e.name()))) != e.stamp() {
			clear(e[:modeAt])
			clear(e[modeAt+4 : hashAt])
		}
	}
}
