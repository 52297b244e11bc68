package mcp

import (
	"slices"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/galley-cms/galley/mcp/shape"
)

// An agent pays for tools/list in every conversation, so the list explains nothing
// twice. OpenAPI and the reference page have every tool in full.

// Conventions explains, once, the arguments that the list leaves undescribed.
// A catalogue that has them puts this in its instructions.
const Conventions = "Shared arguments: id is an entry's path (or its slug, with collection); markdown: true gives rich text as Markdown; " +
	"brief: true keeps a reply small; fields picks values; limit and cursor (the last nextCursor) page a list; " +
	"_rev is from the entry's last read or write; message is for the commit. An object may be sent as a string of JSON."

var explainedOnce = []string{"markdown", "brief", "fields", "limit", "cursor", "_rev"}

// briefSchema returns the input schema of a tool as tools/list has it.
func (t *Tool) briefSchema() *shape.Schema {
	schema := t.Input.Schema()
	namesEntry := slices.ContainsFunc(schema.Properties, func(p shape.Property) bool { return p.Name == "collection" })
	for _, p := range schema.Properties {
		if slices.Contains(explainedOnce, p.Name) || (p.Name == "id" && namesEntry) {
			p.Schema.Description = ""
		}
	}
	allowJSONText(schema)
	return schema
}

// allowJSONText lets a string stand for each object with free keys, which a
// client that closes schemas could only send empty. The decoder takes either.
func allowJSONText(s *shape.Schema) {
	if s.Items != nil {
		allowJSONText(s.Items)
	}
	for _, p := range s.Properties {
		allowJSONText(p.Schema)
	}
	for _, option := range s.AnyOf {
		allowJSONText(option)
	}
	if s.Type == "object" && s.Properties == nil {
		object := *s
		object.Description = ""
		*s = shape.Schema{AnyOf: []*shape.Schema{&object, {Type: "string"}}, Description: s.Description}
	}
}

// hints states all four, since some clients take one that is missing for the worst.
func (d Descriptor) hints() mcpgo.ToolAnnotation {
	return mcpgo.ToolAnnotation{
		ReadOnlyHint: new(d.ReadOnly), DestructiveHint: new(d.Destructive),
		IdempotentHint: new(d.Idempotent), OpenWorldHint: new(d.OpenWorld),
	}
}

// offered returns the tools that the site lists by default.
func offered(tools []Descriptor) []Descriptor {
	return slices.DeleteFunc(slices.Clone(tools), func(d Descriptor) bool { return d.Unlisted })
}
