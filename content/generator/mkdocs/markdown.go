package mkdocs

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

func (m *model) Dialect(string) markup.Dialect {
	d := markup.Dialect{
		Syntax:      markup.PythonMarkdown,
		Attributes:  m.hasExtension("attr_list") || m.hasExtension("extra") || m.hasExtension("pymdownx.extra"),
		Admonitions: m.hasExtension("admonition") || m.hasExtension("pymdownx.details") || m.hasExtension("pymdownx.tabbed"),
		WikiLinks:   m.hasExtension("wikilinks") || m.hasPlugin("roamlinks") || m.hasPlugin("ezlinks"),
		Snippets:    m.hasExtension("pymdownx.snippets"),
	}
	d.DefinitionLists = m.hasExtension("def_list") || m.hasExtension("extra") || m.hasExtension("pymdownx.extra")
	if m.hasPlugin("macros") {
		d.Templates = markup.Liquid
	}
	return d
}

// slugger makes a slug of a title.
type slugger func(text string) string

// The functions that make slugs.
const (
	usualSlugger   = "markdown.extensions.toc.slugify"
	pymdownSlugger = "pymdownx.slugs.slugify"
)

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

// sluggerOf returns a Python function with its arguments, or nil if it is not known.
func sluggerOf(function string, arguments generator.Table, separator string) slugger {
	switch function {
	case usualSlugger, usualSlugger + "_unicode":
		breaks := regexp.MustCompile(`(?:` + regexp.QuoteMeta(separator) + `|[\s\p{Z}])+`)
		return func(text string) string {
			if function == usualSlugger {
				text = generator.Keep(norm.NFKD.String(text), func(r rune) bool { return r <= unicode.MaxASCII })
			}
			text = generator.Keep(text, func(r rune) bool { return isWord(r) || unicode.IsSpace(r) || r == '-' })
			return breaks.ReplaceAllLiteralString(strings.ToLower(strings.TrimSpace(text)), separator)
		}
	case "pymdownx.slugs.uslugify":
		return sluggerOf(pymdownSlugger, generator.Table{{Key: "case", Value: "lower"}}, separator)
	case pymdownSlugger:
		form := cmp.Or(arguments.Text("normalize"), "NFC")
		if arguments.Get("percent_encode") == true || form != "NFC" || arguments.Text("case") == "fold" {
			return nil
		}
		return func(text string) string { return pymdownSlug(text, arguments.Text("case"), separator) }
	}
	return nil
}

var tag = regexp.MustCompile(`</?[^>]*>`)

func pymdownSlug(text, casing, separator string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case !isWord(r) && r != '-' && r != ' ':
			return -1
		case casing == "lower" || casing == "lower-ascii" && r <= unicode.MaxASCII:
			return unicode.ToLower(r)
		}
		return r
	}, strings.TrimSpace(tag.ReplaceAllString(norm.NFC.String(text), "")))
	return strings.ReplaceAll(text, " ", separator)
}

var (
	numbered = regexp.MustCompile(`^(.*)_(\d+)$`)
	emoji    = regexp.MustCompile(`:[a-z][-+\w]*:`)
)

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	if m.anchor == nil {
		return nil
	}
	taken := map[string]bool{"": true}
	for _, h := range headings {
		taken[h.ID] = true
	}
	// next is where the search for a free number goes on, for each id that has been repeated.
	next := map[string]string{}
	return generator.EachAnchor(headings, func(h markup.Heading) string {
		if m.hasExtension("pymdownx.emoji") { // which become images
			h.Text = emoji.ReplaceAllString(h.Text, "")
		}
		first := m.anchor(strings.Join(strings.Fields(h.Text), " "))
		id := cmp.Or(next[first], first)
		for taken[id] {
			id = successor(id)
		}
		taken[id], next[first] = true, id
		return id
	})
}

func successor(id string) string {
	if match := numbered.FindStringSubmatch(id); match != nil {
		if n, err := strconv.Atoi(match[2]); err == nil {
			return match[1] + "_" + strconv.Itoa(n+1)
		}
	}
	return id + "_1"
}
