package main

import (
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/control"
)

// changeCommands are the subcommands of change, which share --json.
type changeCommands struct {
	*globals
	asJSON bool
}

func changeCommand(g *globals) *cobra.Command {
	c := &changeCommands{globals: g}
	cmd := &cobra.Command{Use: "change", Short: "Read, discuss, merge and undo the changes that agents propose"}
	cmd.PersistentFlags().BoolVar(&c.asJSON, "json", false, "print as JSON")
	cmd.AddCommand(c.list(), c.show(), c.build(), c.close(), c.merge(), c.comment(), c.request(), c.correct(), c.drop(), c.resolve(), c.revert(),
		c.verdict("approve", "Approve a change, so that it merges when its mergeAt comes", tools.ApproveChange, "Approved"),
		c.verdict("allow", "Let the code in a change be pushed, and so built", tools.AllowChange, "Allowed the code in"))
	return cmd
}

// callTool is control.CallLocal for a tool of the catalogue.
func callTool[Out, In any](ctx context.Context, client *control.Client, tool string, in In) (out Out, err error) {
	text, err := json.Marshal(in)
	if err == nil {
		text, err = client.Call(ctx, tool, text)
	}
	if err == nil {
		err = json.Unmarshal(text, &out)
	}
	return out, err
}

// show prints data as JSON, or else for a person.
func show[T any](to io.Writer, asJSON bool, data T, plain func(io.Writer, T) error) error {
	if asJSON {
		return printJSON(to, data)
	}
	return plain(to, data)
}

func (c *changeCommands) list() *cobra.Command {
	var in changes.ListInput
	cmd := &cobra.Command{
		Use: "list", Short: "List the open changes", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.withSite(connection{}, func(client *control.Client) error {
				for all := []changes.Info{}; ; {
					page, err := callTool[changes.Page](cmd.Context(), client, "change_list", in)
					if err != nil {
						return err
					}
					all, in.Cursor = append(all, page.Items...), page.NextCursor
					if in.Cursor == "" {
						return show(cmd.OutOrStdout(), c.asJSON, all, printChanges)
					}
				}
			})
		},
	}
	cmd.Flags().BoolVar(&in.All, "all", false, "include merged and closed ones")
	return cmd
}

func (c *changeCommands) show() *cobra.Command {
	return &cobra.Command{
		Use: "show CHANGE", Short: "Print a change with its diff", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.withSite(connection{}, func(client *control.Client) error {
				in := changes.GetInput{Target: changes.Target{Change: args[0]}}
				whole, err := callTool[changes.Detail](cmd.Context(), client, "change_get", in)
				for err == nil && whole.NextDiffOffset > 0 {
					var part changes.Detail
					in.DiffOffset = whole.NextDiffOffset
					part, err = callTool[changes.Detail](cmd.Context(), client, "change_get", in)
					if err == nil && part.Change.Head != whole.Change.Head {
						return fmt.Errorf("%s changed while it was being read; try again", args[0])
					}
					if err == nil {
						*whole.Diff, whole.NextDiffOffset = *whole.Diff+*part.Diff, part.NextDiffOffset
					}
				}
				if err != nil {
					return err
				}
				return show(cmd.OutOrStdout(), c.asJSON, whole, printChange)
			})
		},
	}
}

func (c *changeCommands) close() *cobra.Command {
	var in changes.CloseInput
	cmd := &cobra.Command{
		Use: "close CHANGE", Short: "End a change without merging it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			return c.report(cmd, "Closed", func(client *control.Client) (changes.Result, error) {
				return callTool[changes.Result](cmd.Context(), client, "change_close", in)
			})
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
			return c.report(cmd, done, func(client *control.Client) (changes.Result, error) {
				return control.CallLocal[changes.Result](cmd.Context(), client, tool, in)
			})
		},
	}
	declareHead(cmd, &in)
	return cmd
}

func (c *changeCommands) report(cmd *cobra.Command, done string, act func(*control.Client) (changes.Result, error)) error {
	return c.withSite(connection{}, func(client *control.Client) error {
		result, err := act(client)
		if err != nil {
			return err
		}
		if result.Notice != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), result.Notice)
		}
		return show(cmd.OutOrStdout(), c.asJSON, result.Change, func(to io.Writer, _ changes.Info) error {
			return printResult(to, done, result)
		})
	})
}
