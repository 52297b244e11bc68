package lookup

import (
	"fmt"
	"path"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/sitewide/illustrate"
	"github.com/galley-cms/galley/content/sitewide/links"
)

// LinkRequest asks how one page links to another.
type LinkRequest struct {
	// From is an entry's id. It is "" for a text that has no file yet, which Unsaved then describes.
	From            string `json:"from,omitzero"`
	entries.Unsaved `json:",embed"`
	// To is the id of an entry or of a media file.
	To string `json:"to"`
}

// Link is what goes between the brackets of a Markdown link.
type Link struct {
	Target string `json:"target"`
}

// style is a way to name a page in a link.
type style int

const (
	// asUsual is what the generator prefers.
	asUsual style = iota
	withoutBase
	byFile
	byHugoRef
	byJekyllTag
	styles
)

// LinkTo spells a link as the collection's pages mostly do.
func LinkTo(v *core.View, in LinkRequest) (Link, error) {
	from, to := v.Entry(in.From), v.Entry(in.To)
	if in.From == "" {
		from = in.StandIn(v)
	}
	if file := media.Find(v.Snapshot, in.To); to == nil && file != nil {
		return Link{illustrate.Target(v, from, file)}, nil
	}
	if to == nil || textOf(v, to) == nil {
		return Link{}, fault.New(fault.NotFound, "That entry is not there any more.")
	}
	return Link{spell(v.Snapshot, habitOf(v, in.Collection), from, to)}, nil
}

// habitOf goes by some of the links that a collection has.
func habitOf(v *core.View, collection string) style {
	const enoughLinks, enoughEntries = 50, 500
	var seen [styles]int
	site, found, read := links.Of(v.Snapshot), 0, 0
	for e := range v.In(collection) {
		for _, link := range site.In(e) {
			if to := site.Resolve(e, link.Form, link.Target).Entry; to != nil && to.ID != e.ID {
				seen[styleOf(site, link.Form, link.Target, to)]++
				found++
			}
		}
		read++
		if found >= enoughLinks || read >= enoughEntries {
			break
		}
	}
	usual := asUsual
	for s, count := range seen {
		if count > seen[usual] {
			usual = style(s)
		}
	}
	return usual
}

func styleOf(site *links.Site, form markup.Form, target string, to *snapshot.Entry) style {
	switch {
	case form == markup.HugoRef:
		return byHugoRef
	case form == markup.JekyllLink, form == markup.JekyllPost:
		return byJekyllTag
	case path.Ext(media.PathIn(target)) == path.Ext(to.Path) && !strings.HasPrefix(target, "@"):
		return byFile
	case site.OmitsBase(target):
		return withoutBase
	}
	return asUsual
}

func spell(s *snapshot.Snapshot, as style, from, to *snapshot.Entry) string {
	site := s.Generator
	names := site.Names(s.Page(to))
	switch {
	case as == byHugoRef && names.Logical != "":
		return fmt.Sprintf("{{%% relref %q %%}}", names.Logical)
	case as == byJekyllTag && names.Post != "":
		return "{% post_url " + names.Post + " %}"
	case as == byJekyllTag:
		return "{% link " + strings.TrimPrefix(to.Path, site.Root+"/") + " %}"
	case as == byFile && from != nil:
		return generator.Escaped(media.PathFrom(from.Path, to.Path))
	case as == withoutBase:
		return strings.TrimPrefix(links.Of(s).Spell(from, to), generator.Escaped(site.BasePath))
	}
	return links.Of(s).Spell(from, to)
}
