package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/scale"
)

func scaleCommand() *cobra.Command {
	var m measuring
	var options scale.Options
	cmd := &cobra.Command{
		Use: "scale", Short: "Measure start-up, memory, calls and Git's files on a very large site", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return measure(cmd, &m, func(r *rig.Rig, only *regexp.Regexp) ([]scale.Row, error) {
				options.Large, options.Only = m.spec, only
				return scale.Run(r, options)
			}, printFigures)
		},
	}
	m.declare(cmd, "measure only the parts that this `expression` matches: "+strings.Join(scale.Parts, ", "))
	specFlags(cmd, &m.spec)
	flags := cmd.Flags()
	flags.IntVar(&m.spec.Entries, "entries", 100_000, "the size of the large site")
	flags.StringVar(&options.LargeDir, "site", "", "copy the large site from this `folder`, which generate made with the same --seed")
	flags.IntVar(&options.Small, "small", 1000, "the size of the site that it is compared with")
	flags.IntVar(&options.Folder, "folder", 10_000, "the size of the site whose one folder takes the publishes")
	flags.IntVar(&options.Publishes, "publishes", 10_000, "how many one-line publishes")
	flags.IntVar(&options.Pulled, "pulled", 1000, "how many files a pull changes, up to half of the large site")
	flags.DurationVar(&options.Period, "for", 2*time.Second, "how long each kind of call is repeated")
	return cmd
}

func printFigures(to io.Writer, rows []scale.Row) {
	fmt.Fprintln(to, "PART\tWHAT\t    FIGURE\tTARGET")
	for _, row := range rows {
		target := ""
		if row.Limit > 0 {
			target = fmt.Sprintf("under %g", row.Limit)
			if row.Value >= row.Limit {
				target += ": missed"
			}
		}
		fmt.Fprintf(to, "%s\t%s\t%10.2f %s\t%s\n", row.Part, row.Name, row.Value, row.Unit, target)
	}
}
