package media

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
)

// All yields the library by path.
func All(s *snapshot.Snapshot) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for listed := range indexOf(s).files.Values(byPath) {
			if f := fileIn(s, listed); f != nil && !yield(f) {
				return
			}
		}
	}
}

// Details are what a site may show of a file beside its bytes.
type Details struct {
	MimeType      string   `json:"mimeType,omitzero"`
	Size          int64    `json:"size,omitzero"`
	Width         int      `json:"width,omitzero"`
	Height        int      `json:"height,omitzero"`
	Alt           string   `json:"alt,omitzero"`
	Caption       string   `json:"caption,omitzero"`
	FocalX        *float64 `json:"focalX,omitzero"`
	FocalY        *float64 `json:"focalY,omitzero"`
	Blurhash      string   `json:"blurhash,omitzero"`
	DominantColor string   `json:"dominantColor,omitzero"`
}

// Describe returns the file's Details.
func (f *File) Describe() Details {
	width, height := f.Dimensions()
	return Details{f.MimeType, f.measure().Size, width, height, f.Alt, f.record.Caption, f.record.FocalX, f.record.FocalY, f.Blurhash, f.DominantColor}
}

// IsLibraryAddress reports whether an address is spelled as the library's files are, whether or not one has it.
func IsLibraryAddress(s *snapshot.Snapshot, address string) bool {
	return strings.HasPrefix(address, indexOf(s).prefix)
}

// Beside returns the media file that an entry names in or below its own folder,
// as in a page bundle, or nil. No address leads it to an entry or to private data.
func Beside(s *snapshot.Snapshot, e *snapshot.Entry, address string) *history.Revision {
	folder := path.Dir(e.Path)
	file := path.Join(folder, PathIn(address))
	if path.IsAbs(address) || !snapshot.Inside(folder, file) {
		return nil
	}
	return Publishable(s, file)
}

// Publishable returns the media file at a path, or nil if that is hidden, an entry, or private data.
func Publishable(s *snapshot.Snapshot, file string) *history.Revision {
	r, f := s.State.Latest(file), s.Config.Folders
	if !r.Exists() || strings.Contains("/"+file, "/.") || typeOfName(file) == unknownType || s.AtFile(file) != nil {
		return nil
	}
	private := []string{f.Data, f.Documents, f.Storage, f.Components, f.Pages}
	if slices.ContainsFunc(private, func(folder string) bool { return snapshot.Inside(folder, file) }) {
		return nil
	}
	return r
}
