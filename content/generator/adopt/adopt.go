// Package adopt works out how an existing site is laid out, so that Galley
// can move in without changing any of its files.
package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/schema"
)

// Plan is what [Survey] found.
type Plan struct {
	// Config has the branch "main": the caller knows the real one.
	Config config.Config
	// Collections are sorted by slug. [schema.Router] gives each page to one of them.
	Collections []schema.Collection
	// Summaries are by collection slug.
	Summaries map[string]Summary
	// Site is the generator as Galley will see it.
	Site *generator.Site
	// Skipped is sorted by path.
	Skipped []Skip
	Ignores []Ignore
	// Exposures are to be mended before any private file is written.
	Exposures []generator.Exposure
	// ServedAsIs says that no generator stands between the repository and its visitors.
	ServedAsIs bool
	// Notes are sentences for the site's owner.
	Notes []string
}

// Skip is a file, or a whole folder, that gives no entries.
type Skip struct {
	// Path ends in a slash for a folder.
	Path string `json:"path"`
	// Line is where a file stops parsing, or 0.
	Line   int    `json:"line,omitzero"`
	Reason string `json:"reason"`
}

// Survey plans the adoption of the site in a folder, where "" is the top. Paths
// lists the repository's files, slash-separated and without those that Git ignores.
// A file that cannot be read or parsed is listed in the plan and stops nothing.
func Survey(read func(path string) (string, error), paths []string, folder string) (*Plan, error) {
	s := newSite(read, paths, cmp.Or(folder, "."))
	s.recognise()
	groups, err := s.group()
	if err != nil {
		return nil, err
	}
	s.skipUnclaimed(groups)
	s.parse(groups)
	s.learnMediaHabit(groups)
	plan := &Plan{Config: s.config(), Summaries: map[string]Summary{}, Ignores: s.ignores()}
	if err := plan.Config.Check(); err != nil {
		return nil, fmt.Errorf("cannot use this site's layout: %w", err)
	}
	plan.Site = known.Open(s.files, &plan.Config)
	plan.ServedAsIs = s.generator.Name == "" && s.Has(".nojekyll") && s.Has("index.html")
	for _, file := range s.Paths {
		plan.Exposures = append(plan.Exposures, known.Exposures(file, s.Text)...)
	}
	groups = slices.DeleteFunc(groups, func(g *group) bool {
		return len(g.documents) == 0 && g.declared == nil && !g.hasBody() // such files hold lists, and no entries
	})
	summaries := parallel.MapLarge(groups, func(g *group) Summary {
		s.infer(g)
		return s.summarise(g, plan.Site)
	})
	for i, g := range groups {
		plan.Collections, plan.Summaries[g.collection.Slug] = append(plan.Collections, g.collection), summaries[i]
		s.Notes = append(s.Notes, summaries[i].notes...)
	}
	slices.SortFunc(plan.Collections, func(a, b schema.Collection) int { return strings.Compare(a.Slug, b.Slug) })
	plan.Skipped = slices.SortedFunc(slices.Values(s.skipped), func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	plan.Skipped, plan.Notes = slices.Compact(plan.Skipped), s.Notes
	return plan, nil
}
