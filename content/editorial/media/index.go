package media

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// index is the media of one snapshot. Making it reads records, and no media file.
type index struct {
	layout
	// files and claims hold each value under several keys, whose first byte is one of the kinds below.
	files  sorted.Map[*indexed]
	claims sorted.Map[*claim]
}

const (
	byID     = "i"
	byPath   = "p"
	byFolded = "f" // folded path, id
	byBlob   = "b" // Git's hash, age
	byHash   = "h" // contentHash, age
	byAge    = "a" // time, id

	separator = "\x00"
)

type indexName struct{}

// BuildIndex does the work of the first look-up, so that no call has to wait for it.
func BuildIndex(s *snapshot.Snapshot) { indexOf(s) }

func indexOf(s *snapshot.Snapshot) *index {
	return snapshot.Derive(s, indexName{}, func(from *snapshot.Snapshot, was *index) *index {
		l := layoutOf(s)
		if from != nil && was.layout == l {
			return was.advance(s.State, history.Changed(from.State, s.State))
		}
		var all []string
		for _, folder := range [...]string{recordsDir, l.pathOf("")} {
			for r := range s.State.Files(folder) {
				all = append(all, r.Path)
			}
		}
		return (&index{layout: l}).advance(s.State, all)
	})
}

// advance returns the index for a state that differs from that of x in the given paths.
func (x *index) advance(state *history.State, changed []string) *index {
	var ids, paths []string
	for _, file := range changed {
		if x.holds(file) {
			paths = append(paths, file)
		} else if strings.HasPrefix(file, recordsDir) && recordID(file) != "" {
			ids = append(ids, recordID(file))
		}
		for c := range x.claims.Values(byPath + file + separator) {
			ids = append(ids, c.id)
		}
	}
	if len(ids)+len(paths) == 0 {
		return x
	}
	claims := sorted.Edit(x.claims, 0)
	for _, id := range sorted.Distinct(ids) {
		if old := claims.Get(byID + id); old != nil {
			claims.Delete(byID + id)
			claims.Delete(byPath + old.path + separator + id)
			paths = append(paths, old.path)
		}
		if c := readClaim(state, id); c != nil {
			claims.Set(byID+id, c)
			claims.Set(byPath+c.path+separator+id, c)
			paths = append(paths, c.path)
		}
	}
	next := &index{x.layout, x.files, claims.Done()}
	next.reindex(state, sorted.Distinct(paths))
	return next
}

// reindex takes every old file out first, since an id may have moved between the paths.
func (x *index) reindex(state *history.State, paths []string) {
	files := sorted.Edit(x.files, 0)
	for _, file := range paths {
		if old := x.files.Get(byPath + file); old != nil {
			for _, key := range old.keys() {
				files.Delete(key)
			}
		}
	}
	for _, file := range paths {
		if r := state.Latest(file); r.Exists() && x.holds(file) {
			f := x.describe(r)
			for _, key := range f.keys() {
				files.Set(key, f)
			}
		}
	}
	x.files = files.Done()
}

func (x *index) describe(r *history.Revision) *indexed {
	f := &indexed{revision: r, prefix: x.prefix, StorageKey: r.Path[len(x.folders.Media)+1:], MimeType: typeOfName(r.Path)}
	var latest *claim
	for c := range x.claims.Values(byPath + r.Path + separator) {
		if c.holds && (latest == nil || c.seq > latest.seq) {
			latest = c
		}
	}
	if latest == nil {
		latest = &claim{id: access.DeriveID("media", r.Path, strconv.Itoa(r.Generation))}
	}
	f.ID, f.record, f.problem, f.Alt = latest.id, latest.record, latest.problem, latest.record.Alt
	if m := &f.record.Measured; m.Blob == r.Blob.String() {
		f.measured.Store(m)
		f.contentHash, f.Blurhash, f.DominantColor = m.ContentHash, m.Blurhash, m.DominantColor
	}
	f.createdAt = f.record.CreatedAt
	if f.createdAt.IsZero() {
		f.createdAt = snapshot.Born(r)
	}
	return f
}

// age sorts files from oldest to newest.
func (f *indexed) age() string { return fmt.Sprintf("%016d%s", f.createdAt.UnixMilli(), f.ID) }

func (f *indexed) keys() []string {
	age := f.age()
	return []string{
		byID + f.ID, byPath + f.Path(), byFolded + schema.FoldName(f.Path()) + separator + f.ID,
		byBlob + f.revision.Blob.String() + age, byHash + f.contentHash + separator + age, byAge + age,
	}
}
