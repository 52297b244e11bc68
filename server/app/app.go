// Package app puts a site together: its tools, routes and background jobs.
// Each subject has a file here that adds its own.
package app

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/locks"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/oauth/clientdoc"
	"github.com/galley-cms/galley/server/quota"
	"github.com/galley-cms/galley/server/signin"
)

// Options are optional settings of Open. Background jobs run only with Watch,
// that is, in a process that stays.
type Options struct {
	core.Options
	Review ReviewOptions
	OpenID signin.OpenID
	Quota  quota.Limits
	// ClientDocuments is how OAuth clients' metadata is reached. Only tests set it.
	ClientDocuments clientdoc.Network
}

// App is an open site with all that works on it.
type App struct {
	Site      *core.Site
	Accounts  *accounts.Store
	Catalogue *mcp.Catalogue
	Transfers *transfer.Service
	// Local are the tools of the command line, which no token can reach.
	Local []*mcp.Tool

	options  Options
	tools    *tools.Builder
	plugins  *plugins.Registry
	review   *review
	building building
	routes   []server.Route
	// jobs run until their context is done.
	jobs []func(context.Context)
	// checks say why the site cannot do its work.
	checks []func() error
	// closers run last to first.
	closers []func() error
	url     atomic.Pointer[string]
}

// Open opens the site that holds dir.
func Open(dir string, options Options) (*App, error) {
	site, err := core.Open(dir, options.Options)
	if err != nil {
		return nil, err
	}
	a := &App{Site: site, options: options, tools: tools.NewBuilder(site), closers: []func() error{site.Close}}
	for _, add := range []func() error{
		a.addFormat, a.addCheckout, a.addAccounts, a.openTransfers, a.addEntries, a.addJobs, a.addSearch, a.addMedia, a.addPages, a.addReview, a.addBuilds, a.addDelivery, a.addTransfer, a.addSignIn, a.addPlugins, a.addConsole, a.addMetrics, a.addDoctor,
	} {
		if err := add(); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	a.Catalogue = a.tools.Catalogue()
	a.Catalogue.Guests = a.plugins
	if options.Watch {
		a.startJobs()
	}
	return a, nil
}

func (a *App) addAccounts() (err error) {
	a.Accounts, err = accounts.Open(a.Site.StateDir)
	if err == nil {
		a.closers = append(a.closers, a.Accounts.Close)
		a.Accounts.CustomRoles = func() access.CustomRoles { return a.Site.Live().Config.Roles }
		a.Accounts.Disabled = func(id string) error { return locks.EndAllOf(a.Site, id) }
	}
	return err
}

func (a *App) startJobs() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, job := range a.jobs {
		running.Go(func() {
			for !a.ranToItsEnd(ctx, job) && ctx.Err() == nil {
				time.Sleep(time.Second)
			}
		})
	}
	a.closers = append(a.closers, func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// every does some work at the end of each period, until ctx is done.
func every(ctx context.Context, period time.Duration, work func()) {
	for ticks := time.Tick(period); ; work() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// ranToItsEnd keeps a job's panic, as at a text that the disk fails to give, from ending the process.
func (a *App) ranToItsEnd(ctx context.Context, job func(context.Context)) (ended bool) {
	defer func() {
		if cause := recover(); cause != nil {
			a.Site.Log.Error("a background job failed, and starts again", "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	job(ctx)
	return true
}

// Close stops the jobs, finishes the queued writes and lets go of the site.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	a.closers = nil
	return err
}

// Address is where clients reach a server.
type Address struct {
	// URL is an origin, without a final slash.
	URL string
	// Proxied is set if that is a proxy's, and not the one listened on.
	Proxied bool
}

// Server returns the site's HTTP server.
func (a *App) Server(at Address, version string) (*server.Server, error) {
	a.url.Store(&at.URL)
	previews, err := a.servePreviews(at)
	if err != nil {
		return nil, err
	}
	options := server.Options{
		Catalogue: a.Catalogue, Authenticate: a.Accounts.Authenticate, Routes: a.routes, Health: a.health, Logger: a.Site.Log, Version: version,
		Quota: a.options.Quota, Elsewhere: previews,
	}
	if at.Proxied {
		options.PublicURL = at.URL
	}
	a.Accounts.PublicURL = func() string { return options.PublicURL }
	return server.New(options)
}

// URL returns where clients reach the site, or "" if it is not being served.
func (a *App) URL() string {
	if url := a.url.Load(); url != nil {
		return *url
	}
	return ""
}

func (a *App) health() (err error) {
	for _, check := range a.checks {
		err = errors.Join(err, check())
	}
	return err
}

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
