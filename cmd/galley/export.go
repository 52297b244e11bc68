package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/delivery/export"
	"github.com/galley-cms/galley/content/delivery/export/types"
	"github.com/galley-cms/galley/content/format/inert"
)

func schemaCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "schema", Short: "Describe the site's content to other programs"}
	cmd.AddCommand(schemaExportCommand(g))
	return cmd
}

// withFiles gives a command the flag --ref, and runs use on the site's files as that says. It does not open the site.
func (g *globals) withFiles(cmd *cobra.Command, use func(site *offline.Site, args []string, progress *meter) error) *cobra.Command {
	rev := cmd.Flags().String("ref", "", "the branch, tag or commit to read (default: the working tree, or a bare repository's live branch)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		progress := newMeter(cmd.ErrOrStderr())
		progress.show("Reading the site")
		opening.Store(true) // for good, since such a command keeps all that it reads until it ends
		site, err := offline.Open(cmd.Context(), g.dir, cmp.Or(*rev, g.branch))
		progress.clear()
		if err != nil {
			return err
		}
		defer site.Close()
		return use(site, args, progress)
	}
	return cmd
}

func exportCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "export DIR", Short: "Write the published site to DIR as JSON and media", Args: cobra.ExactArgs(1)}
	cmd.Flags().BoolVar(&g.asJSON, "json", false, "print the report as JSON")
	basePath := cmd.Flags().String("base-path", "", "put this before the links and images in HTML, as in /docs")
	at := cmd.Flags().Time("at", time.Time{}, []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly},
		"leave out the pages that the generator would withhold at this time (default: now)")
	return g.withFiles(cmd, func(site *offline.Site, args []string, progress *meter) error {
		dir := args[0]
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(g.dir, dir)
		}
		if err := site.RequireOutside(dir); err != nil {
			return err
		}
		options := export.Options{Renderer: version(), At: *at, BasePath: *basePath, Progress: progress.counting("Exporting")}
		report, err := export.Write(cmd.Context(), site.Snapshot, dir, options)
		progress.clear()
		if err == nil {
			err = show(g, cmd, report, printExport)
		}
		if err == nil && len(report.Problems) > 0 {
			return errors.New("the export is not complete; correct those files and run it again")
		}
		return err
	})
}

func printExport(to io.Writer, report export.Report) error {
	for _, problem := range report.Problems {
		fmt.Fprintf(to, "error: %s\n", inert.Visible(oneLine(problem.String())))
	}
	for _, name := range report.Spared {
		fmt.Fprintf(to, "warning: %s is no longer exported, but someone has changed it, so it was not removed\n", inert.Visible(oneLine(name)))
	}
	if len(report.Unrendered) > 0 {
		fmt.Fprintf(to, "warning: entries with shortcodes or components that only the site's generator can render: %d, such as %s\n",
			len(report.Unrendered), inert.Visible(oneLine(report.Unrendered[0])))
	}
	return printf(to, "Files: %d written, %d unchanged, %d removed.\n", report.Written, report.Unchanged, report.Removed)
}

func schemaExportCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: "Print the types of what galley export writes, as JSON Schema or TypeScript", Args: cobra.NoArgs}
	format := cmd.Flags().String("format", "json", "json or typescript")
	cmd.Flags().Bool("json", true, "print JSON Schema, as it does unless --format says otherwise")
	return g.withFiles(cmd, func(site *offline.Site, _ []string, _ *meter) (err error) {
		if err := export.RequireSchema(site.Snapshot); err != nil {
			return err
		}
		switch *format {
		case "json":
			return printJSON(cmd.OutOrStdout(), types.Of(site.Snapshot).JSONSchema())
		case "typescript", "ts":
			_, err = io.WriteString(cmd.OutOrStdout(), types.Of(site.Snapshot).TypeScript())
			return err
		}
		return fmt.Errorf("--format must be json or typescript, not %q", *format)
	})
}
