package address

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// addressing is an address in the making.
type addressing struct {
	pattern string
	schema.URLParts
	fields value.Object
	bundle bool
	// section is the name of the collection's folder.
	section string
}

// generators apply the keys that pin a page, and each one's way of spelling a file's name.
var generators = map[string]func(*addressing) string{
	"hugo": hugo, "zola": zola, "jekyll": jekyll, "eleventy": eleventy, "astro": astro, "docusaurus": docusaurus,
}

func (a *addressing) expand() string { return schema.ExpandURL(a.pattern, a.URLParts) }

func (a *addressing) name() string { return path.Base(a.Slug) }

// rename replaces the last name of the slug, unless name is empty.
func (a *addressing) rename(name string) {
	if name != "" {
		a.Slug = path.Join(path.Dir(a.Slug), name)
	}
}

// dropIndex gives a page with one of these names the address of its folder.
func (a *addressing) dropIndex(names ...string) (dropped bool) {
	if a.bundle || !slices.Contains(names, a.name()) {
		return false
	}
	folder, _ := path.Split(a.Slug)
	a.Slug, a.pattern = strings.TrimSuffix(folder, "/"), strings.Replace(a.pattern, "}.html", "}/", 1)
	return true
}

// rooted starts an address with one slash, and ends that of a folder with one.
func rooted(address string) string {
	address = path.Clean("/" + address)
	if path.Ext(address) == "" {
		return strings.TrimSuffix(address, "/") + "/"
	}
	return address
}

// keeping turns spaces into hyphens, and drops all else but letters, digits and the given marks.
func keeping(marks, text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(marks, r):
			return r
		}
		return -1
	}, text)
}

// localeRoot returns the start of the pattern if that names the locale, and "" otherwise.
func (a *addressing) localeRoot() string {
	if !strings.HasPrefix(a.pattern, "/{locale") {
		return ""
	}
	return a.pattern[:strings.IndexByte(a.pattern, '}')+1]
}

func hugo(a *addressing) string {
	if pinned := a.fields.String("url"); pinned != "" {
		if pinned[0] != '/' {
			pinned = schema.ExpandURL(a.localeRoot(), a.URLParts) + "/" + pinned
		}
		return rooted(pinned)
	}
	if a.dropIndex("_index", "index") {
		if a.pattern != "" && !strings.Contains(a.pattern, "{slug}") { // a permalink is for pages, not for their section
			a.pattern = a.localeRoot() + "/" + a.section + "/{slug}/"
		}
	} else if slug := a.fields.String("slug"); a.TitleSlug == "" && slug != "" {
		a.pattern = strings.Replace(a.pattern, "{datedSlug}", "{slug}", 1)
		a.rename(slug)
	} else {
		a.TitleSlug = cmp.Or(slug, strings.ReplaceAll(a.fields.String("title"), "/", "-"), a.name())
	}
	return strings.ToLower(keeping("/._-#+~@", a.expand()))
}

var leadingDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T[\d:.+Z-]+?)?\s?[-_]`)

func zola(a *addressing) string {
	if pinned := a.fields.String("path"); pinned != "" {
		return rooted(pinned)
	}
	if !a.dropIndex("_index") {
		name := cmp.Or(a.fields.String("slug"), leadingDate.ReplaceAllString(a.name(), ""))
		a.rename(schema.SlugifyASCII(strings.ReplaceAll(name, ".", " ")))
	}
	return a.expand()
}

func jekyll(a *addressing) string {
	var categories []string
	for _, key := range [...]string{"category", "categories"} {
		v, _ := a.fields.Get(key)
		list, _ := v.([]any)
		for _, item := range list {
			name, _ := item.(string)
			categories = append(categories, name)
		}
		if key == "category" {
			categories = append(categories, a.fields.String(key))
		} else {
			categories = append(categories, strings.Fields(a.fields.String(key))...)
		}
	}
	a.Categories = strings.ToLower(path.Join(categories...))
	if a.bundle && strings.Contains(a.pattern, "{slug}") {
		a.pattern = strings.Replace(a.pattern, "}.html", "}/", 1)
	}
	if pinned := a.fields.String("permalink"); strings.Contains(pinned, ":") {
		a.pattern = FromJekyll(pinned)
	} else if pinned != "" {
		return "/" + strings.TrimPrefix(pinned, "/")
	}
	if strings.Contains(a.pattern, "{name}") {
		a.rename(keeping("._~-", cmp.Or(a.fields.String("slug"), a.name())))
	} else {
		a.dropIndex("index")
	}
	return a.expand()
}

func eleventy(a *addressing) string {
	if v, _ := a.fields.Get("permalink"); v != nil {
		pinned, _ := v.(string)
		if strings.Contains(pinned, "{") || pinned == "" { // a template, or false
			return ""
		}
		return strings.TrimSuffix("/"+strings.TrimPrefix(pinned, "/"), "index.html")
	}
	a.dropIndex("index", path.Base(path.Dir(a.section+"/"+a.Slug)))
	return a.expand()
}

func astro(a *addressing) string {
	a.dropIndex("index")
	a.Slug = cmp.Or(strings.Trim(a.fields.String("slug"), "/"), strings.ToLower(keeping("/_-", a.Slug)))
	return a.expand()
}

var numberPrefix = regexp.MustCompile(`(^|/)\d+\s*[-_.]+\s*([^\d/])`)

func docusaurus(a *addressing) string {
	slug := a.fields.String("slug")
	isPost := strings.Contains(a.pattern, "{year}")
	if slug != "" && (slug[0] == '/' || isPost) {
		a.pattern, a.Slug = strings.Replace(a.pattern, "/{year}/{month}/{day}", "", 1), strings.Trim(slug, "/")
		return a.expand()
	}
	if !isPost {
		a.Slug = numberPrefix.ReplaceAllString(a.Slug, "$1$2")
	}
	if a.bundle && slug != "" {
		a.Slug = path.Join(a.Slug, slug)
	} else if slug != "" || !a.dropIndex("index", "README", path.Base(path.Dir(a.Slug))) && !a.bundle {
		a.rename(cmp.Or(slug, a.fields.String("id")))
	}
	return a.expand()
}
