package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/control"
	"github.com/galley-cms/galley/server/quota"
	"github.com/galley-cms/galley/server/signin"
)

type serving struct {
	*globals
	listen, publicURL string
	out               io.Writer
	review            reviewFlags
	openID            signin.OpenID
	quota             quota.Limits

	site      *app.App
	listeners []net.Listener
}

func serveCommand(g *globals) *cobra.Command {
	s := &serving{globals: g}
	cmd := &cobra.Command{
		Use: "serve [DIR]", Short: "Serve a site over MCP and REST; a missing or empty DIR gets the starter site", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.enter(args)
			s.out = cmd.OutOrStdout()
			s.openID.ClientSecret = os.Getenv("GALLEY_OIDC_CLIENT_SECRET")
			return s.run(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&s.listen, "listen", "127.0.0.1:4747", "the address to listen on")
	cmd.Flags().StringVar(&s.publicURL, "public-url", "", "where clients reach the server, if through a proxy")
	cmd.Flags().StringVar(&s.openID.Issuer, "oidc-issuer", "", "an OpenID Connect provider that people may sign in with")
	cmd.Flags().StringVar(&s.openID.ClientID, "oidc-client-id", "", "this site's client id there; its secret goes in GALLEY_OIDC_CLIENT_SECRET")
	cmd.Flags().UintVar(&s.quota.PerSecond, "token-rate", 0, "refuse a token's requests past this many a second (default: more than the machine can answer)")
	cmd.Flags().UintVar(&s.quota.AtOnce, "token-concurrency", quota.DefaultAtOnce, "how many of a token's requests are worked on at once; further ones wait")
	s.review.declare(cmd)
	return cmd
}

func (s *serving) run(ctx context.Context) error {
	review, err := s.review.options()
	if err != nil {
		return err
	}
	if isVacant := setup.IsVacant(s.dir); isVacant && review.Remote.Follow != "" {
		if err := remote.Clone(ctx, s.dir, review.Remote); err != nil {
			return err
		}
	} else if isVacant {
		report, err := setup.InitBuilt(ctx, s.dir, fixtures.Starter(), s.state)
		if err == nil {
			err = printReport(s.out, report)
		}
		if err != nil {
			return err
		}
	}
	return s.withSite(connection{lasting: true, review: review, openID: s.openID, quota: s.quota, opened: func(site *app.App) { s.site = site }}, func(client *control.Client) error {
		if _, err := client.Own(ctx, s.bind); err != nil {
			return err
		}
		return s.serve(ctx)
	})
}

func (s *serving) bind() (url string, err error) {
	s.listeners, err = server.Listen(s.listen)
	if err != nil {
		return "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	return s.url(), nil
}

func (s *serving) url() string {
	return strings.TrimSuffix(cmp.Or(s.publicURL, "http://"+s.listeners[0].Addr().String()), "/")
}

func (s *serving) serve(ctx context.Context) error {
	handler, err := s.site.Server(app.Address{URL: s.url(), Proxied: s.publicURL != ""}, version())
	if err == nil {
		err = errors.Join(s.inviteOwner(s.site.Accounts), s.welcome(s.site.Accounts), s.adviseBuilds())
	}
	if err != nil {
		for _, listener := range s.listeners {
			err = errors.Join(err, listener.Close())
		}
		return err
	}
	addThreadsFor(s.site.Site.Live().Count())
	slog.Info("serving", "url", s.url(), "branch", s.site.Site.Branch, "entries", s.site.Site.Live().Count())
	if origin := remote.OriginOf(s.site.Site); origin != "" && !s.review.Sync && s.review.Remote.Follow == "" {
		slog.Warn("nothing is fetched from or pushed to the remote without --sync", "origin", origin)
	}
	defer slog.Info("stopping")
	return handler.Serve(ctx, s.listeners...)
}

// welcome shows how to connect an agent to a site that has no token yet. It
// makes one only for a person at a terminal, since other output ends up in logs.
func (s *serving) welcome(store *accounts.Store) error {
	if len(store.ListTokens()) > 0 || s.review.Remote.Follow != "" {
		return nil
	}
	token := fmt.Sprintf("$(galley -C %q token create agent --role editor)", s.dir)
	if isTerminal(s.out) {
		issued, err := store.CreateToken(accounts.TokenRequest{Name: "agent", Role: access.Editor})
		if err != nil {
			return err
		}
		token = issued.Secret
	}
	return printf(s.out, "\nConnect an agent, whose edits will go to a branch for your review:\n\n"+
		"  claude mcp add --transport http galley %s/mcp --header \"Authorization: Bearer %s\"\n\n", s.url(), token)
}
