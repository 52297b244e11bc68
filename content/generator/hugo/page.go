package hugo

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// page is a content file as Hugo places it.
type page struct {
	*language
	file, languageKey string
	mount             mount
	// spelt is the page's logical path as the files spell it: "" for the home page, else as in /Posts/My Trip.
	spelt string
	// name is the file's, without its language and extension.
	name string

	fields     generator.Table
	ownCascade []cascade
	// within is what the folders above the page mean for it.
	within *folder
}

var contentExtensions = strings.Fields(".md .markdown .mdown .html .htm .adoc .asciidoc .ad .pandoc .pdc .rst .org")

func isContent(file string) bool { return slices.Contains(contentExtensions, path.Ext(file)) }

// place returns nil for a file that is not in the site's content.
func (m *model) place(file string) *page {
	at := -1
	for i, mount := range m.mounts {
		isCloser := at < 0 || len(mount.source) > len(m.mounts[at].source) ||
			mount.source == m.mounts[at].source && mount.language == m.defaultLanguage
		if isCloser && generator.Within(mount.source, file) {
			at = i
		}
	}
	if at < 0 || !isContent(file) || file == m.mounts[at].source {
		return nil
	}
	p := &page{file: file, mount: m.mounts[at]}
	inside := generator.Relative(p.mount.source, file)
	dir, base := path.Split(inside)
	p.name, p.languageKey = generator.Stem(base), cmp.Or(p.mount.language, m.defaultLanguage)
	if suffix := strings.ToLower(path.Ext(p.name)); suffix != "" && m.languages[suffix[1:]] != nil {
		p.name, p.languageKey = generator.Stem(p.name), suffix[1:]
	}
	p.language = cmp.Or(m.languages[p.languageKey], m.languages[m.defaultLanguage])
	if !p.isBranch() && !p.isLeafBundle() {
		dir = inside[:len(dir)+len(p.name)]
	}
	if p.mount.section != "" {
		dir = path.Join(p.mount.section, dir)
	}
	p.spelt = strings.TrimSuffix("/"+dir, "/")
	return p
}

func (m *model) read(r *generator.Repository, from generator.Page) *page {
	p := m.place(from.Path)
	if p != nil {
		p.fields, p.within = generator.Table(from.Fields), m.folderAbove(r, p)
		p.ownCascade = readCascade(p.fields, "")
	}
	return p
}

func (p *page) isBranch() bool     { return strings.EqualFold(p.name, "_index") }
func (p *page) isLeafBundle() bool { return strings.EqualFold(p.name, "index") }

func normalize(spelt string) string { return strings.ReplaceAll(strings.ToLower(spelt), " ", "-") }

func (p *page) logical() string { return cmp.Or(normalize(p.spelt), "/") }

// section is the first name of the logical path; "" for a page at the top.
func (p *page) section() string {
	first, _, isBelow := strings.Cut(strings.TrimPrefix(p.spelt, "/"), "/")
	if !isBelow && !p.isBranch() {
		return ""
	}
	return normalize(first)
}

func (m *model) kindOf(p *page) string {
	switch {
	case p.spelt == "":
		return "home"
	case !p.isBranch():
		return "page"
	case !slices.Contains(m.taxonomies, p.section()):
		return "section"
	case p.logical()[1:] == p.section():
		return "taxonomy"
	}
	return "term"
}

// get returns the value of a key: the page's own, or else one that a cascade gives, with the file that has that.
func (m *model) get(p *page, key string) (v any, from string) {
	if own := p.fields.Get(key); own != nil {
		return own, ""
	}
	for _, cascades := range [][]cascade{p.ownCascade, p.within.cascades, p.cascade} {
		for _, c := range cascades {
			if v := c.values.Get(key); v != nil && c.target.matches(m.kindOf(p), p) {
				return v, c.file
			}
		}
	}
	return nil, ""
}

func (m *model) value(p *page, key string) any {
	v, _ := m.get(p, key)
	return v
}

func (m *model) text(p *page, key string) string { return generator.TextOf(m.value(p, key)) }

// cascade is front matter that a section, or the settings, pass to other pages.
type cascade struct {
	target target
	values generator.Table
	file   string
}

func readCascade(c generator.Table, file string) (cascades []cascade) {
	for _, table := range c.Tables("cascade") {
		scope := table.Table("target").Over(table.Table("_target"))
		// Hugo keeps what a cascade has under params together with its other keys.
		cascades = append(cascades, cascade{readTarget(scope), table.Over(table.Table("params")), file})
	}
	return cascades
}

// target picks pages by globs, of which "" takes all.
type target struct {
	path, kind, environment string
	languages               []string
}

