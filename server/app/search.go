package app

import (
	"context"

	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/mcp/tools"
)

func (a *App) addSearch() error {
	tools.Search(a.tools)
	a.jobs = append(a.jobs, func(ctx context.Context) { search.KeepWarm(ctx, a.Site) })
	return nil
}
