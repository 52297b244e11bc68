package types

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// dataFields leaves out the fields whose keys hold SEO, credits or terms.
func dataFields(s *snapshot.Snapshot, c *schema.Collection) []schema.Field {
	return slices.DeleteFunc(slices.Clone(c.Fields), func(f schema.Field) bool { return entries.IsAside(s, c, f.Slug) })
}

// objectOf takes the versions of each block type.
func objectOf(fields []schema.Field, blocks map[string][]*node) *node {
	object := &node{kind: "object"}
	for _, f := range fields {
		m := member{name: f.Slug, doc: f.Label, optional: !f.Required, node: typeOf(&f, blocks)}
		// Even a required reference may be to an entry that is not live.
		if m.optional || (f.Type == schema.TypeReference && !f.Rules().Multiple) {
			m.node = orNull(m.node)
		}
		object.members = append(object.members, m)
	}
	return object
}

func blockOf(b *schema.BlockType, version schema.BlockVersion) *node {
	object := objectOf(version.Fields, nil)
	object.members = append([]member{
		{name: "_type", node: &node{literal: b.Slug}},
		{name: "_version", optional: version.Version == b.ActiveVersion(), node: &node{literal: value.Int(version.Version)}},
		{name: "_key", optional: true, node: &node{kind: "string"}},
	}, object.members...)
	return object
}

func arrayOf(items *node) *node { return &node{kind: "array", items: items} }

func typeOf(f *schema.Field, blocks map[string][]*node) *node {
	switch rules := f.Rules(); f.Type {
	case schema.TypeNumber, schema.TypeInteger, schema.TypeBoolean:
		return &node{kind: string(f.Type)}
	case schema.TypeSelect:
		return choiceOf(rules.Options)
	case schema.TypeMultiSelect:
		return arrayOf(choiceOf(rules.Options))
	case schema.TypeMarkdown, schema.TypePortableText:
		return &node{ref: "RichText"}
	case schema.TypeImage, schema.TypeFile:
		return &node{ref: "Media"}
	case schema.TypeReference:
		if rules.Multiple {
			return arrayOf(&node{ref: "Link"})
		}
		return &node{ref: "Link"}
	case schema.TypeRepeater:
		return arrayOf(objectOf(f.RowFields(), nil))
	case schema.TypeBlocks:
		block := &node{}
		for _, slug := range slices.Concat(rules.AllowedTypes, rules.RetiredTypes) {
			block.anyOf = append(block.anyOf, blocks[slug]...)
		}
		return arrayOf(block)
	case schema.TypeJSON:
		return &node{}
	}
	return &node{kind: "string"}
}

func choiceOf(options []string) *node {
	if len(options) == 0 {
		return &node{kind: "string"}
	}
	choice := &node{}
	for _, option := range options {
		choice.anyOf = append(choice.anyOf, &node{literal: option})
	}
	return choice
}
