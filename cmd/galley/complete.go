package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/server/control"
)

// completeTool offers the site's tools, its plugins' among them, as a first argument.
func (g *globals) completeTool(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	err := g.withSite(connection{}, func(client *control.Client) error {
		listing, err := client.List(cmd.Context())
		for _, tool := range listing.Tools {
			if strings.HasPrefix(tool.Name, typed) {
				names = append(names, cobra.CompletionWithDesc(tool.Name, tool.Title))
			}
		}
		return err
	})
	if err != nil {
		cobra.CompErrorln(err.Error())
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
