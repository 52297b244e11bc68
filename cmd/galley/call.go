package main

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/localfiles"
	"github.com/galley-cms/galley/server/control"
)

func callCommand(g *globals) *cobra.Command {
	var folders []string
	cmd := &cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call any tool as the local owner; JSON may be - for standard input", Args: cobra.RangeArgs(1, 2),
		ValidArgsFunction: g.completeTool,
		Example:           `  galley call content_get '{"collection": "posts", "id": "hello"}'`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			arguments := []byte("{}")
			if len(args) == 2 {
				arguments = []byte(args[1])
			}
			if string(arguments) == "-" {
				arguments, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), mcp.MaxCallBytes+1))
				if err != nil {
					return err
				} else if len(arguments) > mcp.MaxCallBytes {
					return mcp.TooLarge(mcp.MaxCallBytes)
				}
			}
			return g.withSite(connection{}, func(client *control.Client) error {
				result, err := localfiles.From(folders, client).Call(cmd.Context(), args[0], bytes.TrimPrefix(arguments, []byte("\ufeff")))
				if err != nil {
					return err
				}
				return printJSON(cmd.OutOrStdout(), jsontext.Value(result))
			})
		},
	}
	cmd.Flags().Bool("json", true, "print as JSON, as it always does")
	uploadFlag(cmd, &folders)
	return cmd
}

func mcpCommand(g *globals) *cobra.Command {
	var direct bool
	var folders []string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Speak MCP on standard input and output, as the local owner", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withSite(connection{reviewed: !direct, lasting: true}, func(client *control.Client) error {
				return mcp.ServeStdio(cmd.Context(), localfiles.From(folders, client), cmd.InOrStdin(), cmd.OutOrStdout(), mcp.Options{Version: version()})
			})
		},
	}
	cmd.Flags().BoolVar(&direct, "direct", false, "write to the live branch, without review")
	uploadFlag(cmd, &folders)
	return cmd
}

func uploadFlag(cmd *cobra.Command, folders *[]string) {
	cmd.Flags().StringArrayVar(folders, "upload-from", nil, "let media_upload read files in this `folder`; may be repeated")
}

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
