package links

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
)

// A link's tail is the last name in it. Whatever the link's form and wherever
// it stands, it can lead only to what has that name, so the links to a page are
// found without resolving all others.
const (
	// anyTail is that of a link such as ../, whose name depends on where it stands.
	anyTail = "."
	topTail = "/"
)

// tailOf returns the last name of a path, less its extensions, or "" if there is no path.
func tailOf(target string) string {
	address, _ := markup.Cut(markup.Plain, target)
	address = media.PathIn(markup.Unescape(address))
	if _, afterScheme, hasHost := strings.Cut(address, "://"); hasHost {
		_, address, _ = strings.Cut(afterScheme, "/")
		address = "/" + address
	}
	if address == "" {
		return ""
	}
	if address = path.Clean(address); isIndex(stemOf(address)) {
		address = path.Dir(address)
	}
	return cmp.Or(schema.FoldName(strings.ReplaceAll(stemOf(address), " ", "-")), anyTail)
}

// Tails is a set of last names.
type Tails map[string]bool

// AddPath adds the last name of a file, a folder or a URL.
func (t Tails) AddPath(name string) {
	t[tailOf(generator.Escaped(name))] = true
}

// addFolders adds the names of the folders above a file or a URL.
func (t Tails) addFolders(name string) {
	for folder := path.Dir(rooted(name)); len(folder) > 1; folder = path.Dir(folder) {
		t.AddPath(folder)
	}
}

// AddEntry adds all that a link to an entry may end in.
func (t Tails) AddEntry(s *Site, e *snapshot.Entry) {
	for _, name := range append(entries.PlainRedirects(s.Snapshot, e), e.Path) {
		t.AddPath(name)
	}
	for _, in := range indexed {
		if name, has := s.nameIn(in, e); has {
			t.AddPath(cmp.Or(name, topTail))
			t.AddPath(s.Generator.BasePath + name)
		}
	}
}

// byTail finds, among some pages, the ids of those that have a link with a tail.
type byTail struct {
	pages sorted.Map[*page]
	ids   sorted.Pairs
}

type referrersIndex struct{}

func (s *Site) referrers() sorted.Pairs {
	pages := s.pages()
	return snapshot.Derive(s.Snapshot, referrersIndex{}, func(from *snapshot.Snapshot, was byTail) byTail {
		var before, after []sorted.Pair
		for _, change := range snapshot.EntriesToCompare(from, s.Snapshot) {
			id := cmp.Or(change.New, change.Old).ID
			before, after = appendTails(before, id, was.pages.Get(id)), appendTails(after, id, pages.Get(id))
		}
		return byTail{pages, sorted.Pairs{Set: was.ids.Changed(before, after)}}
	}).ids
}

func appendTails(pairs []sorted.Pair, id string, p *page) []sorted.Pair {
	if p == nil {
		return pairs
	}
	tails := make([]string, len(p.links))
	for i, link := range p.links {
		tails[i] = tailOf(link.Target)
	}
	for _, tail := range sorted.Distinct(tails) {
		if tail != "" {
			pairs = append(pairs, sorted.Pair{Text: tail, ID: id})
		}
	}
	return pairs
}

// Towards calls found with each link that may lead to one of the names, by entry id.
func (s *Site) Towards(tails Tails, found func(from *snapshot.Entry, link Link)) {
	if len(tails) == 0 {
		return
	}
	var ids []string
	for _, tail := range append(slices.Collect(maps.Keys(tails)), anyTail) {
		ids = slices.AppendSeq(ids, s.referrers().With(tail))
	}
	for _, id := range sorted.Distinct(ids) {
		from := s.Entry(id)
		for _, link := range s.In(from) {
			if tail := tailOf(link.Target); tail == anyTail || tail != "" && tails[tail] {
				found(from, link)
			}
		}
	}
}

// Backlink is a link to an entry from another.
type Backlink struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Target string `json:"target" doc:"As it is written."`
	Draft  bool   `json:"draft,omitzero"`
}

// Backlinks are the links to an entry.
type Backlinks struct {
	Backlinks      []Backlink `json:"backlinks,omitzero" doc:"The first 200, by path."`
	TotalBacklinks int        `json:"totalBacklinks,omitzero"`
}

// To returns the links to an entry from the texts that the caller may read.
func To(v *core.View, e *snapshot.Entry) Backlinks {
	const maxListed = 200
	site, tails, all := Of(v.Snapshot), Tails{}, []Backlink{}
	tails.AddEntry(site, e)
	site.Towards(tails, func(from *snapshot.Entry, link Link) {
		isReadable := v.Shows(from) && (!link.InDraft || v.Project(from).HasDraft)
		if from != e && isReadable && site.Resolve(from, link.Form, link.Target).Entry == e {
			all = append(all, Backlink{from.Path, link.Line, link.Target, link.InDraft})
		}
	})
	slices.SortStableFunc(all, func(a, b Backlink) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return Backlinks{all[:min(len(all), maxListed)], len(all)}
}
