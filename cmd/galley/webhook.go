package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/server/webhooks"
)

func webhookCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "webhook", Short: "Add, list and remove the URLs that are called when live content changes"}
	all := local[[]webhooks.Listed](webhooks.ListTool, none{})
	cmd.AddCommand(reading(g, "list", "List the webhooks, and how their deliveries went", all, printWebhooks))
	cmd.AddCommand(webhookAddCommand(g), &cobra.Command{
		Use: "remove NAME", Short: "Stop calling a URL", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := ask(g, cmd, local[none](webhooks.RemoveTool, webhooks.Named{Name: args[0]}))
			return err
		},
	})
	return cmd
}

func webhookAddCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "add NAME URL", Short: "Call URL when live content changes; prints the secret that signs the calls", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			add := local[webhooks.Added](webhooks.AddTool, webhooks.Target{Name: args[0], URL: args[1]})
			return answer(g, cmd, add, func(to io.Writer, added webhooks.Added) error {
				return printf(to, "%s\n", added.Secret)
			})
		},
	}
}

func printWebhooks(to io.Writer, list []webhooks.Listed) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tORIGIN\tLAST DELIVERED\tPENDING")
	for _, h := range list {
		delivered, pending := "never", cmp.Or(fmt.Sprintf("%.12s", h.Pending), "nothing")
		if h.DeliveredAt != nil {
			delivered = string(*h.DeliveredAt)
		}
		if h.Attempts > 0 {
			pending += fmt.Sprintf(" (attempt %d: %s)", h.Attempts, h.Failure)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", h.Name, h.Origin, delivered, pending)
	}
	return table.Flush()
}
