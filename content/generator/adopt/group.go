package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/schema"
)

// group is a collection in the making.
type group struct {
	name       string
	collection schema.Collection
	// dir may hold a locale token.
	dir       string
	pages     []page
	documents []document
	// declared is what a Decap configuration says of the collection, or nil.
	declared generator.Table
}

// document is a file that has been read.
type document struct {
	page
	*codec.Document
}

func (g *group) hasBody() bool { return codec.HasBody(g.collection.Path) }

// page is a file with its place under a folder.
type page struct {
	file string
	schema.Place
}

// proposals returns the groups of each area, made from the files that earlier areas leave.
func (s *site) proposals() []*group {
	var groups []*group
	unclaimed := slices.Clone(s.Markdown)
	for _, a := range s.Areas {
		pages := s.pagesIn(a.Dir, ".md", a.Exclude, unclaimed)
		if a.Dated {
			pages = slices.DeleteFunc(pages, func(p page) bool { return !datePrefix.MatchString(path.Base(p.Slug)) })
		}
		if len(pages) == 0 {
			continue
		}
		groups = append(groups, s.propose(a, pages)...)
		unclaimed = slices.DeleteFunc(unclaimed, func(file string) bool {
			_, found := slices.BinarySearchFunc(pages, file, func(p page, file string) int { return strings.Compare(p.file, file) })
			return found
		})
	}
	return groups
}

// group lets the router deal the files out among the proposed collections, as
// it will on the running site. Those that get none are dropped, unless declared.
func (s *site) group() ([]*group, error) {
	groups := s.declare(slices.Concat(s.proposals(), s.htmlGroups(), s.dataGroups(), s.recordGroups()))
	byCollection := map[*schema.Collection]*group{}
	var collections []*schema.Collection
	for _, g := range groups {
		if !slices.ContainsFunc(collections, func(c *schema.Collection) bool { return c.Path == g.collection.Path }) {
			byCollection[&g.collection], collections = g, append(collections, &g.collection)
		}
	}
	router, err := schema.NewRouter(collections, s.Locales)
	if err != nil {
		return nil, err
	}
	for _, file := range s.Paths {
		if c, place := router.Route(file); c != nil {
			byCollection[c].pages = append(byCollection[c].pages, page{file, place})
		}
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool { return len(g.pages) == 0 && g.declared == nil })
	nameCollections(groups)
	return groups, nil
}

// propose returns a group for each section of an area, and last one for the whole area.
func (s *site) propose(a generator.Area, pages []page) []*group {
	var groups []*group
	if a.Sections {
		sections := split(a, pages)
		for _, name := range slices.Sorted(maps.Keys(sections)) {
			// A name that no template can hold leaves its pages to the whole area.
			if inside := s.pagesIn(path.Join(a.Dir, name), ".md", nil, sections[name]); len(inside) > 0 {
				groups = append(groups, s.newGroup(a, name, name, fileForm(inside, a.Dated, true)))
			}
		}
	}
	return append(groups, s.newGroup(a, a.Name, "", fileForm(pages, a.Dated, false)))
}

// pagesIn returns the files that a template for all of dir matches.
func (s *site) pagesIn(dir, ext string, exclude, files []string) []page {
	template, err := (&schema.Collection{Path: path.Join(dir, slugToken+ext), Exclude: exclude}).Template()
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(parallel.Map(files, func(file string) page {
		if place, ok := template.Match(file, s.Locales); ok {
			return page{file, place}
		}
		return page{}
	}), func(p page) bool { return p.file == "" })
}

// split returns the files of each section. A folder that holds only its index.md is a page.
func split(a generator.Area, pages []page) map[string][]string {
	sections := map[string][]string{}
	for _, p := range pages {
		if name, _, nested := strings.Cut(p.Slug, "/"); nested {
			sections[name] = append(sections[name], p.file)
		}
	}
	for _, p := range pages {
		if _, isSection := sections[p.Slug]; isSection && p.Bundle {
			sections[p.Slug] = append(sections[p.Slug], p.file)
			if a.LeafBundles {
				delete(sections, p.Slug)
			}
		}
	}
	return sections
}

// newGroup makes the group for a folder of an area; "" is all of it.
func (s *site) newGroup(a generator.Area, name, section, form string) *group {
	dir, ext := path.Join(a.Dir, section), path.Ext(form)
	c := schema.Collection{Path: path.Join(dir, form), DraftKey: a.DraftKey}
	if a.Translations != "" {
		c.Path += schema.TranslationsMark + path.Join(a.Translations, form)
	}
	// Keep the exclusions that bear on this folder.
	for _, exclude := range slices.Compact(slices.Sorted(slices.Values(a.Exclude))) {
		inside := s.pagesIn(dir, ext, nil, []string{exclude, exclude + "/page" + ext})
		if strings.Contains(exclude, "*") || len(inside) > 0 && exclude != dir && (ext != ".html" || !schema.IsMarkdown(exclude)) {
			c.Exclude = append(c.Exclude, exclude)
		}
	}
	return &group{name: name, collection: c, dir: dir}
}

// nameCollections gives each collection a label, and a slug that is valid and its own.
func nameCollections(groups []*group) {
	taken := map[string]bool{}
	for _, g := range groups {
		base := collectionSlug(g.name)
		slug := base
		for n := 2; taken[slug]; n++ {
			slug = base + "_" + strconv.Itoa(n)
		}
		taken[slug] = true
		g.collection.Slug = slug
		g.collection.Label = cmp.Or(schema.Humanize(g.name), g.name) + strings.ReplaceAll(slug[len(base):], "_", " ")
	}
}

func collectionSlug(name string) string {
	const room = 50 // of 63, leaving some for a prefix and a number
	words := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			return r
		case unicode.IsMark(r):
			return -1
		default:
			return ' '
		}
	}, strings.ToLower(norm.NFKD.String(name)))
	slug := strings.Join(strings.Fields(words[:min(len(words), room)]), "_")
	if schema.CheckCollectionSlug(slug) != nil {
		return strings.TrimSuffix("section_"+slug, "_")
	}
	return slug
}
