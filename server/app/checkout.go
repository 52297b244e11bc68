package app

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
)

// RestoreTool names the local tool that brings back the writes which a Git command dropped.
const RestoreTool = "restore"

// RestoreInput names the branch that keeps them.
type RestoreInput struct {
	Branch string `json:"branch" min:"1"`
}

// addCheckout adds what looks after a repository that people use too.
func (a *App) addCheckout() error {
	a.checks = append(a.checks, a.Site.Health)
	a.Local = append(a.Local, mcp.Declare(mcp.Spec{Name: RestoreTool}, a.restore))
	return nil
}

func (a *App) restore(ctx context.Context, caller *access.Caller, in RestoreInput) (struct{}, error) {
	return struct{}{}, a.Site.Restore(ctx, caller, in.Branch)
}

// addFormat fails the health check once a newer format has arrived, since no tool answers then.
func (a *App) addFormat() error {
	a.checks = append(a.checks, func() error { return core.RequireFormat(a.Site.Live()) })
	return a.Site.MarkFormat()
}
