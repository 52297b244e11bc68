package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
)

// reviewFlags are the flags of serve that concern the remote. Secrets come from
// the environment, since every user of a machine can read a command line.
type reviewFlags struct {
	app.ReviewOptions
	appKeyFile string
}

func (f *reviewFlags) declare(cmd *cobra.Command) {
	flags, r := cmd.Flags(), &f.Remote
	flags.BoolVar(&f.Sync, "sync", false, "fetch from and push to the origin; with GALLEY_FORGE_TOKEN, open pull requests")
	flags.DurationVar(&r.Interval, "sync-interval", remote.DefaultInterval, "the time between fetches")
	flags.DurationVar(&r.Quiet, "quiet-time", remote.DefaultQuiet, "how long a change that was not submitted rests before it is pushed")
	flags.BoolVar(&r.AllowPublic, "allow-public", false, "push even if anyone can read the remote, drafts and trash included")
	flags.BoolVar(&r.Private, "private", false, "take an SSH remote for private if its host does not say")
	flags.BoolVar(&r.Protected, "protected", false, "never push the live branch: send every write through a change")
	flags.StringVar(&r.Fork, "fork", "", "push changes to this Git remote, and nothing to the origin")
	flags.StringVar((*string)(&r.Forge.Kind), "forge", "", "github, gitlab, gitea or forgejo, for a host of your own")
	flags.StringVar(&r.Forge.URL, "forge-url", "", "the forge's front page, if the remote's address does not give it")
	flags.StringVar(&r.Forge.AppID, "github-app", "", "act as the GitHub App with this id")
	flags.StringVar(&f.appKeyFile, "github-app-key", "", "the file of that app's private key")
	flags.StringVar(&r.Follow, "follow", "", "be a read-only replica of the Git repository at this address")
	flags.StringVar(&r.Writer, "writer", "", "where a replica tells clients to write (default: the followed address)")
	flags.StringVar(&f.Builds.Preview.URL, "preview-url", "", "where browsers reach previews, if through a proxy, as in https://*.preview.example.com")
	flags.StringVar(&f.Builds.Preview.Listen, "preview-listen", "", "an address for previews alone (default: a free port, or that of --listen with --preview-url)")
	cmd.MarkFlagsMutuallyExclusive("sync", "follow")
	cmd.MarkFlagsRequiredTogether("github-app", "github-app-key")
}

func (f *reviewFlags) options() (options app.ReviewOptions, err error) {
	options = f.ReviewOptions
	r := &options.Remote
	switch {
	case r.Interval < time.Second || r.Quiet < time.Second:
		return options, errors.New("--sync-interval and --quiet-time must be a second or more")
	case !options.Sync && (r.AllowPublic || r.Private || r.Protected || r.Fork != ""):
		return options, errors.New("--allow-public, --private, --protected and --fork need --sync")
	case r.Writer != "" && r.Follow == "":
		return options, errors.New("--writer needs --follow")
	}
	options.Serving, options.WebhookSecret, r.Forge.Token = true, os.Getenv("GALLEY_WEBHOOK_SECRET"), os.Getenv("GALLEY_FORGE_TOKEN")
	if f.appKeyFile != "" {
		options.Builds.Secrets = []string{f.appKeyFile}
		r.Forge.AppKey, err = os.ReadFile(f.appKeyFile)
		if err != nil {
			return options, fmt.Errorf("--github-app-key: %w", err)
		}
	}
	return options, nil
}
