package app

import (
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/mcp/tools"
)

func (a *App) addJobs() error {
	a.Site.AddFollower(links.Follow)
	tools.Jobs(a.tools)
	return nil
}
