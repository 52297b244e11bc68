package zola

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// page is a file of the content folder.
type page struct {
	// dir is "" or ends in a slash. Name has no language and no extension.
	dir, name string
	// prefix starts the URLs of its language, as in /fr.
	prefix string
}

func (m *model) place(file string) (p page, isContent bool) {
	if !generator.Within(m.content, file) || path.Ext(file) != ".md" {
		return p, false
	}
	p.dir, p.name = path.Split(generator.Stem(generator.Relative(m.content, file)))
	name, language, _ := strings.Cut(p.name, ".")
	if m.settings.Table("languages").Get(language) != nil || language == m.defaultLanguage {
		p.name = name
		if language != m.defaultLanguage {
			p.prefix = "/" + language
		}
	}
	return p, true
}

var datedName = regexp.MustCompile(`^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d))?\s?[-_](.+)$`)

func (m *model) Address(_ *generator.Repository, from generator.Page) generator.Address {
	p, isContent := m.place(from.Path)
	pinned := strings.TrimSpace(from.Fields.String("path"))
	switch {
	case !isContent:
		return generator.Unknown("Zola does not read its files as content")
	case p.name == "_index", p.name == "index" && p.dir == "" && pinned == "":
		return generator.Address{URL: p.prefix + "/" + p.dir}
	case pinned != "":
		return generator.Address{URL: strings.TrimSuffix(path.Join("/", pinned), "/") + "/"}
	case p.name == "index":
		p.dir, p.name = path.Split(strings.TrimSuffix(p.dir, "/"))
	}
	options := m.settings.Table("slugify")
	if match := datedName.FindStringSubmatch(p.name); match != nil && options.Get("paths_keep_dates") != true {
		p.name = match[1]
	}
	slug, isKnown := slugifyPath(cmp.Or(from.Fields.String("slug"), p.name), options.Text("paths"))
	if !isKnown {
		return generator.Address{Unknown: "Galley does not know how Zola transliterates some of the names; give those pages a slug", Own: true}
	}
	return generator.Address{URL: p.prefix + "/" + strings.TrimSuffix(p.dir+slug, "/") + "/"}
}

func (m *model) Standing(r *generator.Repository, from generator.Page) generator.Standing {
	if _, isContent := m.place(from.Path); !isContent {
		return m.Defaults.Standing(r, from)
	}
	fields := generator.Table(from.Fields)
	s := generator.Standing{Draft: fields.Get("draft") == true, Switch: generator.Switch{Name: "draft", ForDraft: true}}
	dir := path.Dir(from.Path)
	if isSection(from.Path) && dir != m.content {
		dir = path.Dir(dir)
	}
	if section := m.draftSection(r, dir); section != "" && section != from.Path {
		s = generator.Standing{Draft: true, DraftBy: section}
	}
	if fields.Get("render") == false {
		s.Never = "it has render = false"
	} else if m.isIgnored(from.Path) {
		s.Never = "ignored_content has its file"
	}
	return s
}

// isIgnored matches whole paths on the disk, with a star that crosses slashes.
func (m *model) isIgnored(file string) bool {
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	for _, glob := range m.settings.Names("ignored_content") {
		glob = flat(strings.ReplaceAll(glob, "**/", "*"))
		if generator.MatchesAny([]string{glob}, flat("/"+file)) {
			return true
		}
	}
	return false
}

func isSection(file string) bool {
	return strings.HasPrefix(path.Base(file), "_index.") && path.Ext(file) == ".md"
}

type folderKey string

// draftSection returns the index file that keeps Zola out of a folder, or "".
func (m *model) draftSection(r *generator.Repository, dir string) string {
	return generator.Remember(r, folderKey(dir), func() string {
		for _, file := range r.Find(dir+"/_index.", isSection) {
			if r.Table(file).Get("draft") == true {
				return file
			}
		}
		if dir == m.content {
			return ""
		}
		return m.draftSection(r, path.Dir(dir))
	})
}

func (m *model) Inheritance(r *generator.Repository, file string) (string, bool) {
	if !isSection(file) || !generator.Within(m.content, file) {
		return "", false
	}
	if r.Table(file).Get("draft") == true {
		return "draft", true
	}
	return "", true
}

func (m *model) Hides(r *generator.Repository, file string) string {
	if p, isContent := m.place(file); isContent && p.name == "index" && len(r.Find(path.Dir(file)+"/_index.", isSection)) > 0 {
		return "Zola refuses to build a section that has an index.md beside its _index.md"
	}
	return ""
}
