package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/control"
	"github.com/galley-cms/galley/server/quota"
	"github.com/galley-cms/galley/server/signin"
)

// globals are the flags that every command takes.
type globals struct {
	dir, state, branch string
	logLevel           string
	logJSON            bool
	// asJSON is the flag --json, which only some commands have.
	asJSON bool
}

func (g *globals) setUpLog() error {
	var level slog.Level
	if err := level.UnmarshalText([]byte(g.logLevel)); err != nil {
		return fmt.Errorf("--log-level must be debug, info, warn or error, not %q", g.logLevel)
	}
	var handler slog.Handler = slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})
	if g.logJSON {
		handler = slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})
	}
	slog.SetDefault(slog.New(handler))
	return nil
}

// enter takes a command's DIR argument, which is relative to -C.
func (g *globals) enter(args []string) {
	if len(args) == 0 {
		return
	}
	if filepath.IsAbs(args[0]) {
		g.dir = args[0]
	} else {
		g.dir = filepath.Join(g.dir, args[0])
	}
}

// connection says how a command uses the site.
type connection struct {
	// reviewed sends the owner's writes to a change.
	reviewed bool
	// lasting is for a command that stays, and so has to watch for hand edits.
	lasting bool
	// review is for a server.
	review app.ReviewOptions
	// openID is the provider that a server lets people sign in with.
	openID signin.OpenID
	// quota is what a server allows each token.
	quota quota.Limits
	// opened, if set, is told of the site each time this process becomes its owner.
	opened func(*app.App)
}

// withSite runs use with a client that reaches the site, through the process
// that has it open or else by opening it.
func (g *globals) withSite(how connection, use func(*control.Client) error) error {
	dir, err := gitdir.Find(g.dir)
	if errors.Is(err, gitdir.ErrNotFound) {
		return fmt.Errorf("%s: %w", g.dir, core.ErrNoSite)
	} else if err != nil {
		return err
	}
	if err := core.CheckFormats(dir, g.state, g.branch); err != nil {
		return err
	}
	person := repo.Person(dir)
	options := control.Options{
		Dir: dir.Private(), Name: person.Name, Direct: !how.reviewed, Branch: g.branch,
		Open: func() (*control.Backend, error) { return g.open(how) },
	}
	if dir.Config.Bool("galley.showemail", false) {
		options.ShownEmail = person.Email
	}
	if g.state != "" {
		options.StateDir, err = filepath.Abs(g.state)
		if err != nil {
			return err
		}
	}
	client := control.New(options)
	return errors.Join(use(client), client.Close())
}

func (g *globals) open(how connection) (*control.Backend, error) {
	how.review.SigningPassphrase = os.Getenv("GALLEY_SIGNING_PASSPHRASE")
	opening.Store(true)
	defer opening.Store(false)
	site, err := app.Open(g.dir, app.Options{Options: core.Options{Branch: g.branch, State: g.state, Watch: how.lasting}, Review: how.review, OpenID: how.openID, Quota: how.quota})
	if err != nil {
		return nil, err
	}
	if how.opened != nil {
		how.opened(site)
	}
	return &control.Backend{Catalogue: site.Catalogue, Accounts: site.Accounts, Local: site.Local, Branch: site.Site.Branch, StateDir: site.Site.StateDir, Close: site.Close}, nil
}
