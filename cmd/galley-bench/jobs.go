package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/jobs"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
)

func jobsCommand() *cobra.Command {
	var m measuring
	var options jobs.Options
	cmd := &cobra.Command{
		Use: "jobs", Short: "Count the calls and bytes of an agent's usual jobs", Args: cobra.NoArgs,
		Long: `Do seven jobs by script on a Hugo, a Docusaurus, a VitePress and an MkDocs site, through MCP with an editor's
reviewed token. Each is submitted and merged, its result is checked, and the site's own generator then builds it.`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if !slices.Contains([]jobs.When{jobs.AfterEach, jobs.AfterLast, jobs.Never}, options.Build) {
				return errors.New("--build must be each, last or never")
			}
			options.NodeModules, err = filepath.Abs(options.NodeModules)
			if err != nil {
				return err
			}
			return measure(cmd, &m, func(r *rig.Rig, only *regexp.Regexp) ([]jobs.Row, error) {
				options.Only = only
				return jobs.Run(cmd.Context(), r, options)
			}, printJobs)
		},
	}
	m.declare(cmd, "only the generators that this `expression` matches")
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Build), "build", string(jobs.AfterEach), "after which jobs to build: each, last or never")
	flags.StringVar(&options.NodeModules, "node-modules", "fixtures/generators/node_modules", "the `folder` with Docusaurus and VitePress")
	return cmd
}

func printJobs(to io.Writer, rows []jobs.Row) {
	fmt.Fprintln(to, "SITE\tJOB\tCALLS\tBYTES\tBUILT")
	for _, row := range rows {
		fmt.Fprintf(to, "%s\t%s\t%d\t%d\t%t\n", row.Site, row.Job, row.Calls, row.Bytes, row.Built)
	}
}
