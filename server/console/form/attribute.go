package form

import (
	"cmp"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

// Attribute returns the control for a value of a page's node, or nil for a slot.
func Attribute(key, label, kind string, v any) *Control {
	var c *Control
	switch kind {
	case components.Slot:
		return nil
	case "boolean":
		return New(Boolean, key, label, v)
	case "number":
		return New(Number, key, label, v)
	case components.Link:
		c = Rows(key, label, v, link, link(value.Object{{Key: "isExternal", Value: true}}), link(value.Object{{Key: "isExternal", Value: false}}))
	case components.StorageResource:
		c = Rows(key, label, v, storedFile, storedFile(nil))
	default:
		c = New(cmp.Or(map[string]Kind{"string": Line, components.Markdown: Markdown}[kind], Text), key, label, v)
		c.Empty = ""
	}
	return c
}

func link(item any) *Control {
	if given, _ := item.(value.Object); given.At("isExternal") == true {
		return Group(Object, "", "Link", item, func(data value.Object) []*Control {
			return []*Control{Member(data, Line, "url", "Address").Must()}
		})
	}
	return Group(Object, "", "Page link", item, func(data value.Object) []*Control {
		byName := func(name string) string { return name }
		return []*Control{Member(data, Pick, "pageName", "Page").From(lookup.PageTrees, "", byName).Must()}
	})
}

func storedFile(item any) *Control {
	return Group(Object, "", "File", item, func(data value.Object) []*Control {
		return []*Control{Member(data, Line, "bucket", "Bucket").Must(), Member(data, Line, "name", "Name").Must()}
	}).Must()
}
