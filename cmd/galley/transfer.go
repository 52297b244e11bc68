package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/transfer"
)

// transferring holds the flags that export and import share.
type transferring struct {
	*globals
	server, operation string
}

func transferCommand(g *globals) *cobra.Command {
	t := &transferring{globals: g}
	cmd := &cobra.Command{Use: "site", Short: "Export a whole site, or import one from Galley or EmDash"}
	cmd.PersistentFlags().StringVar(&t.server, "server", "",
		"the URL of a server that you have signed in to with galley login (default: the site here)")
	cmd.AddCommand(t.exportCommand(), t.importCommand(), t.abandonCommand())
	return g.withJSON(cmd)
}

// drive repeats a step until its operation is over, which must be as complete.
func drive(cmd *cobra.Command, doing string, step func() (transfer.Step, error)) error {
	progress := newMeter(cmd.ErrOrStderr())
	defer progress.clear()
	for show := progress.counting(doing); ; {
		done, err := step()
		switch op := done.Operation; {
		case err != nil:
			return err
		case done.NextRequestInMs != nil:
			show(op.Progress.Done, op.Progress.Total)
		case op.Error != nil:
			return fmt.Errorf("the %s %s failed: %s", op.Kind, op.ID, op.Error.Message)
		case op.State != transfer.Complete:
			return fmt.Errorf("the %s %s is %s", op.Kind, op.ID, op.State)
		default:
			return nil
		}
	}
}

// command spells a subcommand of `galley site` for the same site as this one.
func (t *transferring) command(words string) string {
	if t.server != "" {
		words += " --server " + t.server
	}
	return "galley site " + words
}

func (t *transferring) abandonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "abandon OPERATION", Short: "Give up an import, and let the site take writes again", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return t.withService(cmd, func(service transferService) error { return service.abandon(cmd.Context(), args[0]) })
		},
	}
}
