package types

import "github.com/galley-cms/galley/schema/value"

// JSONSchema returns a schema that any exported entry fits. Its $defs hold those of the other files.
func (t *Types) JSONSchema() value.Object {
	var definitions value.Object
	for _, d := range t.definitions {
		definitions = append(definitions, value.Member{Key: d.name, Value: d.jsonSchema()})
	}
	entry := &node{}
	for _, m := range t.entries {
		entry.anyOf = append(entry.anyOf, m.node)
	}
	root := value.Object{{Key: "$schema", Value: "https://json-schema.org/draft/2020-12/schema"}}
	return append(root, entry.jsonSchema()...).With("$defs", definitions)
}

func (n *node) jsonSchema() value.Object {
	s := value.Object{}
	set := func(key string, v any, isSet bool) {
		if isSet {
			s = s.With(key, v)
		}
	}
	var properties value.Object
	var required, anyOf []any
	for _, m := range n.members {
		property := m.jsonSchema()
		if m.doc != "" {
			property = property.With("title", m.doc)
		}
		properties = append(properties, value.Member{Key: m.name, Value: property})
		if !m.optional {
			required = append(required, m.name)
		}
	}
	for _, option := range n.anyOf {
		anyOf = append(anyOf, option.jsonSchema())
	}
	set("$ref", "#/$defs/"+n.ref+n.base, n.ref+n.base != "")
	set("type", n.kind, n.kind != "")
	set("const", n.literal, n.literal != nil)
	set("anyOf", anyOf, anyOf != nil)
	set("properties", properties, properties != nil)
	set("required", required, required != nil)
	if n.items != nil {
		set("items", n.items.jsonSchema(), n.kind == "array")
		set("additionalProperties", n.items.jsonSchema(), n.kind == "object")
	}
	return s
}
