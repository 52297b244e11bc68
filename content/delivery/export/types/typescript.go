package types

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// TypeScript returns a module with an interface for each type, and Entries, which maps collections to theirs.
func (t *Types) TypeScript() string {
	var module strings.Builder
	module.WriteString("// Made by `galley schema export`: the types of the files that `galley export` writes.\n")
	for _, d := range append(t.definitions, definition{"Entries", &node{kind: "object", members: t.entries}}) {
		module.WriteString("\nexport interface " + d.name + " ")
		if d.base != "" {
			module.WriteString("extends " + d.base + " ")
		}
		module.WriteString(d.typeScript("") + "\n")
	}
	return module.String()
}

var identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func literal(v any) string {
	text, _ := json.Marshal(v, jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true)) // a string or a number
	return string(text)
}

func (n *node) typeScript(indent string) string {
	switch {
	case n.ref != "":
		return n.ref
	case n.literal != nil:
		return literal(n.literal)
	case n.anyOf != nil:
		options := make([]string, len(n.anyOf))
		for i, option := range n.anyOf {
			options[i] = option.typeScript(indent)
		}
		return strings.Join(options, " | ")
	case n.kind == "array" && len(n.items.anyOf) > 1:
		return "(" + n.items.typeScript(indent) + ")[]"
	case n.kind == "array":
		return n.items.typeScript(indent) + "[]"
	case n.kind == "object" && n.items != nil:
		return "Record<string, " + n.items.typeScript(indent) + ">"
	case n.kind == "object":
		return n.body(indent)
	case n.kind == "integer":
		return "number"
	case n.kind == "":
		return "unknown"
	}
	return n.kind
}

func (n *node) body(indent string) string {
	text, inner := "{\n", indent+"  "
	for _, m := range n.members {
		if m.doc != "" {
			text += inner + "/** " + strings.ReplaceAll(strings.Join(strings.Fields(m.doc), " "), "*/", "* /") + " */\n"
		}
		name := m.name
		if !identifier.MatchString(name) {
			name = literal(name)
		}
		if m.optional {
			name += "?"
		}
		text += inner + name + ": " + m.typeScript(inner) + ";\n"
	}
	return text + indent + "}"
}
