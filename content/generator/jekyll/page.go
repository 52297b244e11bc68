package jekyll

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

// page is a file as Jekyll places it.
type page struct {
	generator.Page
	// collection is "pages" for a file that is in none, and "drafts" for one in _drafts.
	collection string
	// inSource is the path from the source; relative is that from the collections' folder, for a file in there.
	inSource, relative string
	// defaults are the front matter that the settings give it.
	defaults value.Object
}

var pageExtensions = strings.Fields(".md .markdown .mkdown .mkdn .mkd .html .htm")

// place returns nil for a file that Jekyll makes no page of.
func (m *model) place(from generator.Page) *page {
	if !generator.Within(m.source, from.Path) || !slices.Contains(pageExtensions, path.Ext(from.Path)) {
		return nil
	}
	p := &page{Page: from, collection: "pages", inSource: generator.Relative(m.source, from.Path)}
	p.relative = p.inSource
	if dir := m.folder("collections_dir", "."); generator.Within(dir, from.Path) {
		inside := generator.Relative(dir, from.Path)
		first, _, _ := strings.Cut(inside, "/")
		switch name, isUnderscored := strings.CutPrefix(first, "_"); {
		case postsFolder(inside) != "":
			p.collection, p.relative = "posts", inside
		case strings.Contains("/"+inside, "/_drafts/"):
			p.collection, p.relative = "drafts", inside
		case isUnderscored && slices.Contains(m.settings.Names("collections"), name):
			p.collection, p.relative = name, inside
		}
	}
	p.defaults = m.defaultsOf(p)
	return p
}

// defaultsOf merges the sets that apply. A longer path outranks a shorter, then a set with a type, then a later one.
func (m *model) defaultsOf(p *page) (defaults value.Object) {
	best := -1
	for _, set := range m.settings.Tables("defaults") {
		scope := set.Table("scope")
		kind, prefix := scope.Text("type"), strings.TrimPrefix(scope.Text("path"), "/")
		if slices.Contains([]string{"page", "post", "draft"}, kind) {
			kind += "s"
		}
		if kind != "" && kind != p.collection || !p.isUnder(prefix) {
			continue
		}
		rank := 2*len(prefix) + min(len(kind), 1)
		for _, member := range set.Table("values") {
			if _, has := defaults.Get(member.Key); !has || rank >= best {
				defaults = defaults.With(member.Key, member.Value)
			}
		}
		best = max(best, rank)
	}
	return defaults
}

func (p *page) isUnder(prefix string) bool {
	if strings.Contains(prefix, "*") {
		return generator.MatchesAny([]string{prefix, prefix + "/**"}, p.inSource)
	}
	mayNameCollectionsDir := strings.Contains(prefix, "/")
	return strings.HasPrefix(p.relative, prefix) || mayNameCollectionsDir && strings.HasPrefix(p.inSource, prefix)
}

func (p *page) get(key string) any {
	v, has := p.Fields.Get(key)
	if !has {
		v, _ = p.defaults.Get(key)
	}
	return v
}

func (p *page) text(key string) string { return generator.TextOf(p.get(key)) }

var datedName = regexp.MustCompile(`^(\d{2,4}-\d\d?-\d\d?)-(.*)$`)

// name splits the file's name, without its extension, into its date, if it has one, and the rest.
func (p *page) name() (date, rest string) {
	rest = generator.Stem(path.Base(p.Path))
	if match := datedName.FindStringSubmatch(rest); match != nil {
		date, rest = match[1], match[2]
	}
	return date, strings.TrimRight(rest, ".")
}

var hasSeconds = regexp.MustCompile(`\d:\d\d:\d\d`)

// dateOf returns a document's date in the site's time zone. One without a date gets that of the build.
func (m *model) dateOf(p *page) (date time.Time, hasOne bool) {
	inName, _ := p.name()
	text, zone := cmp.Or(p.text("date"), inName), m.zone
	// To YAML, a time with seconds and without quotes is in UTC.
	isAmbiguous := zone != time.UTC && hasSeconds.MatchString(text) && !generator.HasZone(text)
	if isAmbiguous && (p.Document == nil || p.Document.IsBareDate("date")) {
		zone = time.UTC
	}
	date, hasOne = generator.ParseTime(text, zone)
	return date.In(m.zone), hasOne
}

func (m *model) Standing(r *generator.Repository, from generator.Page) (s generator.Standing) {
	p := m.place(from)
	if p == nil {
		return m.Defaults.Standing(r, from)
	}
	if p.collection == "drafts" && !m.isOn("show_drafts") {
		return generator.Standing{Draft: true, DraftBy: "the folder _drafts"}
	}
	if !m.isOn("unpublished") {
		own, isOwn := p.Fields.Get("published")
		published, isBoolean := generator.Truth(own)
		if p.collection != "pages" { // for which Jekyll does not look at the defaults
			published, isBoolean = generator.Truth(p.get("published"))
		}
		s.Draft, s.Switch = isBoolean && !published || isOwn && own == nil, generator.Switch{Name: "published"}
		if s.Draft && !isOwn {
			s.DraftBy = "the defaults in Jekyll's settings"
		}
	}
	if p.collection != "pages" && !m.isOn("future") {
		if date, hasOne := m.dateOf(p); hasOne {
			s.From = date
		}
	}
	if date, _ := p.name(); p.collection == "posts" && date == "" {
		s.Never = "its name does not start with a date"
	} else if m.isExcluded(p) {
		s.Never = "Jekyll's settings exclude its file"
	}
	return s
}

// isExcluded walks down to the file as Jekyll does.
func (m *model) isExcluded(p *page) bool {
	included := m.settings.Names("include")
	excluded := append(m.settings.Names("exclude"), usualExcludes...)
	walked := ""
	for name := range strings.SplitSeq(p.inSource, "/") {
		walked = path.Join(walked, name)
		switch {
		case name == "_"+p.collection || isListed(included, name) || slices.Contains(included, p.inSource):
		case strings.ContainsAny(name[:1], "._#~") || isListed(excluded, walked):
			return true
		}
	}
	return false
}

// isListed matches as Jekyll does: by the start of the path, or by a pattern whose star crosses slashes.
func isListed(patterns []string, file string) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(pattern, "/")
		matched, _ := path.Match(flat(pattern), flat(file)) // a bad pattern matches nothing
		return matched || strings.HasPrefix(file+"/", pattern)
	})
}

func (m *model) Names(_ *generator.Repository, p generator.Page) generator.Names {
	_, post, _ := strings.Cut("/"+p.Path, "/_posts/")
	return generator.Names{Post: generator.Stem(post)}
}

func (m *model) Hides(_ *generator.Repository, file string) string {
	if p := m.place(generator.Page{Path: file}); p != nil && m.isExcluded(p) {
		return "Jekyll passes over names that start with _, # or ~, and those that its settings exclude"
	}
	return ""
}
