package app

import (
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/webhooks"
)

func (a *App) addDelivery() error {
	hooks, err := webhooks.Open(a.Site, a.Site.StateDir, webhooks.Usual)
	if err != nil {
		return err
	}
	if a.options.Review.Sync {
		hooks.Waits = a.isUnpushed
	}
	tools.Check(a.tools, a.review.service.Checker)
	a.Local = append(a.Local, hooks.LocalTools()...)
	a.jobs = append(a.jobs, hooks.Run)
	a.routes = append(a.routes, server.EventsRoute(a.Site, &events.Feed{}))
	return nil
}

// isUnpushed reports whether a build that cloned the remote now would lack a commit.
func (a *App) isUnpushed(commit string) bool {
	memo, _ := remote.ReadMemo(a.Site) // without it, nothing is known to be there
	live, newer := a.Site.Live().State, false
	for c := range live.Commits() {
		newer = newer || c.Hash.String() == memo.Agreed
		if c.Hash.String() == commit {
			return !newer
		}
	}
	return live.Head().String() != memo.Agreed // a rebase has replaced the commit
}
