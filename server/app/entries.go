package app

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/editorial/bylines"
	"github.com/galley-cms/galley/content/editorial/scheduler"
	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
)

func (a *App) addEntries() error {
	tools.Entries(a.tools)
	tools.Collections(a.tools)
	tools.Bylines(a.tools, bylines.Writer{HasAccount: a.hasAccount})
	tools.Taxonomies(a.tools)
	a.routes = append(a.routes, server.RESTOnly(tools.EditorialREST(a.tools)...)...)
	a.jobs = append(a.jobs, func(ctx context.Context) { scheduler.Run(ctx, a.Site) })
	return nil
}

func (a *App) hasAccount(id string) bool {
	return slices.ContainsFunc(a.Accounts.ListAll(), func(account accounts.Account) bool { return account.ID == id })
}

func (a *App) addSearch() error {
	tools.Search(a.tools)
	a.jobs = append(a.jobs, func(ctx context.Context) { search.KeepWarm(ctx, a.Site) })
	return nil
}
