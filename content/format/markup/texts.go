package markup

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// MapTexts gives change each text of a document, and splices in what it
// returns. key is the top-level key that holds the text, at any depth, or "" for the body.
func MapTexts(doc *codec.Document, change func(key, text string) string) (*codec.Document, error) {
	var edit codec.Edit
	for _, m := range doc.Fields {
		if next, changed := mapValue(m.Value, func(text string) string { return change(m.Key, text) }); changed {
			edit.Set = append(edit.Set, value.Member{Key: m.Key, Value: next})
		}
	}
	if doc.HasBody() {
		edit.Body = new(change("", doc.Body()))
	}
	return doc.Apply(edit)
}

// EachText is MapTexts for reading.
func EachText(doc *codec.Document, visit func(key, text string)) {
	for _, m := range doc.Fields {
		mapValue(m.Value, func(text string) string {
			visit(m.Key, text)
			return text
		})
	}
	if doc.HasBody() {
		visit("", doc.Body())
	}
}

func mapValue(v any, change func(string) string) (next any, changed bool) {
	switch held := v.(type) {
	case string:
		if text := change(held); text != held {
			return text, true
		}
	case []any:
		for i, item := range held {
			if item, differs := mapValue(item, change); differs {
				if !changed {
					held = slices.Clone(held)
				}
				held[i], v, changed = item, held, true
			}
		}
	case value.Object:
		for i, m := range held {
			if strings.HasPrefix(m.Key, "_") { // the type and key of a block
				continue
			}
			if item, differs := mapValue(m.Value, change); differs {
				if !changed {
					held = slices.Clone(held)
				}
				held[i].Value, v, changed = item, held, true
			}
		}
	}
	return v, changed
}
