package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/mcp/tools"
)

func buildCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "build", Short: "Set the command that builds the site, so that each change is built before it is merged"}
	setup := local[builds.Setup](tools.ShowBuild, none{})
	cmd.AddCommand(reading(g, "show", "Print how the site is built", setup, printBuildSetup))
	cmd.AddCommand(buildSetCommand(g), &cobra.Command{
		Use: "remove", Short: "Stop building changes, and delete the builds", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := ask(g, cmd, local[none](tools.RemoveBuild, none{}))
			return err
		},
	})
	return cmd
}

func buildSetCommand(g *globals) *cobra.Command {
	var settings builds.Settings
	var timeout time.Duration
	cmd := &cobra.Command{
		Use: "set --output DIR [flags] -- COMMAND...", Short: "Build each change with COMMAND, which writes the site to DIR",
		Example: "  galley build set --output public -- hugo\n  galley build set --output dist -- sh -c 'npm run lint && npm run build'",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if timeout <= 0 || settings.DiskMB <= 0 {
				return errors.New("--timeout and --disk must be more than zero")
			}
			settings.Command, settings.TimeoutSeconds = args, timeout.Seconds()
			for i, name := range settings.Read {
				settings.Read[i], err = filepath.Abs(name)
				if err != nil {
					return err
				}
			}
			return answer(g, cmd, local[builds.Setup](tools.SetBuild, settings), printBuildSetup)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&settings.Output, "output", "", "the folder that the command writes the site to, from the top of the repository")
	flags.StringVar(&settings.Dir, "dir", "", "the folder to run the command in (default: the top of the repository)")
	flags.StringArrayVar(&settings.Env, "env", nil, "pass on the server's environment variable of this `NAME`")
	flags.StringArrayVar(&settings.Use, "use", nil, "give builds this `PATH` of the checkout, which Git does not hold")
	flags.StringArrayVar(&settings.Keep, "keep", nil, "keep this `FOLDER` from one build to the next")
	flags.StringArrayVar(&settings.Read, "read", nil, "let builds read this `PATH` outside the repository")
	flags.IntSliceVar(&settings.Ports, "port", nil, "let builds connect to the service of this machine on this `PORT`")
	flags.DurationVar(&timeout, "timeout", builds.DefaultTimeout, "stop a build after this long")
	flags.Int64Var(&settings.DiskMB, "disk", builds.DefaultDiskMB, "stop a build whose folder grows past this many `MB`")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}

func printBuildSetup(to io.Writer, setup builds.Setup) error {
	if setup.Settings == nil {
		return printf(to, "No build command is set.\n%s", buildAdvice(setup.Suggested))
	}
	confinement := "A build can read only its own folder and the system's programs."
	if !setup.Confined {
		confinement = "This system cannot confine a build: it can read every file that the server can. See docs/builds.md."
	} else if !setup.PortsClosed {
		confinement += " This kernel cannot keep it from local services."
	}
	return printf(to, "Each change is built as set by:\n\n  %s\n\nBuilds run in %s.\n%s\n", setup.Settings, setup.Folder, confinement)
}

// adviseBuilds shows the usual command when a server starts without one.
func (s *serving) adviseBuilds() error {
	setup := s.site.Builds().Setup()
	if setup.Settings != nil || s.review.Remote.Follow != "" {
		return nil
	}
	_, err := io.WriteString(s.out, buildAdvice(setup.Suggested))
	return err
}

// buildAdvice returns a paragraph that shows the usual command, or "" without one.
func buildAdvice(suggested *builds.Settings) string {
	if suggested == nil {
		return ""
	}
	return fmt.Sprintf("\nTo have each change built and previewed before it is merged, run:\n\n  %s\n", suggested)
}
