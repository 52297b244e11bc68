// Package types describes the files of a site's export, as JSON Schema and as TypeScript.
package types

import (
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/delivery/export"
	"github.com/galley-cms/galley/schema/value"
)

// node is a type. One of kind, ref, literal and anyOf is set, or none for any value.
type node struct {
	kind    string // as JSON Schema calls it
	ref     string
	literal any
	anyOf   []*node
	// base is the name of an object that this one extends.
	base    string
	members []member
	// items is the type of an array's items, or of an object's other members.
	items *node
}

type member struct {
	name, doc string
	optional  bool
	*node
}

type definition struct {
	name string
	*node
}

// Types are those of one site's export.
type Types struct {
	definitions []definition
	named       map[string]bool
	// entries maps each collection's slug to the type of its entries.
	entries []member
}

// Of returns the types for a site's schema.
func Of(s *snapshot.Snapshot) *Types {
	t := &Types{named: map[string]bool{}}
	for _, shared := range []reflect.Type{
		reflect.TypeFor[export.Site](), reflect.TypeFor[export.Entry](), reflect.TypeFor[export.Link](), reflect.TypeFor[export.RichText](),
		reflect.TypeFor[export.Menu](), reflect.TypeFor[export.Taxonomy](), reflect.TypeFor[export.Byline](),
	} {
		t.reflected(shared)
	}
	blocks := map[string][]*node{}
	for _, b := range s.BlockTypes {
		for _, version := range b.Versions {
			blocks[b.Slug] = append(blocks[b.Slug], t.define(pascal(b.Slug)+"BlockV"+strconv.Itoa(version.Version), blockOf(b, version)))
		}
	}
	for _, c := range s.Collections {
		entry := &node{kind: "object", base: "Entry", members: []member{
			{name: "collection", node: &node{literal: c.Slug}},
			{name: "data", node: objectOf(dataFields(s, c), blocks)},
		}}
		t.entries = append(t.entries, member{name: c.Slug, doc: c.Description, node: t.define(pascal(c.Slug)+"Entry", entry)})
	}
	return t
}

// define gives a type a name, with a number if that is taken.
func (t *Types) define(name string, n *node) *node {
	free := name
	for i := 2; t.named[free]; i++ {
		free = name + strconv.Itoa(i)
	}
	t.named[free], t.definitions = true, append(t.definitions, definition{free, n})
	return &node{ref: free}
}

func pascal(slug string) (name string) {
	for _, word := range strings.FieldsFunc(slug, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return "_" + name
	}
	return name
}

func orNull(n *node) *node {
	switch {
	case n.anyOf != nil:
		return &node{anyOf: append(n.anyOf, &node{kind: "null"})}
	case n.kind == "" && n.ref == "" && n.literal == nil:
		return n
	}
	return &node{anyOf: []*node{n, {kind: "null"}}}
}

// reflected returns the type of one of the export's own values. Each struct is defined under its name.
func (t *Types) reflected(of reflect.Type) *node {
	switch kind := of.Kind(); {
	case of == reflect.TypeFor[value.Object]():
		return &node{kind: "object", items: &node{}}
	case kind == reflect.Pointer:
		return t.reflected(of.Elem())
	case kind == reflect.Slice:
		return &node{kind: "array", items: t.reflected(of.Elem())}
	case kind == reflect.Map:
		return &node{kind: "object", items: t.reflected(of.Elem())}
	case kind == reflect.String:
		return &node{kind: "string"}
	case kind == reflect.Bool:
		return &node{kind: "boolean"}
	case kind != reflect.Struct:
		return &node{kind: "number"}
	}
	if !t.named[of.Name()] {
		object := &node{kind: "object"}
		t.define(of.Name(), object)
		object.members = t.membersOf(of)
	}
	return &node{ref: of.Name()}
}

func (t *Types) membersOf(of reflect.Type) (members []member) {
	for f := range of.Fields() {
		name, option, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous:
			members = append(members, t.membersOf(f.Type)...)
		case !f.IsExported():
		case f.Type.Kind() == reflect.Pointer && option == "":
			members = append(members, member{name: name, node: orNull(t.reflected(f.Type))})
		default:
			members = append(members, member{name: name, optional: option != "", node: t.reflected(f.Type)})
		}
	}
	return members
}
