package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
)

type identity struct {
	access.Principal `json:",embed"`
	Scopes           []access.Scope `json:"scopes"`
	Direct           bool           `json:"direct" doc:"Writes go to the live branch, without review."`
	Paths            access.Paths   `json:"paths,omitempty" doc:"You write only there."`
	Change           *core.Change   `json:"change" doc:"The open change that your writes go to."`
}

func declareWhoami(b *Builder) {
	read(b, mcp.Spec{
		Name: "whoami", Title: "Who Am I", Routes: route("GET", "/whoami"),
		Description: "Your name, roles and scopes, and whether your writes are reviewed.",
	}, func(v *core.View, _ struct{}) (identity, error) {
		return identity{v.Caller.Principal, v.Caller.Scopes, v.Site.WritesDirectly(v.Caller), v.Caller.Paths, v.Change}, nil
	})
}
