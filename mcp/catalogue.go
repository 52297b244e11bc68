package mcp

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/buffers"
)

// Catalogue is a fixed set of tools, and any guests that it hosts.
type Catalogue struct {
	// Guide, if set before the first use, returns the site's own rules for agents, or "".
	Guide func() string
	// Offers, if set before the first use, reports whether the site lists one of the catalogue's own tools by default.
	Offers func(tool string) bool
	// Guests, if set before the first use, are listed and called after those.
	Guests Guests

	instructions string
	tools        []*Tool
	byName       map[string]*Tool
}

// NewCatalogue returns a catalogue that lists the tools in the order given.
// The instructions teach a connecting agent the workflow. It panics if two
// tools share a name or a route.
func NewCatalogue(instructions string, tools ...*Tool) *Catalogue {
	c := &Catalogue{instructions: instructions, tools: tools, byName: map[string]*Tool{}}
	routes := map[string]string{}
	for _, t := range tools {
		if c.byName[t.Name] != nil {
			panic(fmt.Sprintf("mcp: two tools are named %q", t.Name))
		}
		c.byName[t.Name] = t
		for _, route := range t.Routes {
			if other, taken := routes[route.key()]; taken {
				panic(fmt.Sprintf("mcp: %s and %s share the route %s", other, t.Name, route.key()))
			}
			routes[route.key()] = t.Name
		}
	}
	return c
}

// Tools returns every tool but the guests.
func (c *Catalogue) Tools() []*Tool { return slices.Clone(c.tools) }

// Visible returns the tools that the caller's scopes and role allow.
func (c *Catalogue) Visible(caller *access.Caller) []*Tool {
	tools := slices.DeleteFunc(c.Tools(), func(t *Tool) bool { return !t.Allows(caller) })
	if c.Guests != nil {
		tools = append(tools, c.Guests.Visible(caller)...)
	}
	return tools
}

// Find returns the tool of that name, whoever may call it, or a fault.
func (c *Catalogue) Find(name string) (*Tool, error) {
	t := c.byName[name]
	if t == nil && c.Guests != nil {
		t = c.Guests.Find(name)
	}
	if t != nil {
		return t, nil
	}
	return nil, fault.New(fault.NotFound, "There is no tool named %.80q. List the tools to see their names.", name)
}

// Call runs the named tool and returns its result as compact JSON. An error
// that is no *fault.Error is internal: log it and do not show it.
func (c *Catalogue) Call(ctx context.Context, caller *access.Caller, name string, arguments []byte) ([]byte, error) {
	t, err := c.Find(name)
	if err != nil {
		return nil, err
	}
	out := buffers.Get()
	defer buffers.Put(out)
	if err := ViaLocal.Call(ctx, t, caller, out, arguments); err != nil {
		return nil, err
	}
	return bytes.Clone(out.Bytes()), nil
}
