package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/server/app"
)

func keysCommand(g *globals) *cobra.Command {
	var resign, sure bool
	action := func(use, short string, args cobra.PositionalArgs, command func(args []string) publishing.Command) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			return answer(g, cmd, local[publishing.Outcome](app.KeysTool, command(args)), printKeys)
		}}
	}
	revoke := action("revoke ID", "Make void all that a key has ever signed", cobra.MatchAll(cobra.ExactArgs(1), notEmpty),
		func(args []string) publishing.Command { return publishing.Command{Revoke: args[0], Resign: resign} })
	replace := action("replace-root --yes", "Start over with a new root key, which every consumer then needs", cobra.NoArgs,
		func([]string) publishing.Command { return publishing.Command{ReplaceRoot: true, Resign: resign} })
	replace.Flags().BoolVar(&sure, "yes", false, "give up the old root key, for good")
	replace.PreRunE = func(*cobra.Command, []string) error {
		if !sure {
			return errors.New("this gives up the old root key, and consumers refuse the site until they have the new one; add --yes to go on")
		}
		return nil
	}
	for _, cmd := range []*cobra.Command{revoke, replace} {
		cmd.Flags().BoolVar(&resign, "resign", false, "sign everything again in the same commit")
	}
	cmd := g.withJSON(&cobra.Command{Use: "keys", Short: "Manage the keys that sign pages and components"})
	cmd.AddCommand(revoke, replace,
		action("list", "Show the root key and the signing keys", cobra.NoArgs, func([]string) publishing.Command { return publishing.Command{} }),
		action("rotate", "Sign with a new key from now on", cobra.NoArgs, func([]string) publishing.Command { return publishing.Command{Rotate: true} }),
		action("resign", "Sign with the current key all that earlier ones signed", cobra.NoArgs, func([]string) publishing.Command { return publishing.Command{Resign: true} }),
	)
	return cmd
}

func notEmpty(_ *cobra.Command, args []string) error {
	if args[0] == "" {
		return errors.New("name a key; galley keys list shows their ids")
	}
	return nil
}

func printKeys(to io.Writer, outcome publishing.Outcome) error {
	if outcome.Root == nil {
		return printf(to, "The site has no keys yet. They are made when something is first published.\n")
	}
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Root key: %s\n", base64.StdEncoding.EncodeToString(outcome.Root.PublicKey))
	if !outcome.Held {
		fmt.Fprintln(table, "Its private half is not in this state directory, so nothing can be signed here.")
	}
	fmt.Fprintln(table, "\nID\tCREATED\tSTATE")
	for _, key := range outcome.Keys {
		state := "superseded"
		if key.RevokedAt != 0 {
			state = "revoked"
		} else if key.KeyID == outcome.Current {
			state = "current"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.KeyID, time.UnixMilli(key.CreatedAt).UTC().Format(time.RFC3339), state)
	}
	if outcome.Resigned.Signed > 0 {
		fmt.Fprintf(table, "\nSigned %d files again.\n", outcome.Resigned.Signed)
	}
	for _, skipped := range outcome.Resigned.Skipped {
		fmt.Fprintf(table, "Not signed again: %s\n", skipped)
	}
	return table.Flush()
}
