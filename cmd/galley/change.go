package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/control"
)

// changeCommands are the subcommands of change.
type changeCommands struct{ *globals }

func changeCommand(g *globals) *cobra.Command {
	c := &changeCommands{globals: g}
	cmd := &cobra.Command{Use: "change", Short: "Read, discuss, merge and undo the changes that agents propose"}
	cmd.AddCommand(c.list(), c.show(), c.build(), c.close(), c.merge(), c.comment(), c.request(), c.correct(), c.drop(), c.resolve(), c.revert(),
		c.verdict("approve", "Approve a change, so that it merges when its mergeAt comes", tools.ApproveChange, "Approved"),
		c.verdict("allow", "Let the code in a change be pushed, and so built", tools.AllowChange, "Allowed the code in"))
	return g.withJSON(cmd)
}

func (c *changeCommands) list() *cobra.Command {
	var in changes.ListInput
	cmd := &cobra.Command{
		Use: "list", Short: "List the open changes", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pages := func(client *control.Client, ctx context.Context) (all []changes.Info, _ error) {
				for {
					page, err := control.Call[changes.Page](ctx, client, "change_list", in)
					all, in.Cursor = append(all, page.Items...), page.NextCursor
					if err != nil || in.Cursor == "" {
						return all, err
					}
				}
			}
			return answer(c.globals, cmd, pages, printChanges)
		},
	}
	cmd.Flags().BoolVar(&in.All, "all", false, "include merged and closed ones")
	return cmd
}

func (c *changeCommands) show() *cobra.Command {
	return &cobra.Command{
		Use: "show CHANGE", Short: "Print a change with its diff", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return answer(c.globals, cmd, wholeChange(args[0]), printChange)
		},
	}
}

// wholeChange reads a change with all of its diff.
func wholeChange(name string) query[changes.Detail] {
	return func(client *control.Client, ctx context.Context) (changes.Detail, error) {
		in := changes.GetInput{Target: changes.Target{Change: name}}
		whole, err := control.Call[changes.Detail](ctx, client, "change_get", in)
		for err == nil && whole.NextDiffOffset > 0 {
			in.DiffOffset = whole.NextDiffOffset
			part, err := control.Call[changes.Detail](ctx, client, "change_get", in)
			if err != nil || part.Change.Head != whole.Change.Head {
				return whole, cmp.Or(err, fmt.Errorf("%s changed while it was being read; try again", name))
			}
			*whole.Diff, whole.NextDiffOffset = *whole.Diff+*part.Diff, part.NextDiffOffset
		}
		return whole, err
	}
}

func (c *changeCommands) close() *cobra.Command {
	var in changes.CloseInput
	cmd := &cobra.Command{
		Use: "close CHANGE", Short: "End a change without merging it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			return c.report(cmd, "Closed", offered[changes.Result]("change_close", in))
		},
	}
	cmd.Flags().StringVar(&in.Reason, "reason", "", "what to tell its author")
	return cmd
}

func (c *changeCommands) verdict(verb, short, tool, done string) *cobra.Command {
	var in changes.Verdict
	cmd := &cobra.Command{
		Use: verb + " CHANGE", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			return c.report(cmd, done, local[changes.Result](tool, in))
		},
	}
	declareHead(cmd, &in)
	return cmd
}

func (c *changeCommands) report(cmd *cobra.Command, done string, act query[changes.Result]) error {
	result, err := ask(c.globals, cmd, act)
	if err != nil {
		return err
	}
	if result.Notice != "" {
		cmd.PrintErrln(result.Notice)
	}
	return show(c.globals, cmd, result.Change, func(to io.Writer, _ changes.Info) error {
		return printResult(to, done, result)
	})
}
