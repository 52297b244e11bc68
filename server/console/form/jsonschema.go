package form

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// maxLine is the greatest maxLength of a string that is taken for one line.
const maxLine = 255

// Properties returns controls for the members of an object that a JSON Schema describes.
// If the object is nil, it is yet to be made, and they start at the schema's defaults.
func Properties(rules value.Object, object any) (controls []*Control) {
	data, _ := object.(value.Object)
	properties, required := rules.Object("properties"), rules.List("required")
	for _, p := range properties {
		own, _ := p.Value.(value.Object)
		v := data.At(p.Key)
		if object == nil {
			v = own.At("default")
		}
		label, isRequired := cmp.Or(own.String("title"), schema.Humanize(p.Key)), slices.Contains(required, any(p.Key))
		controls = append(controls, property(p.Key, label, own, v, isRequired))
	}
	for _, m := range data {
		if !properties.Has(m.Key) {
			controls = append(controls, inferred(m.Key, m.Value))
		}
	}
	return controls
}

func property(key, label string, rules value.Object, v any, isRequired bool) *Control {
	c := New(kindOf(rules, isRequired), key, label, v)
	switch c.Kind {
	case Choice:
		c.Among(Options((&Control{Value: rules.At("enum")}).chosen()...))
	case Object:
		c.Children = Properties(rules, v)
	case List:
		items := rules.Object("items")
		row := func(item any) *Control { return itemOf(items, item) }
		c = Rows(key, label, v, row, row(items.At("default")))
	}
	c.Required, c.Short = isRequired, true
	c.Optional = !isRequired && (c.Kind == Object || c.Kind == List)
	c.Hint = strings.TrimSpace(rules.String("description") + " " + bounds(rules))
	if usual := rules.At("default"); usual != nil {
		c.Placeholder = AsText(usual)
	}
	return c
}

// itemOf returns a list's row, which always has a value: an empty text is one.
func itemOf(rules value.Object, v any) *Control {
	c := property("", "Item", rules, v, true)
	if c.Kind == Line || c.Kind == Text {
		c.Required, c.Empty = false, ""
	}
	return c
}

func kindOf(rules value.Object, isRequired bool) Kind {
	switch name := typeOf(rules); {
	case name == "string" && rules.At("enum") != nil:
		return Choice
	case name == "string" && isOneLine(rules):
		return Line
	case name == "string":
		return Text
	case name == "number", name == "integer":
		return Number
	case name == "boolean" && isRequired:
		return Boolean
	case name == "boolean":
		return Flag
	case name == "object" && rules.At("properties") != nil:
		return Object
	case name == "array":
		return List
	}
	return Raw
}

// typeOf returns the one type that a value may have beside null, or "".
func typeOf(rules value.Object) string {
	names := slices.DeleteFunc((&Control{Value: rules.At("type")}).chosen(), func(name string) bool { return name == "null" })
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

func isOneLine(rules value.Object) bool {
	most, isBounded := rules.At("maxLength").(value.Number)
	return isBounded && most.Float() <= maxLine || rules.At("format") != nil || rules.At("pattern") != nil
}

var formats = map[string]string{
	"email": "An e-mail address.", "uri": "An address, such as https://example.org/.",
	"date": "A day, such as 2026-03-02.", "date-time": "A moment, such as 2026-03-02T09:30:00Z.",
}

// bounds says in words what a value must keep to.
func bounds(rules value.Object) string {
	said := []string{formats[rules.String("format")]}
	for _, bound := range [...]struct{ keyword, text string }{
		{"minLength", "At least %s characters."}, {"maxLength", "At most %s characters."},
		{"minimum", "At least %s."}, {"exclusiveMinimum", "More than %s."},
		{"maximum", "At most %s."}, {"exclusiveMaximum", "Less than %s."},
		{"minItems", "At least %s."}, {"maxItems", "At most %s."},
	} {
		if n, isSet := rules.At(bound.keyword).(value.Number); isSet {
			said = append(said, fmt.Sprintf(bound.text, n))
		}
	}
	return strings.TrimSpace(strings.Join(said, " "))
}
