package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/control"
)

func restoreCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "restore BRANCH", Short: "Bring back writes that a Git command dropped; `galley status` names the branch", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withSite(connection{}, func(client *control.Client) error {
				_, err := control.CallLocal[struct{}](cmd.Context(), client, app.RestoreTool, app.RestoreInput{Branch: args[0]})
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "Restored. You can delete the branch: git branch -D %s\n", args[0])
				}
				return err
			})
		},
	}
}
