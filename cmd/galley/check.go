package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/server/app"
)

type checkReport struct {
	// Commit is "" where there is none, as in a plain folder.
	Commit string `json:"commit"`
	// Uncommitted counts the files that were read from the working tree instead.
	Uncommitted int `json:"uncommitted"`
	// Base is the commit whose own faults are left out.
	Base          string `json:"base,omitzero"`
	Entries       int    `json:"entries"`
	check.Summary `json:",embed"`
	// Signatures counts those that hold.
	Signatures int `json:"signatures"`
	// RootKeyGiven is false if they were checked against the repository's own copy of the key.
	RootKeyGiven bool `json:"rootKeyGiven"`
}

// checking is one run of `galley check`.
type checking struct {
	base, format string
	rootKey      []byte
	progress     *meter
}

func checkCommand(g *globals) *cobra.Command {
	var c checking
	cmd := &cobra.Command{Use: "check", Short: "Find what is wrong with a site's files, and verify its signatures", Args: cobra.NoArgs}
	flags := cmd.Flags()
	flags.StringVar(&c.base, "base", "", "report only what has been introduced since this branch, tag or commit")
	flags.StringVar(&c.format, "format", "text", "text, json, github (annotations) or gitlab (a code quality report)")
	rootKey := flags.String("root-key", "", "the root public key, in base64, that everything must be signed under")
	asJSON := flags.Bool("json", false, "the same as --format json")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if *asJSON {
			c.format = "json"
		}
		if checkFormats[c.format] == nil {
			return fmt.Errorf("--format must be text, json, github or gitlab, not %q", c.format)
		}
		if flags.Changed("root-key") { // an unset variable in CI must not turn the check off
			c.rootKey, err = base64.StdEncoding.DecodeString(*rootKey)
			if err != nil || len(c.rootKey) == 0 {
				return errors.New("--root-key takes the key in base64, as galley keys list prints it")
			}
		}
		return nil
	}
	return g.withFiles(cmd, func(site *offline.Site, _ []string, progress *meter) error {
		c.progress = progress
		report, err := c.run(cmd.Context(), site)
		progress.clear()
		if err == nil {
			err = checkFormats[c.format](cmd.OutOrStdout(), report)
		}
		if err == nil && report.Errors > 0 {
			return errors.New("the site has errors")
		}
		return err
	})
}

func (c checking) run(ctx context.Context, site *offline.Site) (checkReport, error) {
	report := checkReport{Commit: site.Commit, Uncommitted: len(site.State.HandEdited()), Entries: site.Count(), RootKeyGiven: c.rootKey != nil}
	checker := check.New()
	checker.Progress = c.progress.counting(fmt.Sprintf("Checking %d entries", report.Entries))
	for _, rule := range app.PageRules() {
		checker.Add(rule)
	}
	checker.Add(func(s *snapshot.Snapshot, _ check.Scope) []check.Finding {
		audit := publishing.Verify(s.State, c.rootKey)
		if s == site.Snapshot {
			report.Signatures = audit.Verified
		}
		return audit.Findings()
	})
	if c.base == "" {
		report.Summary = check.Summarise(checker.Site(site.Snapshot))
		return report, nil
	}
	before, base, err := site.Before(ctx, c.base)
	if err == nil {
		report.Base, report.Summary = base, check.Summarise(checker.Introduced(before, site.Snapshot))
	}
	return report, err
}
