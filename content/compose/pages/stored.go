package pages

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// stored is a node as its file has it:
//
//	uid: 6f1c…
//	component: Card (9d1e…)
//	values:
//	  heading-3f2a9c01: Hello
//
// The names are for people, and may be out of date; the uids count. A person
// may leave the uids out, and then the names do.
type stored value.Object

// tagLength is how much of an attribute's uid ends its key.
const tagLength = 8

func isNode(item any) bool {
	object, _ := item.(value.Object)
	return slices.ContainsFunc(object, func(m value.Member) bool { return m.Key == "component" || m.Key == "uid" || m.Key == "values" })
}

// newNode holds the defaults that the component states, which later edits of the component then leave alone.
func newNode(c *components.Component) stored {
	n := stored{{Key: "uid", Value: uuid.NewString()}, {Key: "component", Value: c.Name + " (" + c.UID + ")"}}
	for _, a := range c.Attributes {
		if _, stated := a.Schema.Get("default"); stated {
			n = n.with(a, a.Default)
		}
	}
	return n
}

func (n stored) uid() string       { return value.Object(n).String("uid") }
func (n stored) reference() string { return value.Object(n).String("component") }

func (n stored) values() value.Object { return value.Object(n).Object("values") }

// splitReference returns the two parts of "Name (uid)". Any other text is both.
func splitReference(reference string) (name, uid string) {
	if open := strings.LastIndex(reference, " ("); open >= 0 && strings.HasSuffix(reference, ")") {
		return reference[:open], reference[open+2 : len(reference)-1]
	}
	return reference, reference
}

// resolve returns the component that a node refers to by uid, file or name, or nil.
func resolve(catalog *components.Catalog, reference string) *components.Component {
	if _, uid := splitReference(reference); catalog.Get(uid) != nil {
		return catalog.Get(uid)
	}
	var byName *components.Component
	for _, c := range slices.Backward(catalog.All) {
		if c.Stem() == reference {
			return c
		} else if c.Name == reference {
			byName = c
		}
	}
	return byName
}

func tagOf(a *components.Attribute) string {
	const uuidLength = 36
	if len(a.UID) == uuidLength {
		return a.UID[:tagLength]
	}
	return ""
}

// find returns the member of values that holds an attribute, or nil.
func (n stored) find(a *components.Attribute) (byTitle *value.Member) {
	values, tag := n.values(), tagOf(a)
	for i, m := range values {
		if rest, tagged := strings.CutSuffix(m.Key, tag); m.Key == a.UID || tag != "" && tagged && strings.HasSuffix(rest, "-") {
			return &values[i]
		} else if m.Key == a.Title {
			byTitle = &values[i]
		}
	}
	return byTitle
}

// get returns an attribute's value, which is the default unless one of its type is stored.
func (n stored) get(a *components.Attribute) (v any, isStored bool) {
	if m := n.find(a); m != nil && a.Fits(m.Value) {
		return m.Value, true
	}
	return a.Default, false
}

// items returns a slot's list, in which a person may have left things that are not nodes.
func (n stored) items(slot *components.Attribute) []any {
	v, _ := n.get(slot)
	return v.([]any)
}

func (n stored) with(a *components.Attribute, v any) stored {
	key := a.UID
	if m := n.find(a); m != nil {
		key = m.Key
	} else if tag := tagOf(a); tag != "" {
		key = schema.Slugify(a.Title) + "-" + tag
	}
	return stored(value.Object(n).With("values", n.values().With(key, v)))
}

func (n stored) withItem(slot *components.Attribute, index int, child stored) stored {
	items := slices.Clone(n.items(slot))
	items[index] = value.Object(child)
	return n.with(slot, items)
}
