package mcp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
)

// Toolbox is a catalogue as one caller has it, in this process or another.
type Toolbox interface {
	List(ctx context.Context) (Listing, error)
	// Call is as [Catalogue.Call].
	Call(ctx context.Context, name string, arguments []byte) ([]byte, error)
}

// Listing is what a client is told about a catalogue.
type Listing struct {
	Instructions string       `json:"instructions"`
	Guide        string       `json:"guide,omitzero"`
	Tools        []Descriptor `json:"tools"`
}

// Descriptor is what a client is told about a tool.
type Descriptor struct {
	Name         string         `json:"name"`
	Title        string         `json:"title"`
	Description  string         `json:"description"`
	ReadOnly     bool           `json:"readOnly"`
	Destructive  bool           `json:"destructive"`
	Idempotent   bool           `json:"idempotent"`
	InputSchema  jsontext.Value `json:"inputSchema"`
	OutputSchema jsontext.Value `json:"outputSchema,omitzero"`
	Family       Family         `json:"family,omitzero"`
	// OpenWorld is set for a tool that may reach beyond the site, as only a plugin's can.
	OpenWorld bool `json:"openWorld,omitzero"`
	// Unlisted is set for a tool that can be called, but that the site keeps out of its default list.
	Unlisted bool `json:"unlisted,omitzero"`
}

func (t *Tool) describe() Descriptor {
	schema, _ := json.Marshal(t.briefSchema(), resultEncoding) // plain structs, which always encode
	return Descriptor{
		Name: t.Name, Title: t.Title, Description: t.Description,
		ReadOnly: t.ReadOnly, Destructive: t.Destructive, Idempotent: t.Idempotent || t.ReadOnly,
		InputSchema: schema, Family: t.Family,
	}
}

// List describes the tools that the caller may call.
func (c *Catalogue) List(caller *access.Caller) Listing {
	listing := Listing{Instructions: c.instructions, Guide: c.guide()}
	for _, t := range c.Visible(caller) {
		d := t.descriptor()
		d.Unlisted = c.Offers != nil && c.byName[t.Name] != nil && !c.Offers(t.Name)
		listing.Tools = append(listing.Tools, d)
	}
	return listing
}

// For returns the catalogue as the caller has it.
func (c *Catalogue) For(caller *access.Caller) Toolbox { return boundCatalogue{c, caller} }

type boundCatalogue struct {
	catalogue *Catalogue
	caller    *access.Caller
}

func (b boundCatalogue) List(context.Context) (Listing, error) {
	return b.catalogue.List(b.caller), nil
}

func (b boundCatalogue) Call(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	return b.catalogue.Call(ctx, b.caller, name, arguments)
}
