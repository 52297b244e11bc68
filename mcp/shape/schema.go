package shape

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema/value"
)

// Schema is the part of JSON Schema that every MCP client takes. It has no way
// to say $ref, a list of types or a boolean schema, any of which makes some
// client drop all tools; so it does not say that unknown members are refused.
type Schema struct {
	Type                 string     `json:"type,omitzero"`
	AnyOf                []*Schema  `json:"anyOf,omitzero"`
	Description          string     `json:"description,omitzero"`
	Format               string     `json:"format,omitzero"`
	Enum                 []string   `json:"enum,omitzero"`
	Pattern              string     `json:"pattern,omitzero"`
	Minimum              *float64   `json:"minimum,omitzero"`
	Maximum              *float64   `json:"maximum,omitzero"`
	MinLength            *float64   `json:"minLength,omitzero"`
	MaxLength            *float64   `json:"maxLength,omitzero"`
	MinItems             *float64   `json:"minItems,omitzero"`
	MaxItems             *float64   `json:"maxItems,omitzero"`
	Items                *Schema    `json:"items,omitzero"`
	Properties           Properties `json:"properties,omitzero"`
	Required             []string   `json:"required,omitempty"`
	AdditionalProperties *Schema    `json:"additionalProperties,omitzero"`
}

// Property is a named member of an object.
type Property struct {
	Name   string
	Schema *Schema
}

// Properties marshals as an object, in the order of the struct's fields.
type Properties []Property

// MarshalJSONTo implements [json.MarshalerTo].
func (ps Properties) MarshalJSONTo(enc *jsontext.Encoder) error {
	object := make(value.Object, len(ps))
	for i, p := range ps {
		object[i] = value.Member{Key: p.Name, Value: p.Schema}
	}
	return object.MarshalJSONTo(enc)
}

// FullSchema returns a new description of the shape, with all its limits.
func (s *Shape) FullSchema() *Schema { return s.target().schema(nil) }

// Schema is FullSchema as an agent is told it, in every conversation. It leaves
// out the limits that no sensible call meets; Decode names one that is broken.
func (s *Shape) Schema() *Schema {
	schema := s.FullSchema()
	schema.abridge()
	return schema
}

// ampleLength is a limit on a string that need not be known in advance.
const ampleLength = 200

func (s *Schema) abridge() {
	if s == nil {
		return
	}
	if s.MinLength != nil && *s.MinLength <= 1 {
		s.MinLength = nil
	}
	if s.MaxLength != nil && *s.MaxLength >= ampleLength {
		s.MaxLength = nil
	}
	if s.MinItems != nil && *s.MinItems <= 1 {
		s.MinItems = nil
	}
	s.Items.abridge()
	s.AdditionalProperties.abridge()
	for _, option := range s.AnyOf {
		option.abridge()
	}
	for _, p := range s.Properties {
		p.Schema.abridge()
	}
}

// schema describes s inside the given structs. One that holds itself is
// spelled out once.
func (s *Shape) schema(inside []*record) *Schema {
	out := &Schema{Type: s.jsonType}
	switch s.form {
	case formPointer, formOpt:
		return orNull(s.target().schema(inside))
	case formCustom:
		if s.inner != nil {
			return s.inner.schema(inside)
		}
		if s.goType == timeType {
			out.Format = "date-time"
		}
	case formString:
		out.Enum, out.MinLength, out.MaxLength = s.rules.enum, s.rules.min, s.rules.max
		if s.rules.pattern != nil {
			out.Pattern = s.rules.pattern.String()
		}
	case formInteger, formNumber:
		out.Minimum, out.Maximum = s.rules.min, s.rules.max
	case formList:
		out.Items, out.MinItems, out.MaxItems = s.inner.schema(inside), s.rules.min, s.rules.max
	case formMap:
		out.AdditionalProperties = s.inner.schema(inside)
	case formStruct:
		return s.record.schema(inside)
	}
	return out
}

func (r *record) schema(inside []*record) *Schema {
	if slices.Contains(inside, r) {
		return &Schema{Type: "object", Description: "Has the same members as the object of its kind that holds it."}
	}
	inside = append(inside, r)
	out := &Schema{Type: "object", Properties: Properties{}}
	for _, f := range r.fields {
		shape := f.shape
		if shape.form == formPointer && !f.required {
			shape = shape.inner // left out rather than null
		}
		property := shape.schema(inside)
		if f.doc != "" {
			property.Description = f.doc
		}
		out.Properties = append(out.Properties, Property{f.name, property})
		if f.required {
			out.Required = append(out.Required, f.name)
		}
	}
	return out
}

func orNull(s *Schema) *Schema {
	if s.Type == "" {
		return s
	}
	return &Schema{AnyOf: []*Schema{s, {Type: "null"}}}
}
