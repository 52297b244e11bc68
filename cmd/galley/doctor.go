package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/review/doctor"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/control"
)

// examining is one run of `galley doctor`.
type examining struct {
	*globals
	review    reviewFlags
	publicURL string
	verbose   bool
}

func doctorCommand(g *globals) *cobra.Command {
	e := &examining{globals: g}
	cmd := &cobra.Command{
		Use: "doctor", Short: "Try the remote, the forge and the rest of the set-up, and say what to change", Args: cobra.NoArgs,
		Long: "Try the set-up of the running server, with reads only. It prints nothing if all is sound.\n" +
			"While no server runs, it takes the flags and the environment that you would give to galley serve.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := e.run(cmd.Context())
			if err == nil {
				err = show(g, cmd, report, e.print)
			}
			switch {
			case err != nil || len(report.Faults()) == 0:
				return err
			case report.Served:
				return errors.New("the running server's set-up has faults; restart it to give it other flags or another token")
			}
			return errors.New("the set-up has faults")
		},
	}
	e.review.declare(cmd)
	cmd.Flags().StringVar(&e.publicURL, "public-url", "", "where clients reach the server, if through a proxy")
	cmd.Flags().BoolVarP(&e.verbose, "verbose", "v", false, "also print what is sound, and what could not be tried")
	cmd.Flags().BoolVar(&e.asJSON, "json", false, "print every result as JSON")
	return cmd
}

func (e *examining) run(ctx context.Context) (report doctor.Report, err error) {
	var own *app.App
	err = e.withSite(connection{opened: func(site *app.App) { own = site }}, func(client *control.Client) error {
		report, err = control.CallLocal[doctor.Report](ctx, client, app.DoctorTool, struct{}{})
		if err != nil || report.Served {
			return err
		}
		if own == nil {
			return errors.New("a command that is no server has the site open; end it, or start galley serve, and try again")
		}
		if e.review.Remote.Follow == "" && remote.OriginOf(own.Site) != "" {
			e.review.Sync = true
		}
		options, err := e.review.options()
		if err == nil {
			report = own.Examine(ctx, options, e.publicURL)
		}
		return err
	})
	return report, err
}

func (e *examining) print(to io.Writer, report doctor.Report) error {
	results := report.Faults()
	if e.verbose {
		results = report.Results
	}
	for _, result := range results {
		if _, err := fmt.Fprintf(to, "%s: %s: %s\n", result.Outcome, result.Subject, result.Message); err != nil {
			return err
		}
	}
	return nil
}
