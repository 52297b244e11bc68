package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema/value"
)

// Shown is the text in the control's box.
func (c *Control) Shown() (string, error) {
	if c.Kind == Raw && c.Value != nil {
		text, err := JSON(c.Value)
		if err != nil {
			return "", err
		}
		indented := jsontext.Value(text)
		err = indented.Indent(jsontext.WithIndent("  "))
		return string(indented), err
	}
	switch v := c.Value.(type) {
	case bool:
		return strconv.FormatBool(v), nil
	case value.Number:
		return string(v), nil
	case value.Object:
		return cmp.Or(v.String("src"), v.String("id")), nil
	}
	return strings.Join(c.chosen(), ", "), nil
}

// Alt is the description of a Media control's file.
func (c *Control) Alt() string {
	object, _ := c.Value.(value.Object)
	return object.String("alt")
}

// DateParts are a Date's day, time and zone. A day alone counts as UTC.
func (c *Control) DateParts() []string {
	text, _ := c.Value.(string)
	if parts := date.FindStringSubmatch(text); parts != nil && parts[2] != "" {
		return parts[1:]
	}
	return []string{text, "", "Z"}
}

// Has reports whether an option is chosen.
func (c *Control) Has(option Option) bool { return slices.Contains(c.chosen(), option.Value) }

func (c *Control) chosen() (texts []string) {
	for _, item := range value.AsList(c.Value) {
		if text, _ := item.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// IsSet reports whether the control has a value, which may be false or "".
func (c *Control) IsSet() bool { return c.Value != nil }

// HasEmpty reports whether emptying the control leaves a value.
func (c *Control) HasEmpty() bool { return c.Empty != nil }

// Checked reports whether a Boolean is true.
func (c *Control) Checked() bool { return c.Value == true }

// AsText is a value as a person reads it: a string as it is, and anything else as JSON.
func AsText(v any) string {
	if text, isText := v.(string); isText || v == nil {
		return text
	}
	text, _ := New(Raw, "", "", v).Shown() // a value that was decoded also encodes
	return text
}
