package app

import (
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/server"
)

func (a *App) addPlugins() (err error) {
	a.plugins, err = plugins.Open(a.Site, a.Accounts.Audit)
	if err != nil {
		return err
	}
	a.Local = append(a.Local, a.plugins.LocalTools()...)
	a.routes = append(a.routes, server.GuestRoute(func(name string) (*mcp.Tool, error) { return a.Catalogue.Find(name) }))
	a.closers = append(a.closers, a.plugins.Close)
	return nil
}
