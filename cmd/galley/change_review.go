package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/control"
)

func (c *changeCommands) comment() *cobra.Command {
	var in changes.CommentInput
	var resolve bool
	cmd := &cobra.Command{
		Use: "comment CHANGE TEXT", Short: "Start a thread on a change, or answer one", Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			if len(args) > 1 {
				in.Body = args[1]
			}
			if cmd.Flags().Changed("resolve") {
				in.Resolve = &resolve
			}
			return c.reportThread(cmd, "Commented on", offered[changes.Commented]("change_comment", in))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&in.Path, "path", "", "the file that the comment is about")
	flags.StringVar(&in.Quote, "quote", "", "the passage that it is about")
	flags.StringVar(&in.ReplyTo, "reply-to", "", "the thread to answer, as show numbers it")
	flags.BoolVar(&resolve, "resolve", false, "mark the thread as settled")
	return cmd
}

func (c *changeCommands) request() *cobra.Command {
	return &cobra.Command{
		Use: "request CHANGE TEXT", Short: "Ask a change's author for changes", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			in := changes.RequestInput{Target: changes.Target{Change: args[0]}, Body: args[1]}
			return c.reportThread(cmd, "Asked for changes to", local[changes.Commented](tools.RequestChanges, in))
		},
	}
}

func (c *changeCommands) reportThread(cmd *cobra.Command, done string, act query[changes.Commented]) error {
	return answer(c.globals, cmd, act, func(to io.Writer, result changes.Commented) error {
		return printf(to, "%s %s, in thread %s.\n", done, result.Change.ID, result.Thread.ID)
	})
}

func (c *changeCommands) merge() *cobra.Command {
	var in changes.MergeInput
	cmd := &cobra.Command{
		Use: "merge CHANGE", Short: "Put a change, or some of it, on the live branch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			return c.report(cmd, "Merged", local[changes.Result](tools.MergeChange, in))
		},
	}
	declareHead(cmd, &in.Verdict)
	flags := cmd.Flags()
	flags.StringArrayVar(&in.Only, "only", nil, "merge this file or folder, with what it needs; the rest stays open")
	flags.StringArrayVar(&in.Except, "except", nil, "leave this file or folder open, with what needs it")
	flags.BoolVar(&in.Anyway, "anyway", false, "merge although the build has failed, and without waiting for it")
	return cmd
}

func declareHead(cmd *cobra.Command, in *changes.Verdict) {
	cmd.Flags().StringVar(&in.Head, "head", "", "refuse unless the change is still at this commit, as show printed it")
}

func (c *changeCommands) drop() *cobra.Command {
	var in changes.DropInput
	cmd := &cobra.Command{
		Use: "drop CHANGE FILE...", Short: "Take items out of a change", Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change, in.Paths = args[0], args[1:]
			return c.report(cmd, "Dropped", local[changes.Result](tools.DropFromChange, in))
		},
	}
	declareHead(cmd, &in.Verdict)
	return cmd
}

func (c *changeCommands) correct() *cobra.Command {
	var in changes.CorrectInput
	cmd := &cobra.Command{
		Use: "correct CHANGE FILE OLD NEW", Short: "Replace some words of an entry in a change", Args: cobra.ExactArgs(4),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change, in.Path, in.Find, in.Replace = args[0], args[1], args[2], args[3]
			return c.report(cmd, "Corrected", local[changes.Result](tools.CorrectChange, in))
		},
	}
	declareHead(cmd, &in.Verdict)
	cmd.Flags().StringVar(&in.Field, "field", "", "look in this field alone")
	return cmd
}

func (c *changeCommands) resolve() *cobra.Command {
	var in changes.SyncInput
	cmd := &cobra.Command{
		Use: "resolve CHANGE", Short: "Settle a change's conflicts with the live branch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Change = args[0]
			settle := func(client *control.Client, ctx context.Context) (changes.Result, error) {
				if len(in.KeepChange)+len(in.KeepLive) == 0 {
					brief := changes.GetInput{Target: in.Target, Diff: new(false)}
					detail, err := control.Call[changes.Detail](ctx, client, "change_get", brief)
					if err == nil && len(detail.Conflicts) > 0 {
						err = errors.New(inert.Visible("give each conflict to --keep-change or --keep-live:\n" + conflictsText(detail.Conflicts)))
					}
					if err != nil {
						return changes.Result{}, err
					}
				}
				synced, err := control.Call[changes.Synced](ctx, client, "change_sync", in)
				return changes.Result{Change: synced.Change}, err
			}
			return c.report(cmd, "Settled the conflicts of", settle)
		},
	}
	cmd.Flags().StringSliceVar(&in.KeepChange, "keep-change", nil, "a conflict, by its id, in which the change's side stands")
	cmd.Flags().StringSliceVar(&in.KeepLive, "keep-live", nil, "a conflict in which the live branch's side stands")
	return cmd
}

func (c *changeCommands) revert() *cobra.Command {
	return &cobra.Command{
		Use: "revert CHANGE", Short: "Open a change that undoes a merged one, and print its id", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := ask(c.globals, cmd,
				local[changes.Result](tools.RevertChange, changes.Target{Change: args[0]}))
			if err != nil {
				return err
			}
			if result.Notice != "" {
				cmd.PrintErrln(inert.Visible(result.Notice))
			}
			return show(c.globals, cmd, result.Change, func(to io.Writer, info changes.Info) error {
				return printf(to, "%s\n", info.ID)
			})
		},
	}
}
