package app

import "github.com/galley-cms/galley/content/core"

// addFormat fails the health check once a newer format has arrived, since no tool answers then.
func (a *App) addFormat() error {
	a.checks = append(a.checks, func() error { return core.RequireFormat(a.Site.Live()) })
	return a.Site.MarkFormat()
}
