package hugo

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

func (m *model) parser() generator.Table { return m.settings.Table("markup", "goldmark", "parser") }

func (m *model) Dialect(file string) markup.Dialect {
	d := markup.Dialect{Syntax: markup.DialectOf(file).Syntax, Templates: markup.Shortcodes}
	if d.Syntax == markup.HTML {
		return d
	}
	d.Attributes = m.parser().Table("attribute").Get("title") != false
	d.DefinitionLists = m.settings.Table("markup", "goldmark", "extensions").Get("definitionList") != false
	d.TermAnchors = isTrue(m.parser().Get("autoDefinitionTermID"))
	return d
}

var typographer = strings.NewReplacer("---", "—", "--", "–", "<<", "«", ">>", "»")

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	style := cmp.Or(m.parser().Text("autoIDType"), m.parser().Text("autoHeadingIDType"))
	extensions := m.settings.Table("markup", "goldmark", "extensions")
	isTypeset := extensions.Get("typographer") != false && !isTrue(extensions.Table("typographer").Get("disable"))
	taken := generator.IDs{}
	anchors := make([]string, len(headings))
	for i, h := range headings {
		switch {
		case h.ID != "":
			anchors[i] = h.ID
			taken.Unique(h.ID)
		case h.Level == 0:
			anchors[i] = taken.Unique(cmp.Or(anchorOf(h.Text, style), "term"))
		case m.parser().Get("autoHeadingID") != false:
			if isTypeset {
				h.Text = generator.Typeset(h, typographer)
			}
			anchors[i] = taken.Unique(cmp.Or(anchorOf(h.Text, style), "heading"))
		}
	}
	return anchors
}

func anchorOf(text, style string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	switch style {
	case "blackfriday":
		return generator.Hyphenate(text)
	case "github-ascii":
		text = generator.Keep(generator.WithoutAccents(text), func(r rune) bool { return r <= unicode.MaxASCII })
	}
	return strings.ReplaceAll(generator.Keep(text, func(r rune) bool {
		return r == ' ' || r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
	}), " ", "-")
}
