package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
)

func statusCommand(g *globals) *cobra.Command {
	return g.withJSON(&cobra.Command{
		Use: "status", Short: "Say how the site stands with its remote and its checkout; fails if that needs attention", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := ask(g, cmd, local[remote.Standing](remote.StandingTool, none{}))
			if err == nil {
				err = show(g, cmd, status, printStatus)
			}
			if err == nil && status.Stopped != "" {
				return errors.New("the site takes no writes")
			}
			if err == nil && status.Sync != nil && len(status.Sync.Troubles) > 0 {
				return errors.New("the site is out of step with its remote")
			}
			if err == nil && slices.ContainsFunc(status.Displaced, needsAttention) {
				return errors.New("writes or saves have been displaced; restore or dismiss them")
			}
			return err
		},
	})
}

// needsAttention is false for an uncommitted edit, which is most often meant.
func needsAttention(d core.Displaced) bool { return d.Kind != core.UndoneInFiles }

func printStatus(to io.Writer, s remote.Standing) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	writes := "direct, or on a change for reviewed tokens"
	switch {
	case s.Stopped != "":
		writes = "refused; " + s.Stopped
	case s.Writer != "":
		writes = "refused; this is a replica of " + s.Writer
	case s.Protected:
		writes = "all on changes, since the branch is protected"
	}
	if s.Signed {
		writes += "; signed"
	}
	fmt.Fprintf(table, "Branch\t%s at %.12s\nWrites\t%s\nChanges\t%d open\nRemote\t%s\n", s.Branch, s.Head, writes, s.OpenChanges, cmp.Or(s.Remote, "none"))
	switch {
	case s.Sync == nil && s.Remote != "":
		fmt.Fprintln(table, "Sync\toff; it needs `galley serve --sync` or --follow")
	case s.Sync != nil && s.Sync.SyncedAt == nil:
		fmt.Fprintf(table, "Sync\tnot in step since the server started; commits to push: %d\n", s.Sync.Unpushed)
	case s.Sync != nil:
		fmt.Fprintf(table, "Sync\tlast in step at %s; commits to push: %d\n", *s.Sync.SyncedAt, s.Sync.Unpushed)
	}
	if s.Sync != nil {
		for _, trouble := range s.Sync.Troubles {
			fmt.Fprintf(table, "Trouble\t%s: %s\n", trouble.Kind, trouble.Message)
		}
	}
	for _, d := range s.Displaced {
		fmt.Fprintf(table, "Displaced\t%s\n\tTo restore: %s\n", d.Message, d.Restore)
		if d.Dismiss != "" {
			fmt.Fprintf(table, "\tTo dismiss: %s\n", d.Dismiss)
		}
	}
	return table.Flush()
}

func restoreCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "restore BRANCH", Short: "Bring back writes that a Git command dropped; `galley status` names the branch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			restore := local[none](app.RestoreTool, app.RestoreInput{Branch: args[0]})
			return answer(g, cmd, restore, func(to io.Writer, _ none) error {
				return printf(to, "Restored. You can delete the branch: git branch -D %s\n", args[0])
			})
		},
	}
}
