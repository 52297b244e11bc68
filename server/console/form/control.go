// Package form turns schemas and values into the controls of a form.
//
// A control carries the JSON that it was made from. The browser sends that back
// for any control that nobody touched, so a form changes only what was typed.
package form

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

// Kind says how a control looks and how the browser reads it.
type Kind string

// The kinds.
const (
	Line     Kind = "line"
	Text     Kind = "text"
	Markdown Kind = "markdown"
	Number   Kind = "number"
	Boolean  Kind = "boolean"
	Date     Kind = "date"    // a date with an optional time, in the zone that it was written in
	Instant  Kind = "instant" // a moment, typed in the browser's zone
	Choice   Kind = "choice"
	Choices  Kind = "choices"
	Words    Kind = "words" // a list of strings, between commas
	Media    Kind = "media"
	Flag     Kind = "flag"  // yes, no, or no value
	Pick     Kind = "pick"  // one thing, found by searching
	Picks    Kind = "picks" // a list of such
	Raw      Kind = "json"
	List     Kind = "list"
	Object   Kind = "object"
	Patch    Kind = "patch" // an object of which only the changed members are sent
)

// Control edits one value.
type Control struct {
	Kind             Kind
	Key, Label, Hint string
	// Value is nil if there is none.
	Value    any
	Required bool
	// Always sends the value in a Patch even if it was not touched.
	Always bool
	// Empty is what an emptied control stands for; nil removes the value.
	Empty   any
	Options []Option
	// Source is what a Pick or Picks searches, and Within the collection or taxonomy. Options label what is chosen.
	Source      lookup.Source
	Within      string
	Placeholder string
	// Warning says what is wrong with a value that may stay all the same.
	Warning string
	// Browses offers the media library for a Line that holds the address of a file.
	Browses bool
	// Short starts a Text at the height of one line.
	Short bool
	// Optional gives an Object or a List a box to tick, without which it has no value.
	Optional bool
	// Nests lets the rows of a List move into and out of each other's lists.
	Nests bool
	// Children are an object's members or a list's rows. Blanks are the rows that can be added.
	Children, Blanks []*Control
	// Folded are further members of an object, which are out of sight until they are asked for.
	Folded []*Control
}

// Option is one thing to choose.
type Option struct{ Value, Label string }

// Options labels each value with itself.
func Options[T ~string](values ...T) (options []Option) {
	for _, v := range values {
		options = append(options, Option{string(v), string(v)})
	}
	return options
}

// New returns a control of the kind, or of a plainer one if that could not show all of v.
func New(kind Kind, key, label string, v any) *Control {
	c := &Control{Kind: kind, Key: key, Label: label, Value: v}
	if kind == Choices || kind == Picks || kind == Words {
		c.Empty = []any{}
	}
	text, isText := v.(string)
	switch {
	case v == nil:
	case !c.holds(v):
		c.Kind, c.Empty = Raw, nil
	case isText && kind != Markdown && kind != Pick && strings.ContainsAny(text, "\r\n"):
		c.Kind = Text
	case kind == Date && !date.MatchString(text):
		c.Kind = Line
	}
	return c
}

func (c *Control) holds(v any) bool {
	switch v := v.(type) {
	case string:
		return !slices.Contains([]Kind{Number, Boolean, Flag, Choices, Picks, Words, List, Object, Patch, Raw}, c.Kind)
	case value.Number:
		return c.Kind == Number
	case bool:
		return c.Kind == Boolean || c.Kind == Flag
	case value.Object:
		return c.Kind == Object || c.Kind == Patch || c.Kind == Media
	case []any:
		return c.Kind == List || slices.Contains([]Kind{Choices, Picks, Words}, c.Kind) && !slices.ContainsFunc(v, func(item any) bool {
			word, _ := item.(string)
			return word == "" || c.Kind == Words && (strings.ContainsAny(word, ",\r\n") || word != strings.TrimSpace(word))
		})
	}
	return false
}

// Group returns an Object or a Patch, whose members are given their values by key.
func Group(kind Kind, key, label string, v any, members func(value.Object) []*Control) *Control {
	c := New(kind, key, label, v)
	if c.Kind == kind {
		object, _ := v.(value.Object)
		c.Children = members(object)
	}
	return c
}

// Rows returns a List.
func Rows(key, label string, v any, row func(item any) *Control, blanks ...*Control) *Control {
	c := New(List, key, label, v)
	items, _ := v.([]any)
	for _, item := range items {
		c.Children = append(c.Children, row(item))
	}
	c.Blanks = blanks
	return c
}

// Member is New for the value that an object has under the key.
func Member(of value.Object, kind Kind, key, label string) *Control {
	return New(kind, key, label, of.At(key))
}

// Must makes the control required.
func (c *Control) Must() *Control {
	c.Required = true
	return c
}

// Clearable sends "" for an emptied control, for a tool that takes no null.
func (c *Control) Clearable() *Control {
	c.Empty = ""
	return c
}

// Hinted adds a line of help.
func (c *Control) Hinted(hint string) *Control {
	c.Hint = hint
	return c
}

// Among sets the options. A present value that is not among them stays on offer.
func (c *Control) Among(options []Option) *Control {
	c.Options = slices.Clone(options)
	for _, chosen := range c.chosen() {
		if !slices.ContainsFunc(c.Options, func(o Option) bool { return o.Value == chosen }) {
			c.Options = append(c.Options, Option{chosen, chosen})
		}
	}
	return c
}

// From says what a Pick or Picks searches. label names what is chosen, or gives "" to show it as it is.
func (c *Control) From(source lookup.Source, within string, label func(chosen string) string) *Control {
	c.Source, c.Within, c.Options = source, within, nil
	for _, chosen := range c.chosen() {
		c.Options = append(c.Options, Option{chosen, cmp.Or(label(chosen), chosen)})
	}
	return c
}

// JSON returns v as a script reads it from an attribute.
func JSON(v any) (string, error) {
	text, err := json.Marshal(value.Any{Value: v}, jsontext.AllowInvalidUTF8(true))
	return string(text), err
}

var date = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d:\d\d)(Z|[+-]\d\d:\d\d)?)?$`)
