package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// explainMisuse makes the commands below parent answer wrong arguments with
// their usage. Left alone, cobra reports success for `galley token revok ID`.
func explainMisuse(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if !cmd.Runnable() {
			cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				err := check(cmd, args)
				switch {
				case err == nil:
					return nil
				case cmd.HasSubCommands():
					return fmt.Errorf("%w; `%s --help` lists its commands", err, cmd.CommandPath())
				}
				return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
			}
		}
		explainMisuse(cmd)
	}
}
