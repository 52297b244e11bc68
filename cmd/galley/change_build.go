package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/server/control"
)

func (c *changeCommands) build() *cobra.Command {
	return &cobra.Command{
		Use: "build CHANGE", Short: "Build the site with a change in it, and fail unless that passes", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := ask(c.globals, cmd, finishedBuild(args[0]))
			if err != nil {
				return err
			}
			return errors.Join(show(c.globals, cmd, result, printBuild), requirePassed(result.State, args[0]))
		},
	}
}

func finishedBuild(change string) query[builds.Result] {
	return func(client *control.Client, ctx context.Context) (builds.Result, error) {
		for {
			result, err := control.Call[builds.Result](ctx, client, "change_build", changes.Target{Change: change})
			if err != nil || ctx.Err() != nil || result.State != builds.Running {
				return result, errors.Join(err, ctx.Err())
			}
		}
	}
}

func requirePassed(state builds.State, change string) error {
	switch state {
	case builds.Passed:
		return nil
	case builds.Unset:
		return errors.New("no build command is set; `galley build show` suggests one")
	case builds.Held:
		return fmt.Errorf("the change holds code; read it, then run `galley change allow %s`", change)
	}
	return errors.New("the build failed")
}

func printBuild(to io.Writer, result builds.Result) error {
	if result.State == builds.Unset || result.State == "" {
		return nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Build of %.12s: %s\n", result.Commit, result.State)
	if result.Notice != "" {
		fmt.Fprintln(&text, result.Notice)
	}
	for _, f := range result.Findings {
		fmt.Fprintf(&text, "  %s\n", f)
	}
	list := func(verb string, urls []string) {
		for _, url := range urls {
			fmt.Fprintf(&text, "  %-8s %s\n", verb, url)
		}
	}
	list("added", result.Pages.Added)
	list("changed", result.Pages.Changed)
	list("removed", result.Pages.Removed)
	if result.Pages.Unlisted > 0 {
		fmt.Fprintf(&text, "  and %d more pages\n", result.Pages.Unlisted)
	}
	for _, shared := range result.Pages.Shared {
		fmt.Fprintf(&text, "  %-8s %s\n", "shared", shared)
	}
	if result.PreviewURL != "" {
		fmt.Fprintln(&text, "Preview:", result.PreviewURL)
	}
	if result.Log != "" {
		fmt.Fprintf(&text, "\n%s\n", result.Log)
	}
	_, err := io.WriteString(to, inert.Text(text.String()))
	return err
}
