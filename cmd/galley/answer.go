package main

import (
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/server/control"
)

// query is what a command asks of the site.
type query[Out any] func(*control.Client, context.Context) (Out, error)

// local calls a tool that only commands have.
func local[Out any](tool string, in any) query[Out] {
	return func(client *control.Client, ctx context.Context) (Out, error) {
		return control.CallLocal[Out](ctx, client, tool, in)
	}
}

// offered calls a tool of the catalogue.
func offered[Out any](tool string, in any) query[Out] {
	return func(client *control.Client, ctx context.Context) (Out, error) {
		return control.Call[Out](ctx, client, tool, in)
	}
}

// ask returns the site's answer.
func ask[Out any](g *globals, cmd *cobra.Command, q query[Out]) (out Out, err error) {
	err = g.withSite(connection{}, func(client *control.Client) error {
		out, err = q(client, cmd.Context())
		return err
	})
	return out, err
}

// answer shows the site's answer.
func answer[Out any](g *globals, cmd *cobra.Command, q query[Out], plain func(io.Writer, Out) error) error {
	out, err := ask(g, cmd, q)
	if err != nil {
		return err
	}
	return show(g, cmd, out, plain)
}

// show prints data as JSON, or else for a person.
func show[T any](g *globals, cmd *cobra.Command, data T, plain func(io.Writer, T) error) error {
	if g.asJSON {
		return printJSON(cmd.OutOrStdout(), data)
	}
	return plain(cmd.OutOrStdout(), data)
}

func printJSON[T any](to io.Writer, data T) error {
	text, err := json.Marshal(data, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return printf(to, "%s\n", text)
}

func printf(to io.Writer, format string, args ...any) error {
	_, err := fmt.Fprintf(to, format, args...)
	return err
}

// withJSON gives a command, and those below it, the flag --json.
func (g *globals) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentFlags().BoolVar(&g.asJSON, "json", false, "print as JSON")
	return cmd
}

// reading returns a command without arguments that shows an answer.
func reading[Out any](g *globals, use, short string, q query[Out], plain func(io.Writer, Out) error) *cobra.Command {
	return g.withJSON(&cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return answer(g, cmd, q, plain) },
	})
}

// none is the input or the output of a tool that has none.
type none struct{}
