package docusaurus

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
)

// page is a file that a content plugin reads.
type page struct {
	*source
	// relative is its path in the plugin's folder, and locale is "" unless it is a translation.
	relative, locale string
	fields           generator.Table
}

// place returns nil for a file that no plugin reads.
func (m *model) place(from generator.Page) (found *page) {
	if extension := path.Ext(from.Path); extension != ".md" && extension != ".mdx" {
		return nil
	}
	file, locale := from.Path, ""
	if generator.Within(m.translations, file) {
		locale, file, _ = strings.Cut(generator.Relative(m.translations, file), "/")
	}
	for _, s := range m.sources {
		dir := s.dir
		if locale != "" {
			dir = s.translated
		}
		if generator.Within(dir, file) && (found == nil || len(s.dir) > len(found.dir)) {
			found = &page{s, generator.Relative(dir, file), m.localeOf(locale), generator.Table(from.Fields)}
		}
	}
	return found
}

// localeOf returns the locale that has a folder of translations.
func (m *model) localeOf(folder string) string {
	for _, locale := range m.settings.Table("i18n", "localeConfigs") {
		if folder != "" && generator.TableOf(locale.Value).Text("path") == folder {
			return locale.Key
		}
	}
	return folder
}

func (m *model) Address(_ *generator.Repository, from generator.Page) generator.Address {
	p := m.place(from)
	switch {
	case p == nil:
		return generator.Unknown("none of the content plugins in Docusaurus's settings reads its files")
	case p.computed != "":
		return generator.Unknown("%s in Docusaurus's settings is code, which Galley does not run", p.computed)
	}
	slug, prefix := p.slug(), ""
	if p.locale != m.defaultLocale {
		prefix = cmp.Or(m.settings.Table("i18n", "localeConfigs", p.locale).Text("baseUrl"), p.locale)
	}
	address := path.Join("/", prefix, p.route, slug)
	trailingSlash := m.settings.Get("trailingSlash")
	if address != "/" && (trailingSlash == true || trailingSlash == nil && strings.HasSuffix(slug, "/")) {
		address += "/"
	}
	return generator.Address{URL: address}
}

var (
	datedPost = regexp.MustCompile(`^(.*)(\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(.*?)(?:/index)?.mdx?$`)
	pageIndex = regexp.MustCompile(`(?i)(^|/)index$`)
)

func (p *page) slug() string {
	own, stem := p.fields.Text("slug"), generator.Stem(p.relative)
	switch {
	case own != "" && (p.kind != docs || own[0] == '/'):
		return own
	case p.kind == pages:
		return "/" + pageIndex.ReplaceAllString(stem, "$1")
	case p.kind == blog:
		if match := datedPost.FindStringSubmatch(p.relative); match != nil {
			return strings.ReplaceAll(match[2], "-", "/") + "/" + match[1] + match[3]
		}
		return strings.TrimSuffix(stem, "/index")
	}
	dir, id := path.Split("/" + p.documentID())
	name := strings.ToLower(path.Base(stem))
	if own == "" && (name == "index" || name == "readme" || name == strings.ToLower(path.Base(path.Dir(stem)))) {
		return dir
	}
	return dir + cmp.Or(own, id)
}

var (
	numberPrefix = regexp.MustCompile(`^\d+\s*[-_.]+\s*([^-_.\s].*)$`)
	// versionOrDate starts a name whose numbers are no prefix.
	versionOrDate = regexp.MustCompile(`^\d+[-_.]\d`)
)

func (p *page) documentID() string {
	names := strings.Split(generator.Stem(p.relative), "/")
	if p.fields.Get("parse_number_prefixes") != false && p.options.Get("numberPrefixParser") != false {
		for i, name := range names {
			if !versionOrDate.MatchString(name) {
				names[i] = numberPrefix.ReplaceAllString(name, "$1")
			}
		}
	}
	names[len(names)-1] = cmp.Or(p.fields.Text("id"), names[len(names)-1])
	return strings.Join(names, "/")
}

func (m *model) Names(_ *generator.Repository, from generator.Page) generator.Names {
	if p := m.place(from); p != nil && p.kind == docs {
		return generator.Names{DocumentID: p.documentID()}
	}
	return generator.Names{}
}

func (m *model) Standing(r *generator.Repository, from generator.Page) generator.Standing {
	p := m.place(from)
	if p == nil {
		s := m.Defaults.Standing(r, from)
		if generator.Within(path.Join(m.root, "versioned_docs"), from.Path) {
			s.Never = "its version is not in versions.json"
		}
		return s
	}
	draft := p.fields.Get("draft")
	s := generator.Standing{Switch: generator.Switch{Name: "draft", ForDraft: true}}
	s.Draft = draft == true || strings.EqualFold(generator.TextOf(draft), "true")
	i18n := m.settings.Table("i18n")
	isListed := p.locale == m.defaultLocale || slices.Contains(i18n.Names("locales"), p.locale)
	isComputed := m.settings.Computed("i18n") != "" || i18n.Computed("locales") != ""
	switch {
	case p.isLeftOut:
		s.Never = "Docusaurus's settings leave out its version"
	case p.isExcluded():
		s.Never = "the plugin's include and exclude options leave out its file"
	case p.locale != "" && !isListed && !isComputed:
		s.Never = "its locale is not in i18n.locales"
	case p.locale != "" && !r.Has(path.Join(p.dir, p.relative)):
		s.Never = "it translates a file that is not there"
	case routeGroup.MatchString(p.slug()):
		s.Never = "Docusaurus's router takes the parentheses in its URL for a pattern, and finds no page there"
	}
	return s
}

var routeGroup = regexp.MustCompile(`\([^()]+\)`)

var usualExcludes = []string{"**/_*.{md,mdx}", "**/_*/**"}

func (p *page) isExcluded() bool { return p.whyExcluded() != "" }

func (p *page) whyExcluded() string {
	include, exclude := p.options.Names("include"), p.options.Names("exclude")
	if p.options.Get("exclude") == nil {
		exclude = usualExcludes
	}
	switch {
	case include != nil && !generator.MatchesAny(include, p.relative):
		return "the include option in docusaurus.config takes only " + strings.Join(include, " and ")
	case generator.MatchesAny(exclude, p.relative):
		return "Docusaurus passes over " + strings.Join(exclude, " and ")
	}
	return ""
}

func (m *model) Hides(_ *generator.Repository, file string) string {
	if p := m.place(generator.Page{Path: file}); p != nil {
		return p.whyExcluded()
	}
	return ""
}
