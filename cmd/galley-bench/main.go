// Command galley-bench generates sites and times Galley on them.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "galley-bench:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := sweepCommand()
	root.SilenceUsage, root.SilenceErrors, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.AddCommand(generateCommand(), jobsCommand(), scaleCommand())
	return root
}

// measuring holds the flags of the commands that measure.
type measuring struct {
	spec         synth.Spec
	galley, only string
	asJSON       bool
}

func (m *measuring) declare(cmd *cobra.Command, onlyUsage string) {
	cmd.Flags().StringVar(&m.galley, "galley", "", "the `program` to run (default: build it from the source here)")
	cmd.Flags().StringVar(&m.only, "only", "", onlyUsage)
	cmd.Flags().BoolVar(&m.asJSON, "json", false, "print as JSON")
}

// measure prints the rows that work returns, as JSON or through table.
func measure[Row any](cmd *cobra.Command, m *measuring, work func(*rig.Rig, *regexp.Regexp) ([]Row, error), table func(io.Writer, []Row)) error {
	only, err := regexp.Compile(m.only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	r, err := rig.New(cmd.Context(), m.galley, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	rows, err := work(r, only)
	switch err = errors.Join(err, r.Close()); {
	case err != nil:
		return err
	case len(rows) == 0:
		return fmt.Errorf("nothing matches --only %q", m.only)
	case m.asJSON:
		return json.MarshalEncode(jsontext.NewEncoder(cmd.OutOrStdout(), jsontext.WithIndent("  ")), rows)
	}
	columns := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	table(columns, rows)
	return columns.Flush()
}

func generateCommand() *cobra.Command {
	var spec synth.Spec
	cmd := &cobra.Command{
		Use: "generate DIR", Short: "Make a site through Galley's tools, and keep it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return spec.Generate(cmd.Context(), args[0]) },
	}
	cmd.Flags().IntVar(&spec.Entries, "entries", 1000, "how many published entries")
	specFlags(cmd, &spec)
	return cmd
}

// specFlags declares all of a generated site but its size.
func specFlags(cmd *cobra.Command, spec *synth.Spec) {
	cmd.Flags().IntVar(&spec.Body, "body", 2000, "the size of each entry's body in `bytes`")
	cmd.Flags().IntVar(&spec.Commits, "commits", 0, "how many commits (default one for each entry)")
	cmd.Flags().Uint64Var(&spec.Seed, "seed", 1, "the seed of the generated text")
	cmd.Flags().BoolVar(&spec.Sharded, "sharded", false, "put entries in a folder for each month, not all in one")
}
