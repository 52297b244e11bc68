package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/control"
)

func tokenCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "token", Short: "Create, list and revoke agents' tokens"}
	cmd.AddCommand(reading(g, "list", "List the tokens", (*control.Client).ListTokens, printTokens))
	cmd.AddCommand(tokenCreateCommand(g), &cobra.Command{
		Use: "revoke ID", Short: "End a token at once", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withSite(connection{}, func(client *control.Client) error { return client.RevokeToken(cmd.Context(), args[0]) })
		},
	})
	return cmd
}

func tokenCreateCommand(g *globals) *cobra.Command {
	var request accounts.TokenRequest
	var scopes []string
	var lifetime time.Duration
	cmd := &cobra.Command{
		Use: "create NAME --role ROLE", Short: "Print a new token for the agent NAME", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Name = args[0]
			for _, scope := range scopes {
				request.Scopes = append(request.Scopes, access.Scope(scope))
			}
			if lifetime != 0 {
				request.ExpiresAt = time.Now().Add(lifetime)
			}
			return g.withSite(connection{}, func(client *control.Client) error {
				issued, err := client.CreateToken(cmd.Context(), request)
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), issued.Secret)
				}
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&request.Role), "role", "", "subscriber, contributor, author, editor, admin, or a role that .galley/config.yaml defines")
	flags.StringSliceVar(&scopes, "scopes", nil, "what the token may reach (default: all that the role can use, short of admin and transfer)")
	flags.BoolVar(&request.Direct, "direct", false, "write to the live branch, without review")
	flags.StringArrayVar(&request.Paths, "paths", nil, "the only folders, files or globs that the token writes, between commas")
	flags.BoolVar(&request.ChangeRole, "change-role", false, "give an existing agent this role, for all its tokens")
	flags.DurationVar(&lifetime, "expires", 0, "how long the token lasts, such as 720h (default: until revoked)")
	cobra.CheckErr(cmd.MarkFlagRequired("role"))
	return cmd
}

func printTokens(to io.Writer, tokens []accounts.Token) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tROLE\tWRITES\tEXPIRES\tSCOPES")
	for _, t := range tokens {
		writes, expires := "reviewed", "never"
		if t.Direct {
			writes = "direct"
		}
		if len(t.Paths) > 0 {
			writes += " to " + strings.Join(t.Paths, ",")
		}
		if !t.ExpiresAt.IsZero() {
			expires = t.ExpiresAt.Format(time.RFC3339)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", t.ID, t.Name, t.Roles, writes, expires, scopesOf(t))
	}
	return table.Flush()
}

// scopesOf spares a table the twenty scopes that a role has by default; --json lists them.
func scopesOf(t accounts.Token) string {
	if len(t.Roles) == 1 && slices.Equal(t.Scopes, t.Roles[0].DefaultScopes()) {
		return "default"
	}
	names := make([]string, len(t.Scopes))
	for i, scope := range t.Scopes {
		names[i] = string(scope)
	}
	return strings.Join(names, ",")
}
