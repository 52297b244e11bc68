package app

import (
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/sitewide/illustrate"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/mcp/tools"
)

func (a *App) addJobs() error {
	a.Site.AddFollower(links.Follow)
	a.Site.AddFollower(navigation.Follower(links.AnchorsAfter))
	a.Site.MediaBase = illustrate.Base
	tools.Jobs(a.tools)
	tools.Files(a.tools)
	return nil
}
