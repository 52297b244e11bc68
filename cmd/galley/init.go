package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/fixtures"
)

func initCommand(g *globals) *cobra.Command {
	var empty, dryRun, allowPublic bool
	cmd := &cobra.Command{
		Use: "init [DIR]", Short: "Make a site, or adopt the one that is there", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			g.enter(args)
			options := setup.Options{Keys: &publishing.Keyring{StateDir: g.state}, AllowPublic: allowPublic}
			if !empty {
				options.Starter = fixtures.Starter()
			}
			report, err := initSite(cmd, g.dir, options, dryRun)
			switch {
			case errors.Is(err, setup.ErrIsSite):
				cmd.PrintErrf("%s is a Galley site already.\n", g.dir)
				return offerFiles(cmd, g.dir)
			case err != nil:
				return err
			case g.asJSON:
				return printJSON(cmd.OutOrStdout(), report)
			}
			err = printReport(cmd.OutOrStdout(), report)
			if err == nil && report.Site != nil && !report.DryRun {
				_, err = fmt.Fprint(cmd.OutOrStdout(), buildAdvice(builds.Suggest(report.Site)))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&empty, "empty", false, "leave out the starter content")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be adopted, and write nothing")
	cmd.Flags().BoolVar(&allowPublic, "allow-public", false, "adopt the site even if its host would serve drafts and documents")
	cmd.Flags().BoolVar(&g.asJSON, "json", false, "print the report as JSON")
	return cmd
}

// offerFiles names the site's own files that agents cannot reach yet.
func offerFiles(cmd *cobra.Command, dir string) error {
	globs, err := setup.UnlistedFiles(cmd.Context(), dir)
	if len(globs) > 0 {
		cmd.PrintErrf("It has navigation, data or settings that agents cannot edit. To let them, add these under files in %s, and commit:\n", config.Path)
	}
	for _, glob := range globs {
		cmd.PrintErrf("  - %q\n", glob)
	}
	return err
}

// initSite shows its progress if a person is watching.
func initSite(cmd *cobra.Command, dir string, options setup.Options, dryRun bool) (*setup.Report, error) {
	progress := newMeter(cmd.ErrOrStderr())
	progress.show("Reading the repository")
	defer progress.clear()
	options.Progress = func(files int) {
		if files%250 == 0 {
			progress.show(fmt.Sprintf("Read %d files", files))
		}
	}
	if dryRun {
		return options.Preview(dir)
	}
	return options.Init(cmd.Context(), dir)
}

func printReport(to io.Writer, report *setup.Report) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	made, adopted, added, changed := "Made", "Adopted", "Added", "Changed"
	if report.DryRun {
		made, adopted, added, changed = "Would make", "Would adopt", "Would add", "Would change"
	}
	did := made + " a site"
	if report.Adopted {
		did = adopted + " the site"
		if report.Generator != "" {
			did += " (" + strings.TrimSuffix(report.Generator+", "+report.Folder, ", ") + ")"
		}
	}
	fmt.Fprintf(table, "%s in %s, on the branch %s.\n", did, report.Root, report.Branch)
	for _, c := range report.Collections {
		fmt.Fprintf(table, "  %s\t%d\t%s\t%s\n", c.Slug, c.Entries, c.Path, c.Example)
	}
	if len(report.Locales) > 1 {
		fmt.Fprintf(table, "Locales: %s\n", strings.Join(report.Locales, ", "))
	}
	if media := report.Media; media != nil {
		fmt.Fprintf(table, "Media: %s, referred to as %s\n", media.Folder, cmp.Or(media.Prefix, "a relative path"))
	}
	for _, skipped := range report.Skipped {
		if skipped.Line > 0 {
			skipped.Path += ":" + strconv.Itoa(skipped.Line)
		}
		fmt.Fprintf(table, "Skipped %s: %s\n", skipped.Path, skipped.Reason)
	}
	for _, ignore := range report.Ignores {
		fmt.Fprintf(table, "%s %s to %s: %s\n", added, strings.Join(ignore.Lines, " and "), ignore.Path, ignore.Reason)
	}
	for _, exposure := range report.Mended {
		fmt.Fprintf(table, "%s %s to %s: %s drafts and documents\n", changed, exposure.Path, exposure.Remedy, exposure.Effect())
	}
	for _, note := range report.Notes {
		fmt.Fprintln(table, note)
	}
	return table.Flush()
}