func readTarget(c generator.Table) target {
	languages := append(c.Names("lang"), c.Table("sites", "matrix").Names("languages")...)
	return target{strings.ToLower(c.Text("path")), strings.ToLower(c.Text("kind")), c.Text("environment"), languages}
}

func (t target) matches(kind string, p *page) bool {
	return globMatches(t.kind, kind) && globMatches(t.path, p.logical()) && globMatches(t.environment, "production") &&
		(t.languages == nil || generator.MatchesAny(t.languages, p.languageKey))
}

// folder is what a folder of content and those above it mean for the pages inside.
type folder struct {
	// cascades has the nearest first.
	cascades []cascade
	// sections are those that the pages are in, from the top down.
	sections []section
	// bundle is the index file that makes the pages mere resources, or "".
	bundle string
}

type section struct{ spelt, slug string }

type folderKey struct{ spelt, language string }

func (m *model) folderAbove(r *generator.Repository, p *page) *folder {
	if p.spelt == "" {
		return &folder{}
	}
	return m.folderAt(r, folderKey{p.spelt[:strings.LastIndexByte(p.spelt, '/')], p.languageKey})
}

func (m *model) folderAt(r *generator.Repository, at folderKey) *folder {
	return generator.Remember(r, at, func() *folder {
		f := folder{}
		if at.spelt != "" {
			f = *m.folderAt(r, folderKey{at.spelt[:strings.LastIndexByte(at.spelt, '/')], at.language})
		}
		own, isSection := section{spelt: at.spelt}, strings.Count(at.spelt, "/") == 1
		for _, branch := range m.indexFiles(r, at.spelt, "_index") {
			if branch.languageKey == at.language {
				fields := r.Table(branch.file)
				f.cascades = append(readCascade(fields, branch.file), f.cascades...)
				own.slug, isSection = cmp.Or(fields.Text("slug"), fields.Text("title")), at.spelt != ""
			}
		}
		if isSection {
			f.sections = append(slices.Clip(f.sections), own)
		}
		if leaves := m.indexFiles(r, at.spelt, "index"); f.bundle == "" && len(leaves) > 0 {
			f.bundle = leaves[0].file
		}
		return &f
	})
}

// indexFiles returns the pages with that name in a folder of content, in any language.
func (m *model) indexFiles(r *generator.Repository, spelt, name string) (pages []*page) {
	for _, mount := range m.mounts {
		inside := strings.TrimPrefix(spelt, "/")
		if !generator.Within(cmp.Or(mount.section, "."), inside) {
			continue
		}
		dir := path.Join(mount.source, generator.Relative(cmp.Or(mount.section, "."), inside))
		for _, file := range r.Find(dir+"/"+name+".", isContent) {
			if p := m.place(file); p != nil && p.name == name && p.spelt == spelt {
				pages = append(pages, p)
			}
		}
	}
	return pages
}

func (m *model) Inheritance(r *generator.Repository, file string) (string, bool) {
	if !strings.Contains(file, "index.") {
		return "", false
	}
	p := m.place(file)
	switch {
	case p == nil || !p.isBranch() && !p.isLeafBundle():
		return "", false
	case !r.Has(file):
		return "", true
	case p.isLeafBundle():
		return m.Hides(r, file), true
	}
	fields := r.Table(file)
	passed := ""
	if cascade := fields.Get("cascade"); cascade != nil {
		passed = fmt.Sprint(cascade)
	}
	// Whether a folder is a section, and its title, matter only to these tokens.
	usesSections := func(l permalink) bool { return strings.Contains(l.pattern, ":sections") }
	if slices.ContainsFunc(p.permalinks, usesSections) {
		passed += "\n" + cmp.Or(fields.Text("slug"), fields.Text("title"))
	}
	return passed, true
}

func (m *model) Hides(r *generator.Repository, file string) string {
	p := m.place(file)
	if p == nil {
		return ""
	}
	if bundle := m.folderAbove(r, p).bundle; bundle != "" {
		return "Hugo takes it for a resource of " + bundle + ", and builds no page from it"
	}
	isOther := func(other string) bool {
		q := m.place(other)
		return q != nil && (q.spelt != p.spelt || !q.isLeafBundle())
	}
	if p.isLeafBundle() && r.Any(path.Dir(file), isOther) {
		return "Hugo builds no other page in a folder that has an index file; a section's own page is _index.md"
	}
	return ""
}

func (m *model) Names(_ *generator.Repository, from generator.Page) generator.Names {
	p := m.place(from.Path)
	if p == nil {
		return generator.Names{}
	}
	return generator.Names{Logical: p.logical()}
}
