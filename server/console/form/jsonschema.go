package form

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Properties returns controls for the members of an object that a JSON Schema describes.
func Properties(rules, data value.Object) (controls []*Control) {
	properties, _ := At(rules, "properties").(value.Object)
	required, _ := At(rules, "required").([]any)
	for _, p := range properties {
		own, _ := p.Value.(value.Object)
		c := property(p.Key, cmp.Or(own.String("title"), schema.Humanize(p.Key)), own, At(data, p.Key))
		c.Required, c.Hint = slices.Contains(required, any(p.Key)), own.String("description")
		if c.Required && c.Kind == Boolean && c.Value == nil {
			c.Value, c.Always = false, true
		}
		controls = append(controls, c)
	}
	for _, m := range data {
		if _, described := properties.Get(m.Key); !described {
			controls = append(controls, inferred(m.Key, m.Value))
		}
	}
	return controls
}

func property(key, label string, rules value.Object, v any) *Control {
	switch kind := rules.String("type"); {
	case kind == "string" && At(rules, "enum") != nil:
		return New(Choice, key, label, v).Among(Options((&Control{Value: At(rules, "enum")}).chosen()...))
	case kind == "string":
		return New(Line, key, label, v)
	case kind == "number", kind == "integer":
		return New(Number, key, label, v)
	case kind == "boolean":
		return New(Boolean, key, label, v)
	case kind == "object" && At(rules, "properties") != nil:
		return Group(Object, key, label, v, func(data value.Object) []*Control { return Properties(rules, data) })
	case kind == "array":
		items, _ := At(rules, "items").(value.Object)
		row := func(item any) *Control { return property("", "Item", items, item) }
		return Rows(key, label, v, row, row(nil))
	}
	return New(Raw, key, label, v)
}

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
	label, key, member := "Page link", "pageName", "Name of the page"
	if given, _ := item.(value.Object); At(given, "isExternal") == true {
		label, key, member = "Link", "url", "Address"
	}
	return Group(Object, "", label, item, func(data value.Object) []*Control { return []*Control{Member(data, Line, key, member).Must()} })
}

func storedFile(item any) *Control {
	return Group(Object, "", "File", item, func(data value.Object) []*Control {
		return []*Control{Member(data, Line, "bucket", "Bucket").Must(), Member(data, Line, "name", "Name").Must()}
	})
}
