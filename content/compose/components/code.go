package components

import (
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/compose/components/source"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

func (c *Component) signature() source.Signature {
	parameters := make([]source.Parameter, len(c.Attributes))
	for i, a := range c.Attributes {
		parameters[i] = source.Parameter{Title: a.Title, Type: kinds[a.Type].typeScript}
	}
	return source.SignatureOf(parameters)
}

// Module returns what there is to compile of a dynamic component.
func (c *Component) Module(s *snapshot.Snapshot) (source.Module, error) {
	body, err := snapshot.Text(s.State, s.State.Latest(c.SourcePath()))
	return source.Module{Signature: c.signature(), Body: strings.TrimPrefix(body, "\ufeff"), Origins: s.Config.Components.FetchOrigins}, err
}

func needDynamic(s *snapshot.Snapshot, uid string) (*Component, source.Module, error) {
	c, err := CatalogOf(s).need(uid)
	if err != nil {
		return nil, source.Module{}, err
	}
	if c.Type != Dynamic {
		return nil, source.Module{}, fault.New(fault.NoSuchComponent, "%s. It is prebuilt, and only a dynamic component has source.", uid)
	}
	module, err := c.Module(s)
	return c, module, err
}

// SourceVersion is the result of SaveSource.
type SourceVersion struct {
	Signature source.Signature `json:"signature"`
	Version   string           `json:"version"`
}

// Source is a dynamic component's code. Body is the inside of the function whose head is Signature.
type Source struct {
	Language      string `json:"language"`
	Body          string `json:"body"`
	SourceVersion `json:",embed"`
}

// GetSource returns a dynamic component's code.
func GetSource(v *core.View, in Ref) (Source, error) {
	c, module, err := needDynamic(v.Snapshot, in.UID)
	if err != nil {
		return Source{}, err
	}
	return Source{"typescript", module.Body, SourceVersion{module.Signature, v.VersionOf(c.SourcePath())}}, nil
}

// SaveSourceInput is a new body.
type SaveSourceInput struct {
	Ref     `json:",embed"`
	Version string `json:"version"`
	Body    string `json:"body"`
}

// SaveSource stores a body, which is not checked until it is published.
func SaveSource(tx *core.Tx, in SaveSourceInput) (core.Reply[SourceVersion], error) {
	c, module, err := needDynamic(tx.Snapshot, in.UID)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckVersion(c.SourcePath(), in.Version, "component source "+c.UID); err != nil {
		return nil, err
	}
	if len(in.Body) > source.MaxBodyBytes {
		return nil, fault.New(fault.TooLarge, "The body has %d bytes, and the limit is %d. Split the component.", len(in.Body), source.MaxBodyBytes)
	}
	if in.Body != module.Body {
		tx.Describe("Edit the source of component " + c.Name)
		err = tx.Put(c.SourcePath(), in.Body)
	}
	return func(v *core.View) (SourceVersion, error) {
		return SourceVersion{module.Signature, v.VersionOf(c.SourcePath())}, nil
	}, err
}
