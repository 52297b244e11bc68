package jekyll

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
)

func (m *model) usesKramdown() bool {
	return strings.EqualFold(cmp.Or(m.settings.Text("markdown"), "kramdown"), "kramdown")
}

func (m *model) Dialect(file string) markup.Dialect {
	switch {
	case markup.DialectOf(file).Syntax == markup.HTML:
		return markup.Dialect{Syntax: markup.HTML, Templates: markup.Liquid}
	case m.usesKramdown():
		return markup.Dialect{Syntax: markup.Kramdown, Templates: markup.Liquid, Attributes: true, DefinitionLists: true}
	}
	return markup.Dialect{Templates: markup.Liquid}
}

var typographer = strings.NewReplacer("---", "—", "--", "–")

func (m *model) Anchors(_ generator.Page, headings []markup.Heading) []string {
	options := m.settings.Table("kramdown")
	if !m.usesKramdown() || cmp.Or(options.Text("input"), "GFM") != "GFM" {
		return nil
	}
	isOn, isSet := generator.Truth(options.Get("auto_ids"))
	seen := map[string]int{}
	return generator.EachAnchor(headings, func(h markup.Heading) string {
		if isSet && !isOn {
			return ""
		}
		id := generator.Keep(strings.ToLower(generator.Typeset(h, typographer)), func(r rune) bool {
			return strings.ContainsRune("- \t", r) || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
		})
		id = strings.NewReplacer(" ", "-", "\t", "-").Replace(id)
		seen[id]++
		if repeats := seen[id] - 1; repeats > 0 {
			id += "-" + strconv.Itoa(repeats)
		}
		return options.Text("auto_id_prefix") + id
	})
}
