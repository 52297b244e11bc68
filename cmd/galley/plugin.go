package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/mcp/plugins"
)

func pluginCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "plugin", Short: "Offer the tools of other MCP servers beside Galley's own"}
	cmd.AddCommand(pluginAddCommand(g),
		reading(g, "list", "List the plugins and their tools", local[[]plugins.Listed](plugins.ListTool, none{}),
			printPlugins),
		pluginSwitchCommand(g, "enable", plugins.EnableTool, "Start a plugin and offer its tools; again, to take up changes to them"),
		pluginSwitchCommand(g, "disable", plugins.DisableTool, "Stop a plugin and withdraw its tools"),
		pluginSwitchCommand(g, "remove", plugins.RemoveTool, "Stop a plugin and forget it, with its secrets"))
	return cmd
}

func pluginSwitchCommand(g *globals, verb, tool, short string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			listed, err := ask(g, cmd, local[plugins.Listed](tool, plugins.Named{ID: args[0]}))
			if err != nil || !listed.Enabled {
				return err
			}
			return printPlugins(cmd.OutOrStdout(), []plugins.Listed{listed})
		},
	}
}

func printPlugins(to io.Writer, list []plugins.Listed) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, p := range list {
		state := "off"
		if p.Enabled {
			state = "on"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", p.ID, state, p.Target)
		for _, tool := range p.Tools {
			effect := "may write, outside review"
			if tool.ReadOnly {
				effect = "read-only"
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", tool.Name, tool.Role, effect)
		}
		for _, tool := range p.Skipped {
			fmt.Fprintf(table, "  %q\tskipped\t%s\n", tool.Name, tool.Reason)
		}
	}
	return table.Flush()
}
