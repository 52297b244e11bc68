package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/app"
)

func userCommand(g *globals) *cobra.Command {
	user := &cobra.Command{Use: "user", Short: "Add people, give them sign-in links, and manage people and agents"}
	user.AddCommand(userAddCommand(g),
		reading(g, "list", "List the people and the agents", local[[]accounts.Account](app.UserList, none{}), printAccounts),
		&cobra.Command{
			Use: "link NAME", Short: "Print a link that signs a person in once, and lets them choose a password", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				return printLink(cmd, g, app.UserLink, app.UserRequest{Name: args[0]})
			},
		},
		userEditCommand(g, app.UserDisable, 1, "disable NAME", "Shut a person or an agent out at once"),
		userEditCommand(g, app.UserEnable, 1, "enable NAME", "Let a person or an agent back in"),
		userEditCommand(g, app.UserRole, 2, "role NAME ROLE", "Give a person or an agent another role"),
		userEditCommand(g, app.UserEmail, 2, "email NAME ADDRESS", "Set the address that a person signs in with"))
	return user
}

func userAddCommand(g *globals) *cobra.Command {
	var invitation accounts.Invitation
	cmd := &cobra.Command{
		Use: "add NAME --role ROLE", Short: "Add a person, and print their sign-in link", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			invitation.Name = args[0]
			return printLink(cmd, g, app.UserAdd, invitation)
		},
	}
	cmd.Flags().StringVar((*string)(&invitation.Role), "role", "", "subscriber, contributor, author, editor, admin, or a role that .galley/config.yaml defines")
	cmd.Flags().StringVar(&invitation.Email, "email", "", "their address, which signing in with OpenID Connect needs")
	cobra.CheckErr(cmd.MarkFlagRequired("role"))
	return cmd
}

// printLink prints the link alone on standard output.
func printLink(cmd *cobra.Command, g *globals, tool string, in any) error {
	return answer(g, cmd, local[app.SignInLink](tool, in), func(to io.Writer, made app.SignInLink) error {
		if made.Server == "" {
			cmd.PrintErrln("The site is not being served. Start galley serve; if it has another address, put that in the link.")
		}
		return printf(to, "%s\n", made.Link.URL(cmp.Or(made.Server, "http://127.0.0.1:4747")))
	})
}

func userEditCommand(g *globals, tool string, arguments int, use, short string) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(arguments),
		RunE: func(cmd *cobra.Command, args []string) error {
			request := app.UserRequest{Name: args[0]}
			if len(args) > 1 {
				request.Value = args[1]
			}
			_, err := ask(g, cmd, local[none](tool, request))
			return err
		},
	}
}

func printAccounts(to io.Writer, listed []accounts.Account) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tKIND\tROLE\tEMAIL\tSTATE")
	for _, account := range listed {
		state := "enabled"
		switch {
		case account.Disabled:
			state = "disabled"
		case !account.SignedInAt.IsZero():
			state = "signed in " + account.SignedInAt.Format(time.DateOnly)
		case account.Kind == access.Person:
			state = "invited"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", account.Name, account.Kind, account.Roles, cmp.Or(account.Email, "-"), state)
	}
	return table.Flush()
}
