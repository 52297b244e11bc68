package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/cmd/galley-bench/internal/rig"
	"github.com/galley-cms/galley/cmd/galley-bench/internal/sweep"
)

type sweeping struct {
	measuring
	sizes  []int
	dirs   []string
	rounds int
}

func sweepCommand() *cobra.Command {
	var s sweeping
	cmd := &cobra.Command{
		Use: "galley-bench", Short: "Time every tool, command and console page, and print the slowest first", Args: cobra.NoArgs,
		Long: `Time every tool, command and console page, and print the slowest first. Every reply is checked.

The ways are mcp, rest, cli (the command line while a server runs), cli-alone (without one) and console.
Sites are made in the folder for temporary files, so TMPDIR chooses the disk.`,
		Example: `  galley-bench --entries 10000 --only '^mcp content_'` + "\n  galley-bench --site ../blog",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if s.rounds < 1 {
				return errors.New("--rounds must be at least 1")
			}
			if len(s.dirs) > 0 && !cmd.Flags().Changed("entries") {
				s.sizes = nil
			}
			return measure(cmd, &s.measuring, s.run, printTimes)
		},
	}
	s.declare(cmd, "time only what this `expression` matches in a way and a name, such as \"rest content_get\"")
	specFlags(cmd, &s.spec)
	cmd.Flags().IntSliceVar(&s.sizes, "entries", []int{100, 10_000}, "the sizes of the generated sites")
	cmd.Flags().StringArrayVar(&s.dirs, "site", nil, "time a copy of the site in this `folder`; may be repeated")
	cmd.Flags().IntVar(&s.rounds, "rounds", 3, "how often each thing is timed")
	return cmd
}

func (s *sweeping) run(r *rig.Rig, only *regexp.Regexp) (all []sweep.Row, err error) {
	add := func(name string, prepare func() (*rig.Site, error)) error {
		site, err := prepare()
		if err != nil {
			return err
		}
		rows, err := sweep.Run(site, sweep.Options{Rounds: s.rounds, Only: only})
		for _, row := range rows {
			row.Site = name
			all = append(all, row)
		}
		return errors.Join(err, site.Discard())
	}
	for _, dir := range s.dirs {
		if err := add(filepath.Base(dir), func() (*rig.Site, error) { return r.Copy(dir) }); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
	}
	for _, s.spec.Entries = range s.sizes {
		if err := add(fmt.Sprint(s.spec.Entries, " entries"), func() (*rig.Site, error) { return r.Generate(s.spec) }); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b sweep.Row) int { return cmp.Compare(b.Median, a.Median) })
	return all, nil
}

func printTimes(to io.Writer, rows []sweep.Row) {
	fmt.Fprintln(to, "MEDIAN MS\t WORST MS\tSITE\tWAY\tWHAT")
	for _, row := range rows {
		fmt.Fprintf(to, "%9.2f\t%9.2f\t%s\t%s\t%s\n", row.Median, row.Worst, row.Site, row.Way, row.Name)
	}
}
