package lookup

import (
	"cmp"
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
	"github.com/galley-cms/galley/content/sitewide/links"
)

// LinkRequest asks how one page links to another.
type LinkRequest struct {
	// From is an entry's id. It is "" for a text that has no file yet.
	From       string `json:"from,omitzero"`
	Collection string `json:"collection,omitzero"`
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
	byURL style = iota
	byURLWithBase
	byFile
	byContentPath
	byHugoRef
	byJekyllTag
	styles
)

// LinkTo spells a link as the collection's pages mostly do.
func LinkTo(v *core.View, in LinkRequest) (Link, error) {
	from, to := v.Entry(in.From), v.Entry(in.To)
	if file := media.Find(v.Snapshot, in.To); to == nil && file != nil {
		if from == nil {
			return Link{file.Reference()}, nil
		}
		return Link{file.ReferenceIn(v.Snapshot, from.Path)}, nil
	}
	if to == nil || textOf(v, to) == nil {
		return Link{}, fault.New(fault.NotFound, "That entry is not there any more.")
	}
	url := entries.URL(v.Snapshot, to)
	target := cmp.Or(spell(v.Snapshot, usualStyle(v, in.Collection), from, to), url)
	if target == "" {
		return Link{}, fault.New(fault.Validation, "%q has no known address on the site. Type the address in its place.", Title(v, to))
	}
	return Link{target}, nil
}

// usualStyle goes by some of the links that a collection has, or else by what the generator prefers.
func usualStyle(v *core.View, collection string) style {
	const enoughLinks, enoughEntries = 50, 500
	var seen [styles]int
	site, found, read := links.Of(v.Snapshot), 0, 0
	for e := range v.In(collection) {
		for _, link := range site.In(e) {
			if to := site.Resolve(e, link.Form, link.Target).Entry; to != nil && to.ID != e.ID {
				seen[styleOf(v.Generator, link.Form, link.Target, to)]++
				found++
			}
		}
		read++
		if found >= enoughLinks || read >= enoughEntries {
			break
		}
	}
	usual := byURL
	if v.Generator.Links.ByFile && !v.Generator.Links.ByLogicalPath {
		usual = byFile
	}
	for s, count := range seen {
		if count > seen[usual] {
			usual = style(s)
		}
	}
	return usual
}

func styleOf(site *generator.Site, form markup.Form, target string, to *snapshot.Entry) style {
	switch {
	case form == markup.HugoRef:
		return byHugoRef
	case form == markup.JekyllLink, form == markup.JekyllPost:
		return byJekyllTag
	case strings.HasPrefix(target, "@/"):
		return byContentPath
	case path.Ext(media.PathIn(target)) == path.Ext(to.Path):
		return byFile
	case site.BasePath != "" && strings.HasPrefix(target, site.BasePath+"/"):
		return byURLWithBase
	}
	return byURL
}

// spell returns "" where the style has no way to name the page, and for a plain URL.
func spell(s *snapshot.Snapshot, as style, from, to *snapshot.Entry) string {
	site := s.Generator
	names, url := site.Names(s.Page(to)), entries.URL(s, to)
	switch {
	case as == byHugoRef && names.Logical != "":
		return fmt.Sprintf("{{%% relref %q %%}}", names.Logical)
	case as == byJekyllTag && names.Post != "":
		return "{% post_url " + names.Post + " %}"
	case as == byJekyllTag:
		return "{% link " + strings.TrimPrefix(to.Path, site.Root+"/") + " %}"
	case as == byContentPath && len(site.Content) > 0:
		return "@/" + generator.Escaped(strings.TrimPrefix(to.Path, site.Content[0]+"/"))
	case as == byFile && from != nil:
		return generator.Escaped(media.PathFrom(from.Path, to.Path))
	case as == byURLWithBase && url != "":
		return site.BasePath + url
	}
	return ""
}
