package mcp

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/shape"
)

// Guests are tools that come and go while a catalogue is in use.
type Guests interface {
	// Visible returns those that the caller may call.
	Visible(caller *access.Caller) []*Tool
	// Find returns the one of that name, or nil.
	Find(name string) *Tool
}

// IsToolName reports whether every client takes name as that of a tool.
func IsToolName(name string) bool { return toolName.MatchString(name) }

// Relay makes a tool of one that another server implements. It checks nothing
// for call, whose arguments are the caller's own bytes.
func Relay(d Descriptor, call func(ctx context.Context, caller *access.Caller, arguments []byte) (jsontext.Value, error)) *Tool {
	return &Tool{
		Spec:       Spec{Name: d.Name, Description: d.Description, ReadOnly: d.ReadOnly, Destructive: d.Destructive, Idempotent: d.Idempotent, Family: d.Family},
		Input:      shape.Input(reflect.TypeFor[struct{}]()),
		timings:    new(timings),
		descriptor: func() Descriptor { return d },
		decode: func(arguments [][]byte) (any, error) {
			given := slices.DeleteFunc(slices.Clone(arguments), func(object []byte) bool { return len(object) == 0 })
			if len(given) > 1 {
				return nil, fault.New(fault.Validation, "Send all the arguments of %s in the body, and none in the query.", d.Name)
			}
			return bytes.Join(given, nil), nil
		},
		handle: func(ctx context.Context, caller *access.Caller, in any) (any, error) {
			return call(ctx, caller, in.([]byte))
		},
	}
}

// toolResult is MCP's form of what a tool of the family returned.
func (f Family) toolResult(text string) (*mcpgo.CallToolResult, error) {
	result := mcpgo.NewToolResultText(text)
	switch {
	case f == Plugin:
		return result, result.UnmarshalJSON([]byte(text))
	case f != EmDash && strings.HasPrefix(text, "{"): // MCP takes only an object there
		result.RawStructuredContent = []byte(text)
	}
	return result, nil
}
