package mcp

import (
	"reflect"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
)

// Family is the system whose clients a tool also serves. It decides the form of results and errors.
type Family int

const (
	// EmDash is also the family of Galley's own tools. Errors read "[CODE] message".
	EmDash Family = iota
	// GenoaCMS has errors that read "code: detail", and repeats results as structured content.
	GenoaCMS
	// Plugin results are {"content": blocks}, and MCP clients get the blocks as they are.
	Plugin
	// StructuredPlugin has an output schema, and repeats results as structured content.
	StructuredPlugin
)

// Permit returns a fault unless the caller has all of the Permissions, on the
// collection or bucket that the arguments name.
func (s *Spec) Permit(caller *access.Caller, arguments any) error {
	if s.Transfer && !s.ReadOnly {
		if err := caller.RequireWholeSite(s.Name); err != nil {
			return err
		}
	}
	for _, p := range s.Permissions {
		resource := ""
		if kind := p.ResourceKind(); kind != "" {
			resource = argumentNamed(reflect.ValueOf(arguments), kind).String()
		}
		if err := caller.Require(p, resource); err != nil {
			return err
		}
	}
	return nil
}

// argumentNamed returns a string field of a struct by its JSON name, or the zero Value.
func argumentNamed(arguments reflect.Value, name string) reflect.Value {
	for field, content := range arguments.Fields() {
		switch key, options, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case key == name && content.Kind() == reflect.String:
			return content
		case options == "embed" && content.Kind() == reflect.Struct:
			if found := argumentNamed(content, name); found.IsValid() {
				return found
			}
		}
	}
	return reflect.Value{}
}
