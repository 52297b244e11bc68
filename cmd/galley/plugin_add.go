package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp/plugins"
)

// pluginFlags are those that a Registration cannot take as they are typed.
type pluginFlags struct {
	env, headers, permissions []string
	toolRoles                 map[string]string
	timeout                   time.Duration
}

func pluginAddCommand(g *globals) *cobra.Command {
	var r plugins.Registration
	var typed pluginFlags
	cmd := &cobra.Command{
		Use: "add ID (--url URL | -- COMMAND [ARG...])", Short: "Register an MCP server; it is off until enabled", Args: cobra.MinimumNArgs(1),
		Example: "  galley plugin add reading --role author -- readingtime\n  galley plugin add seo --url https://seo.example.com/mcp --header 'Authorization: Bearer KEY'",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			r.ID = args[0]
			r.Command, err = anchored(args[1:])
			if err = errors.Join(err, typed.fill(&r)); err != nil {
				return err
			}
			return answer(g, cmd, local[plugins.Listed](plugins.AddTool, r), func(to io.Writer, _ plugins.Listed) error {
				return printf(to, "Added %s. It is off until you run: galley plugin enable %[1]s\n", r.ID)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&r.URL, "url", "", "the Streamable HTTP endpoint of a plugin that runs elsewhere")
	flags.StringArrayVar(&typed.headers, "header", nil, "'Name: value' to send to the URL; may be repeated")
	flags.StringArrayVar(&typed.env, "env", nil, "NAME=value for the command, or NAME to copy its present value; may be repeated")
	flags.StringVar((*string)(&r.Role), "role", string(access.Admin), "the lowest role that may call the tools")
	flags.StringToStringVar(&typed.toolRoles, "tool-role", nil, "TOOL=ROLE, in place of --role for one tool")
	flags.StringSliceVar(&typed.permissions, "permission", nil, "permissions that callers need too, such as pages:publish")
	flags.StringSliceVar(&r.Only, "only", nil, "offer only these tools")
	flags.StringSliceVar(&r.ReadOnly, "read-only", nil, "tools that you know to change nothing, though the plugin does not say so")
	flags.DurationVar(&typed.timeout, "timeout", 0, "how long a call may take (default 30s)")
	return cmd
}

func (f pluginFlags) fill(r *plugins.Registration) error {
	r.Env, r.Headers, r.ToolRoles = map[string]string{}, map[string]string{}, map[string]access.Role{}
	r.TimeoutMillis = int(f.timeout.Milliseconds())
	for _, variable := range f.env {
		name, text, given := strings.Cut(variable, "=")
		if !given {
			text, given = os.LookupEnv(name)
			if !given {
				return fmt.Errorf("--env %s: it is not set here; set it, or write %[1]s=value", name)
			}
		}
		r.Env[name] = text
	}
	for _, header := range f.headers {
		name, text, given := strings.Cut(header, ":")
		if !given {
			return errors.New("--header takes 'Name: value'")
		}
		r.Headers[strings.TrimSpace(name)] = strings.TrimSpace(text)
	}
	for tool, role := range f.toolRoles {
		r.ToolRoles[tool] = access.Role(role)
	}
	for _, name := range f.permissions {
		r.Permissions = append(r.Permissions, access.Permission(name))
	}
	return nil
}

// anchored makes a command mean the same in the server's process as here: the
// program, and arguments that start with ./ or ../, become absolute paths.
func anchored(command []string) (_ []string, err error) {
	for i, word := range command {
		if i == 0 {
			word, err = exec.LookPath(word)
			if err != nil {
				return nil, err
			}
		}
		if slashed := filepath.ToSlash(word); i == 0 || strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") {
			command[i], err = filepath.Abs(word)
			if err != nil {
				return nil, err
			}
		}
	}
	return command, nil
}
