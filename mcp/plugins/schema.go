package plugins

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// object is part of a plugin's JSON Schema, which may hold anything.
type object = map[string]any

const maxSchemaBytes, maxSchemaNodes, maxSchemaDepth = 16 << 10, 2000, 10

func asObject(node any) object {
	o, _ := node.(object)
	return o
}

func asList(node any) []any {
	list, _ := node.([]any)
	return list
}

// portable rewrites a schema in the part of JSON Schema that every client takes:
// some drop all of a server's tools over one reference, list of types, boolean
// schema, array without items or union at the root. Constraints are dropped and
// never added, and the plugin still checks its own. The exception is a union at
// the root of an input, whose branches' properties an agent needs to see.
func portable(schema any, isInput bool) object {
	w := &rewriter{root: schema, budget: maxSchemaNodes}
	root := w.flatten(schema, 0)
	branches := slices.Concat(asList(root["anyOf"]), asList(root["oneOf"]))
	if isInput {
		root["properties"] = w.unite(asObject(root["properties"]), branches)
	}
	return w.typed("object", root, 0)
}

func encodeSchema(schema object) jsontext.Value {
	text, err := json.Marshal(schema, json.Deterministic(true))
	if err != nil || len(text) > maxSchemaBytes {
		return jsontext.Value(`{"properties":{},"type":"object"}`)
	}
	return text
}

type rewriter struct {
	root any
	// budget ends references that multiply.
	budget int
	// open are the references being written out. One that recurs allows anything.
	open []string
}

// unite adds the properties of a union's branches to those that all have.
func (w *rewriter) unite(common object, branches []any) object {
	options := map[string][]any{}
	for _, branch := range branches {
		for name, property := range asObject(w.flatten(branch, 0)["properties"]) {
			options[name] = distinct(append(options[name], property))
		}
	}
	united := object{}
	for name, list := range options {
		united[name] = list[0]
		if len(list) > 1 {
			united[name] = object{"anyOf": list}
		}
	}
	maps.Copy(united, common)
	return united
}

// flatten returns a copy of a schema with what its $ref and allOf stand for merged in.
func (w *rewriter) flatten(node any, depth int) object {
	flat := object{}
	w.budget--
	if w.budget < 0 || depth > maxSchemaDepth {
		return flat
	}
	maps.Copy(flat, asObject(node))
	parts := asList(flat["allOf"])
	if ref, isRef := flat["$ref"].(string); isRef {
		parts = append([]any{w.resolve(ref)}, parts...)
	}
	for _, part := range parts {
		merged := w.flatten(part, depth+1)
		properties := object{}
		maps.Copy(properties, asObject(merged["properties"]))
		maps.Copy(properties, asObject(flat["properties"]))
		required := slices.Concat(asList(flat["required"]), asList(merged["required"]))
		maps.Copy(merged, flat)
		flat = merged
		flat["properties"], flat["required"] = properties, required
	}
	return flat
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows a reference within the schema. Any other leads nowhere: nothing is fetched.
func (w *rewriter) resolve(ref string) any {
	steps := strings.Split(ref, "/")
	if steps[0] != "#" {
		return nil
	}
	node := w.root
	for _, step := range steps[1:] {
		node = asObject(node)[unescapePointer.Replace(step)]
	}
	return node
}

var typeNames = []any{"object", "array", "string", "number", "integer", "boolean", "null"}

func (w *rewriter) rewrite(node any, depth int) object {
	if ref, isRef := asObject(node)["$ref"].(string); isRef {
		if slices.Contains(w.open, ref) {
			return plainKeywords(asObject(node))
		}
		w.open = append(w.open, ref)
		defer func() { w.open = w.open[:len(w.open)-1] }()
	}
	in := w.flatten(node, depth)
	out := plainKeywords(in)
	types := distinct(slices.DeleteFunc(append([]any{in["type"]}, asList(in["type"])...), func(name any) bool { return !slices.Contains(typeNames, name) }))
	branches := slices.Concat(asList(in["anyOf"]), asList(in["oneOf"]))
	var options []any
	for _, branch := range branches {
		options = append(options, w.rewrite(branch, depth+1))
	}
	switch {
	case len(types) == 1:
		maps.Copy(out, w.typed(types[0], in, depth))
	case len(types) == 0 && len(asObject(in["properties"])) > 0:
		out["properties"] = w.typed("object", in, depth)["properties"]
	case len(branches) == 0:
		for _, name := range types {
			options = append(options, w.typed(name, in, depth))
		}
	}
	if len(options) > 0 {
		out["anyOf"] = options
	}
	return out
}

// typed returns what a schema says of values of one type, and of their parts.
func (w *rewriter) typed(name any, in object, depth int) object {
	out := object{"type": name}
	switch name {
	case "array":
		out["items"] = (object{})
		if in["prefixItems"] == nil {
			out["items"] = w.rewrite(in["items"], depth+1)
		}
	case "object":
		properties, given := object{}, asObject(in["properties"])
		for _, key := range slices.Sorted(maps.Keys(given)) { // so that the budget always ends at the same place
			properties[key] = w.rewrite(given[key], depth+1)
		}
		out["properties"] = properties
		required := slices.DeleteFunc(distinct(asList(in["required"])), func(key any) bool {
			text, isText := key.(string)
			return !isText || properties[text] == nil
		})
		if len(required) > 0 {
			out["required"] = required
		}
		if others := asObject(in["additionalProperties"]); others != nil && in["patternProperties"] == nil {
			out["additionalProperties"] = w.rewrite(others, depth+1)
		}
	}
	return out
}

// plainKeywords returns the well-formed keywords that hold no schema. Clients
// differ on patterns and formats, so those become words in the description.
func plainKeywords(in object) object {
	out := object{}
	description, _ := in["description"].(string)
	for _, key := range []string{"format", "pattern"} {
		if text, isText := in[key].(string); isText {
			description += fmt.Sprintf(" (%s: %s)", key, text)
		}
	}
	if description != "" {
		out["description"] = fmt.Sprintf("%.*s", maxDescription, strings.TrimSpace(description))
	}
	for _, key := range []string{"minimum", "maximum"} {
		if bound, isNumber := in[key].(float64); isNumber {
			out[key] = bound
		}
	}
	for _, key := range []string{"minLength", "maxLength", "minItems", "maxItems"} {
		if count, isNumber := in[key].(float64); isNumber && count >= 0 && count == float64(int32(count)) {
			out[key] = count
		}
	}
	if only, isConstant := in["const"]; isConstant {
		out["enum"] = []any{only}
	} else if choices := asList(in["enum"]); len(choices) > 0 && len(choices) <= maxSchemaNodes {
		out["enum"] = distinct(choices)
	}
	if in["default"] != nil {
		out["default"] = in["default"]
	}
	return out
}

func distinct(list []any) (kept []any) {
	for _, item := range list {
		if !slices.ContainsFunc(kept, func(other any) bool { return reflect.DeepEqual(item, other) }) {
			kept = append(kept, item)
		}
	}
	return kept
}
