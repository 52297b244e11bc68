package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
)

// genoa returns the Spec of one of GenoaCMS's tools.
func genoa(name, title string, routes []mcp.Route, description string, permissions ...access.Permission) mcp.Spec {
	return mcp.Spec{Name: name, Title: title, Description: description, Routes: routes, Permissions: permissions, Family: mcp.GenoaCMS}
}

func destructive(spec mcp.Spec) mcp.Spec {
	spec.Destructive = true
	return spec
}

// permitted checks the permissions again at the moment of commit, since a
// custom role may change while a write waits.
func permitted[In, Out any](spec mcp.Spec, plan func(*core.Tx, In) (core.Reply[Out], error)) func(*core.Tx, In) (core.Reply[Out], error) {
	return func(tx *core.Tx, in In) (core.Reply[Out], error) {
		if err := spec.Permit(tx.Caller, in); err != nil {
			return nil, err
		}
		return plan(tx, in)
	}
}
