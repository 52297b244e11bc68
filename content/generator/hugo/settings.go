package hugo

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema/value"
)

type model struct {
	generator.Defaults
	root     string
	settings generator.Table
	// mounts has those of all content before those of a section, and is never empty.
	mounts          []mount
	defaultLanguage string
	// languages are by their keys in lower case.
	languages  map[string]*language
	taxonomies []string
	ignored    []*regexp.Regexp
	// mayBeMounted is set if a module could be what makes content/en the default language's folder.
	mayBeMounted bool
	hooksLinks   bool
}

// language holds the settings in force for one language.
type language struct {
	generator.Table
	// prefix starts its URLs, as in /fr.
	prefix     string
	isDisabled bool
	// keepsCase and dropsAccents say how its URLs are spelt.
	keepsCase, dropsAccents bool

	zone       *time.Location
	permalinks []permalink
	cascade    []cascade
	// date, publishDate and expiryDate are the front matter keys that give those, in order.
	date, publishDate, expiryDate []string
}

// mount is a folder that Hugo reads as content, or as one section of it.
type mount struct{ source, section, language string }

var settingsExtensions = []string{".toml", ".yaml", ".yml", ".json"}

func settingsNames(stems ...string) []string {
	return generator.WithExtensions(stems, settingsExtensions...)
}

func open(r *generator.Repository, root string) generator.Model {
	c := readSettings(r, root)
	m := &model{root: root, settings: c, taxonomies: []string{"tags", "categories"}, languages: map[string]*language{}}
	m.defaultLanguage = strings.ToLower(cmp.Or(c.Text("defaultContentLanguage"), "en"))
	for _, name := range append(c.Names("languages"), m.defaultLanguage) {
		m.languages[strings.ToLower(name)] = m.readLanguage(strings.ToLower(name))
	}
	if c.Get("taxonomies") != nil {
		m.taxonomies = nil
	}
	for _, singular := range c.Names("taxonomies") {
		m.taxonomies = append(m.taxonomies, c.Table("taxonomies").Text(singular))
	}
	for _, pattern := range c.Names("ignoreFiles") {
		if compiled, err := regexp.Compile(pattern); err == nil {
			m.ignored = append(m.ignored, compiled)
		}
	}
	m.mounts, m.hooksLinks = m.readMounts(r), m.usesEmbeddedLinkHook() || m.mayHaveLinkHook(r)
	hasModules := c.Table("module").Get("imports") != nil
	m.mayBeMounted = hasModules && len(m.mounts) == 1 && r.HasFolder(path.Join(m.mounts[0].source, m.defaultLanguage))
	return m
}

// readSettings joins the files that the settings of a production build can be spread over.
func readSettings(r *generator.Repository, root string) generator.Table {
	all := r.Settings(r.First(root, settingsNames("hugo", "config")...))
	for _, environment := range []string{"_default", "production"} {
		isSettings := func(file string) bool { return slices.Contains(settingsExtensions, path.Ext(file)) }
		for _, file := range r.Find(path.Join(root, "config", environment)+"/", isSettings) {
			all = nested(generator.Stem(path.Base(file)), r.Table(file)).Over(all)
		}
	}
	return all
}

// nested puts the settings of a file such as params.toml or menus.fr.toml under the keys that its name gives.
func nested(name string, part generator.Table) generator.Table {
	if name == "hugo" || name == "config" {
		return part
	}
	key, language, _ := strings.Cut(name, ".")
	keys := []string{key}
	if language != "" {
		keys = []string{"languages", language, key}
	}
	if len(part) == 1 && part.Get(key) != nil { // the file repeats its own name
		keys = keys[:len(keys)-1]
	}
	for _, key := range slices.Backward(keys) {
		part = generator.Table{{Key: key, Value: value.Object(part)}}
	}
	return part
}

func (m *model) readLanguage(name string) *language {
	own := m.settings.Table("languages", name)
	c := own.Over(m.settings)
	l := &language{Table: c, zone: generator.Zone(c.Text("timeZone"))}
	l.permalinks, l.cascade = readPermalinks(c), readCascade(c, "")
	l.keepsCase, l.dropsAccents = isTrue(c.Get("disablePathToLower")), isTrue(c.Get("removePathAccents"))
	disables := func(other string) bool { return strings.EqualFold(other, name) }
	l.isDisabled = isTrue(own.Get("disabled")) || slices.ContainsFunc(c.Names("disableLanguages"), disables)
	hasOwnHost := own.Get("baseURL") != nil
	if !hasOwnHost && (name != m.defaultLanguage || isTrue(c.Get("defaultContentLanguageInSubdir"))) {
		l.prefix = "/" + name
	}
	l.date = dateKeys(c, "date", "date", "publishdate", "lastmod")
	l.publishDate = dateKeys(c, "publishDate", "publishdate", "date")
	l.expiryDate = dateKeys(c, "expiryDate", "expirydate")
	return l
}

var dateAliases = map[string][]string{
	"lastmod": {"modified"}, "publishdate": {"pubdate", "published"}, "expirydate": {"unpublishdate"},
}

func dateKeys(c generator.Table, date string, usual ...string) (keys []string) {
	listed := c.Table("frontmatter").Names(date)
	if listed == nil {
		listed = usual
	}
	if at := slices.Index(listed, ":default"); at >= 0 {
		listed = slices.Concat(listed[:at], usual, listed[at+1:])
	}
	for _, key := range listed {
		key = strings.ToLower(key)
		keys = append(append(keys, key), dateAliases[key]...)
	}
	return keys
}

func (m *model) readMounts(r *generator.Repository) []mount {
	var whole, sections []mount
	for _, table := range m.settings.Table("module").Tables("mounts") {
		target := path.Clean(table.Text("target"))
		found := mount{source: path.Join(m.root, table.Text("source"))}
		if !generator.Within("content", target) || !r.HasFolder(found.source) {
			continue
		}
		if names := append(table.Names("lang"), table.Table("sites", "matrix").Names("languages")...); len(names) == 1 {
			found.language = strings.ToLower(names[0])
		}
		found.section = generator.Relative("content", target)
		if found.section == "" {
			whole = append(whole, found)
		} else {
			sections = append(sections, found)
		}
	}
	if len(whole) == 0 {
		whole = m.contentDirs()
	}
	return append(whole, sections...)
}

func (m *model) contentDirs() []mount {
	main := mount{source: m.folder("contentDir", "content")}
	if path.Base(main.source) == m.defaultLanguage {
		main.language = m.defaultLanguage
	}
	var own []mount
	names := m.settings.Names("languages")
	for _, name := range names {
		if dir := m.settings.Table("languages", name).Text("contentDir"); dir != "" {
			own = append(own, mount{source: path.Join(m.root, dir), language: strings.ToLower(name)})
		}
	}
	switch {
	case len(own) > 0 && len(own) == len(names):
		return own
	case slices.ContainsFunc(own, func(other mount) bool { return other.language == m.defaultLanguage }):
		return append(own, main)
	}
	return append([]mount{main}, own...)
}

// boolean reads a value as Hugo does: yes and no are only words to it, but "true" and 1 are true.
func boolean(v any) (truth, isBoolean bool) {
	switch v := v.(type) {
	case bool:
		return v, true
	case value.Number:
		return v != "0", true
	case string:
		truth, err := strconv.ParseBool(v)
		return truth, err == nil
	}
	return false, false
}

func isTrue(v any) bool {
	truth, _ := boolean(v)
	return truth
}
