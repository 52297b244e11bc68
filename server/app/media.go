package app

import (
	"context"

	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/sitewide/illustrate"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/uploadlink"
)

func (a *App) addMedia() error {
	uploads, err := media.OpenUploads(a.Site)
	if err != nil {
		return err
	}
	links := illustrate.NewLinks(a.Site, a.URL, a.Accounts.Again)
	tools.Media(a.tools, uploads, links)
	a.routes = append(a.routes, uploadlink.Routes(links)...)
	tools.Menus(a.tools)
	tools.Settings(a.tools)
	a.routes = append(a.routes, server.RESTOnly(tools.MediaREST(a.tools, uploads)...)...)
	a.routes = append(a.routes, server.RESTOnly(tools.MenusREST(a.tools)...)...)
	a.routes = append(a.routes, server.MediaRoutes(a.Site, uploads)...)
	a.jobs = append(a.jobs, func(ctx context.Context) {
		media.BuildIndex(a.Site.Live())
		every(ctx, media.PendingLifetime/6, uploads.Expire)
	})
	return nil
}
