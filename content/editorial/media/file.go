// Package media is a site's media library: every file in the media folder,
// whether it was uploaded or put there by a person.
package media

import (
	"cmp"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media/picture"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// File is a media file as one snapshot has it. Callers must not change it.
type File struct {
	*indexed
	state *history.State
}

// indexed is the part of a File that snapshots share while it does not change.
type indexed struct {
	ID, MimeType string
	// StorageKey is the file's path inside the media folder.
	StorageKey string
	Alt        string
	// Blurhash and DominantColor are "" unless the file is an uploaded image.
	Blurhash, DominantColor string

	revision    *history.Revision
	prefix      string
	record      record
	problem     *snapshot.Problem
	createdAt   time.Time
	contentHash string
	// measured is the record's, or else is worked out on first use.
	measured atomic.Pointer[measurements]
}

// Find returns the file with that id, reference, repository path or served
// URL, or nil.
func Find(s *snapshot.Snapshot, idOrReference string) *File {
	x := indexOf(s)
	if f := x.files.Get(byID + idOrReference); f != nil {
		return fileIn(s, f)
	}
	key, found := x.keyIn(idOrReference)
	if !found {
		return nil
	}
	if f := WithKey(s, key); f != nil {
		return f
	}
	return firstIn(s, byFolded+schema.FoldName(x.pathOf(PathIn(key)))+separator)
}

// WithKey returns the file that has exactly that storage key, or nil.
func WithKey(s *snapshot.Snapshot, key string) *File {
	x := indexOf(s)
	return fileIn(s, x.files.Get(byPath+x.pathOf(key)))
}

// Need is Find with a fault for a file that is not there.
func Need(s *snapshot.Snapshot, idOrReference string) (*File, error) {
	if f := Find(s, idOrReference); f != nil {
		return f, nil
	}
	return nil, fault.New(fault.NotFound, "No media %.200q. media_list shows what is there.", idOrReference)
}

func firstIn(s *snapshot.Snapshot, keyPrefix string) *File {
	for f := range indexOf(s).files.Values(keyPrefix) {
		return fileIn(s, f)
	}
	return nil
}

// fileIn leaves out an entry that lies in the media folder, which may be a draft.
func fileIn(s *snapshot.Snapshot, f *indexed) *File {
	if f == nil || f.MimeType == unknownType && s.AtFile(f.Path()) != nil {
		return nil
	}
	return &File{f, s.State}
}

// Path is where the file is in the repository.
func (f *indexed) Path() string { return f.revision.Path }

// Filename is the last part of the file's path.
func (f *File) Filename() string { return path.Base(f.StorageKey) }

// Version changes whenever the file's bytes do.
func (f *File) Version() string { return f.revision.Blob.String() }

// Reference is what an entry's file holds: the address of the file in the built site.
func (f *File) Reference() string { return f.prefix + f.spelt() }

// ReferenceIn is Reference for the entry at a path, which matters where the site's references are relative.
func (f *File) ReferenceIn(s *snapshot.Snapshot, entry string) string {
	if !s.Config.Media.Relative {
		return f.Reference()
	}
	return PathFrom(entry, s.Config.Folders.Media+"/"+f.spelt())
}

func (f *File) spelt() string {
	if strings.ContainsAny(f.StorageKey, "%?#") {
		return generator.Escaped(f.StorageKey)
	}
	return f.StorageKey
}

// URL is the path at which Galley serves the file, once it is on the live branch.
func (f *File) URL() string { return emdashAPI + FileRoute + generator.Escaped(f.StorageKey) }

// Dimensions returns the size in pixels, or zeros if that is not known.
func (f *File) Dimensions() (width, height int) {
	m := f.measure()
	return cmp.Or(f.record.Width, m.Width), cmp.Or(f.record.Height, m.Height)
}

// measure reads at most the header of the file, and that once.
func (f *File) measure() *measurements {
	if known := f.measured.Load(); known != nil {
		return known
	}
	stream, err := f.Open()
	if err != nil { // one file must not fail a list; the next call tries again
		return &measurements{}
	}
	defer stream.Close()
	m := &measurements{Size: stream.size}
	if strings.HasPrefix(f.MimeType, "image/") {
		header, _ := picture.ReadHeader(stream, f.MimeType) // zero for SVG and the like
		m.Width, m.Height = header.Width, header.Height
	}
	f.measured.Store(m)
	return m
}

// Value is the value of an image or file field as tools return it. alt is the
// field's own, if it has one. What is not known is left out.
func (f *File) Value(alt string) value.Object {
	v := append(make(value.Object, 0, 12), value.Member{Key: "id", Value: f.ID})
	text := func(key, text string) {
		if text != "" {
			v = append(v, value.Member{Key: key, Value: text})
		}
	}
	text("provider", "local")
	text("src", f.Reference())
	text("filename", f.Filename())
	text("mimeType", f.MimeType)
	if width, height := f.Dimensions(); width > 0 && height > 0 {
		v = append(v, value.Member{Key: "width", Value: value.Int(width)}, value.Member{Key: "height", Value: value.Int(height)})
	}
	text("alt", cmp.Or(alt, f.Alt))
	text("caption", f.record.Caption)
	text("blurhash", f.Blurhash)
	text("dominantColor", f.DominantColor)
	return append(v, value.Member{Key: "meta", Value: value.Object{{Key: "storageKey", Value: f.StorageKey}}})
}
