package entries

import (
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Terms and credits are lists of names. An item is a slug, or an object with
// one under nameKey; people also write a single item without the list.
const nameKey = "slug"

// nameOf returns "" for an item that names nothing.
func nameOf(item any) string {
	switch item := item.(type) {
	case string:
		return item
	case value.Number: // tags: [2024]
		return string(item)
	case value.Object:
		return item.String(nameKey)
	}
	return ""
}

func namesIn(v any) (names []string) {
	for _, item := range value.AsList(v) {
		if name := nameOf(item); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// NamesUnder returns the terms or credits under a key of an entry, live and in its draft.
func NamesUnder(s *snapshot.Snapshot, e *snapshot.Entry, key string) (names []string) {
	for _, doc := range slices.Compact([]*codec.Document{e.File, e.Working}) {
		if doc != nil {
			listed, _ := s.Generator.Terms(doc.Fields, key)
			names = append(names, namesIn(listed)...)
		}
	}
	return names
}

// Respell maps the names under each collection's key in all entries, drafts
// and the trash; "" drops one. The reply names the files that do not parse and seem to have one.
func Respell(tx *core.Tx, keyIn func(*schema.Collection) string, respell func(name, locale string) string) error {
	for _, c := range tx.Collections {
		key := keyIn(c)
		if key == "" {
			continue
		}
		for e := range tx.In(c.Slug) {
			changes := func(name string) bool { return respell(name, e.Locale) != name }
			if e.Problem != nil {
				tx.NoteUnrespelled(e.Problem, key, changes)
			}
			if e.Problem != nil || !slices.ContainsFunc(NamesUnder(tx.Snapshot, e, key), changes) {
				continue
			}
			err := Rewrite(tx, e, func(doc *codec.Document) (value.Object, error) {
				was, spelt := tx.Generator.Terms(doc.Fields, key)
				return respelled(spelt, was, func(name string) string { return respell(name, e.Locale) }), nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func respelled(key string, was any, respell func(string) string) value.Object {
	var items []any
	for _, item := range value.AsList(was) {
		name, next := nameOf(item), ""
		if name != "" {
			next = respell(name)
		}
		switch object, isObject := item.(value.Object); {
		case next == name:
			items = append(items, item)
		case next == "":
		case isObject:
			items = append(items, object.With(nameKey, next))
		default:
			items = append(items, next)
		}
	}
	if _, isList := was.([]any); !isList && len(items) == 1 {
		return value.Object{{Key: key, Value: items[0]}}
	}
	return listPatch(key, was, items)
}

// MoveKey moves what a collection's entries hold under one key to another. It
// fails if an entry has both, or has the first and there is no second.
func MoveKey(tx *core.Tx, c *schema.Collection, from, to string) error {
	for e := range tx.In(c.Slug) {
		err := Rewrite(tx, e, func(doc *codec.Document) (value.Object, error) {
			if held(doc, from) == nil {
				return nil, nil
			}
			if to == "" || len(value.AsList(held(doc, to))) > 0 {
				return nil, fault.New(fault.Conflict, "What %s has under %s cannot move, as the new key is in use there. Clear one of the two first, or choose another key.", e.Path, from)
			}
			return value.Object{{Key: to, Value: held(doc, from)}, {Key: from}}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
