package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/server/app"
)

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
