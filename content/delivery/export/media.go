package export

import (
	"cmp"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// Media is a file of the library, or the value of an image or file field.
type Media struct {
	// Src is its address in the built site.
	Src string `json:"src"`
	// File is its copy in the export, if it has one.
	File          string `json:"file,omitzero"`
	media.Details `json:",embed"`
}

// Asset is a file that an entry uses and the library does not hold, as in a page bundle.
type Asset struct {
	// Src is as the entry writes it.
	Src      string `json:"src"`
	File     string `json:"file"`
	revision *history.Revision
}

func fileOf(f *media.File) string { return "media/" + f.StorageKey }

func assetFile(r *history.Revision) string { return "assets/" + r.Path }

func mediaOf(f *media.File) Media { return Media{f.Reference(), fileOf(f), f.Describe()} }

func (s *site) library() (all []Media) {
	for f := range media.All(s.Snapshot) {
		all = append(all, mediaOf(f))
	}
	return all
}

// mediaValue fills out an address, or an object with one; e is nil outside an entry. It returns nil for no address.
func (s *site) mediaValue(e *snapshot.Entry, stored any) *Media {
	m := Media{Src: entries.MediaAddress(stored)}
	if m.Src == "" {
		return nil
	}
	if e != nil && media.Beside(s.Snapshot, e, m.Src) != nil {
		m.File = assetFile(media.Beside(s.Snapshot, e, m.Src))
	} else if f := media.Find(s.Snapshot, m.Src); f != nil {
		m = mediaOf(f)
	}
	own, _ := stored.(value.Object)
	m.Alt, m.Caption = cmp.Or(own.String("alt"), m.Alt), cmp.Or(own.String("caption"), m.Caption)
	return &m
}
