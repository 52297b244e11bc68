package main

import (
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/synth"
)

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
