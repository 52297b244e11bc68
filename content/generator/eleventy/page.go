package eleventy

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/script"
)

func (m *model) reads(file string) bool {
	return generator.Within(m.input, file) && slices.Contains([]string{".md", ".html", ".njk", ".liquid"}, path.Ext(file))
}

// dataOf returns a page's front matter over the data of its own file, of its folders and of the site.
func (m *model) dataOf(p generator.Page) generator.Table {
	data := generator.Table(p.Fields)
	add := func(more generator.Table) {
		if more != nil {
			data = data.Over(more)
		}
	}
	add(m.local[generator.Stem(p.Path)])
	for dir := path.Dir(p.Path); dir != "." && generator.Within(m.input, dir); dir = path.Dir(dir) {
		add(m.local[dir+"/"+path.Base(dir)])
	}
	add(m.global)
	return data
}

func permalinkOf(data generator.Table) any {
	for _, from := range []generator.Table{data.Table("eleventyComputed"), data} {
		if from.Computed("permalink") != "" {
			return &script.Computed{}
		}
		if permalink := from.Get("permalink"); permalink != nil {
			return permalink
		}
	}
	return nil
}

func (m *model) Address(_ *generator.Repository, p generator.Page) generator.Address {
	if !m.reads(p.Path) {
		return generator.Unknown("Eleventy does not read its files as pages")
	}
	data := m.dataOf(p)
	permalink := permalinkOf(data)
	stem := generator.Stem(generator.Relative(m.input, p.Path))
	_, isOwn := p.Fields.Get("permalink")
	switch {
	case permalink == false:
		return generator.Address{}
	case m.computed != "":
		return generator.Unknown("%s in Eleventy's settings is code, which Galley does not run", m.computed)
	case permalink != nil:
		if address, isKnown := render(generator.TextOf(permalink), stem, data); isKnown {
			return generator.Address{URL: address}
		}
		return generator.Address{Unknown: "a permalink is code or a template, which Galley does not run", Own: isOwn}
	case m.inLayout != "" && data.Get("layout") != nil:
		return generator.Unknown("the layout %s sets a permalink", m.inLayout)
	}
	dir, name := path.Split("/" + stem)
	if name == "index" || name == path.Base(dir) {
		return generator.Address{URL: dir}
	}
	return generator.Address{URL: dir + name + "/"}
}

var (
	variable  = regexp.MustCompile(`\{\{\s*([\w.]+)\s*(\|\s*slugify\s*)?\}\}`)
	afterDate = regexp.MustCompile(`^.*?\d{4}-\d\d-\d\d-`)
)

// render fills in the variables of a permalink that need no template engine.
func render(permalink, stem string, data generator.Table) (address string, isKnown bool) {
	dir, name := path.Split("/" + stem)
	name = afterDate.ReplaceAllString(name, "")
	page := map[string]string{"page.filePathStem": dir + name, "page.fileSlug": name}
	if name == "index" {
		page["page.fileSlug"] = afterDate.ReplaceAllString(strings.Trim(path.Base(dir), "/"), "")
	}
	isKnown = permalink != ""
	address = variable.ReplaceAllStringFunc(permalink, func(tag string) string {
		match := variable.FindStringSubmatch(tag)
		text, isOfPage := page[match[1]]
		text = cmp.Or(text, data.Text(match[1]))
		// How other characters are escaped or transliterated depends on the engine and its filters.
		isKnown = isKnown && (isOfPage || text != "") && !strings.ContainsAny(text, `&<>'"`)
		if match[2] != "" {
			isKnown = isKnown && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
			return generator.Hyphenate(strings.ToLower(text))
		}
		return text
	})
	if strings.HasSuffix(address, "/") {
		address += "index.html"
	}
	address = path.Clean("/" + address)
	if path.Base(address) == "index.html" {
		address = strings.TrimSuffix(address, "index.html")
	}
	return address, isKnown && !strings.Contains(address, "{")
}

// Standing honours a draft key only if the site's own code reads it, since Eleventy has none.
func (m *model) Standing(r *generator.Repository, p generator.Page) (s generator.Standing) {
	if !m.reads(p.Path) {
		return m.Defaults.Standing(r, p)
	}
	data := m.dataOf(p)
	key := generator.Switch{Name: "draft", ForDraft: true}
	if c := p.Collection; c != nil && c.DraftKey != "" {
		key = generator.Switch{Name: string(c.DraftKey), ForDraft: c.DraftKey.Value(true)}
	}
	// A plugin may read the key too, but only adoption tells that the site uses it.
	isRead := strings.Contains(m.code, key.Name) || strings.Contains(m.dataCode, key.Name) ||
		p.Collection != nil && p.Collection.DraftKey != "" && strings.Contains(m.code, "addPlugin")
	if isRead {
		s.Draft, s.Switch = data.Get(key.Name) == key.ForDraft, key
	}
	if _, isOwn := p.Fields.Get(key.Name); s.Draft && !isOwn {
		s.DraftBy = "a data file of its folder"
	}
	if permalinkOf(data) == false {
		s.Never = "its permalink is false"
	} else {
		s.Never = m.Hides(r, p.Path)
	}
	return s
}

func (m *model) Hides(_ *generator.Repository, file string) string {
	for _, glob := range slices.Concat(m.ignored, []string{m.includes, m.layouts, m.data, m.output}) {
		if glob != m.input && generator.MatchesAny([]string{glob, glob + "/**"}, file) {
			return "Eleventy passes over " + glob
		}
	}
	return ""
}
