package app

import (
	"context"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/compose/storage"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
)

// KeysTool is the Local tool that takes a [publishing.Command].
const KeysTool = "keys"

// PageRules check components, pages and documents. Signatures are apart, as `galley check` may be given the root key.
func PageRules() []check.Rule {
	return []check.Rule{components.Check, new(pages.Pages).Check, documents.Check}
}

func (a *App) addPages() error {
	keys := a.Transfers.Keys
	p := &pages.Pages{Keys: keys}
	urls := &storage.URLs{Site: a.Site, Origin: a.URL}
	tools.Components(a.tools, keys)
	tools.Pages(a.tools, p)
	tools.Documents(a.tools)
	tools.Storage(a.tools, urls)
	a.options.Review.Checks = slices.Concat(a.options.Review.Checks, PageRules(), []check.Rule{publishing.Check})
	a.routes = append(a.routes, server.Published(a.Site), server.Objects(urls))
	a.Local = append(a.Local, mcp.Declare(mcp.Spec{Name: KeysTool},
		func(ctx context.Context, caller *access.Caller, command publishing.Command) (publishing.Outcome, error) {
			return keys.Run(ctx, a.Site, caller, command)
		}))
	a.jobs = append(a.jobs, func(ctx context.Context) { p.KeepSigning(ctx, a.Site) })
	if opened := a.Site.Live(); !a.options.Watch { // a command has no jobs, and signs what it has merged before it ends
		a.closers = append(a.closers, func() error {
			p.SignSince(context.Background(), a.Site, opened)
			return nil
		})
	}
	return nil
}
