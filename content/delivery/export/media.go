package export

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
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

// Asset is a file that an entry keeps beside itself.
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

// assetsOf returns the files beside an entry that its fields name or its texts show.
func (s *site) assetsOf(e *snapshot.Entry) (assets []Asset) {
	c := s.Collection(e.Collection)
	_, _ = c.MapValues(entries.Stored(c, e.Live()), s.BlockType, func(_ string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		addresses := []string{entries.MediaAddress(v)}
		if f.Type == schema.TypeMarkdown || f.Type == schema.TypePortableText {
			addresses = markup.Images(s.Generator.Dialect(e.Path), markdownIn(v))
		}
		for _, address := range addresses {
			if r := media.Beside(s.Snapshot, e, address); r != nil && !slices.ContainsFunc(assets, func(a Asset) bool { return a.Src == address }) {
				assets = append(assets, Asset{address, assetFile(r), r})
			}
		}
		return v, nil
	}, schema.TypeImage, schema.TypeFile, schema.TypeMarkdown, schema.TypePortableText)
	return assets
}
