package export

import (
	"cmp"
	"path"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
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
	// asset is the file, if that is not the library's.
	asset *history.Revision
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

func mediaOf(f *media.File) Media {
	return Media{Src: f.Reference(), File: fileOf(f), Details: f.Describe()}
}

func (s *site) library() (all []Media) {
	for _, f := range s.published {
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
	m.asset = s.assetAt(e, m.Src)
	if m.asset != nil {
		m.File = assetFile(m.asset)
	} else if f := media.Find(s.Snapshot, m.Src); f != nil {
		m = mediaOf(f)
	}
	own, _ := stored.(value.Object)
	m.Alt, m.Caption = cmp.Or(own.String("alt"), m.Alt), cmp.Or(own.String("caption"), m.Caption)
	return &m
}

// assetAt returns the file outside the library that a field or a setting names, or nil. e is nil outside an entry.
func (s *site) assetAt(e *snapshot.Entry, address string) *history.Revision {
	if e != nil {
		return s.destinationOf(e, markup.Embedded, address).asset
	}
	if !path.IsAbs(address) || media.Find(s.Snapshot, address) != nil {
		return nil
	}
	for _, folder := range s.Generator.Static {
		if file := media.Publishable(s.Snapshot, path.Join(folder, path.Clean(media.PathIn(address)))); file != nil {
			return file
		}
	}
	return nil
}
