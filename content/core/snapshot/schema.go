package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

const (
	schemaDir = config.Dir + "/schema/"
	// BlockTypesDir holds one file for each block type.
	BlockTypesDir = schemaDir + "blocks"
)

// Schema is a site's settings and definitions.
type Schema struct {
	Config config.Config
	// Collections and BlockTypes are sorted by slug.
	Collections []*schema.Collection
	BlockTypes  []*schema.BlockType
	Router      *schema.Router
	// Broken holds the definitions that cannot be read, by path. The last
	// version that could be is in force.
	Broken map[string]*Problem
	// Folders are where the site's files are, none inside another.
	Folders []string

	bySlug    map[string]*schema.Collection
	templates map[string]schema.Template
	// layout spells out all that the index of entries depends on.
	layout string
}

func isSchemaPath(file string) bool { return file == config.Path || strings.HasPrefix(file, schemaDir) }

// readSchema takes the settings from fixed, if that is given, and not from state.
func readSchema(state *history.State, fixed *config.Config) *Schema {
	s := &Schema{Config: config.Default(""), Broken: map[string]*Problem{}, bySlug: map[string]*schema.Collection{}, templates: map[string]schema.Template{}}
	if fixed == nil {
		var problem *Problem
		fixed, problem = LastGood(state, state.Latest(config.Path), (*config.Config).Check)
		s.note(problem)
	}
	if fixed != nil {
		s.Config = *fixed
	}
	s.Collections = readDefinitions(s, state, config.CollectionsDir, func(c *schema.Collection, slug string) error {
		c.Slug = slug
		return c.Check()
	})
	s.BlockTypes = readDefinitions(s, state, BlockTypesDir, func(b *schema.BlockType, slug string) error {
		b.Slug = slug
		return b.Check()
	})
	s.Router, _ = schema.NewRouter(s.Collections, s.Config.Locales) // Check has parsed every template
	s.layout = fmt.Sprintln(s.Config.Locales, s.Config.Generator, s.Config.Folders)
	f := s.Config.Folders
	folders := []string{config.Dir, f.Data, f.Media, f.Documents, f.Storage, f.Components, f.Pages}
	for _, c := range s.Collections {
		s.bySlug[c.Slug] = c
		s.layout += fmt.Sprintf("%q\n", []string{c.Slug, c.Path, string(c.DraftKey), strings.Join(c.Exclude, "\n")})
		s.templates[c.Slug], _ = c.Template()
		folders = append(folders, s.templates[c.Slug].Root())
	}
	s.Folders = outermost(folders)
	return s
}

func (s *Schema) note(problem *Problem) {
	if problem != nil {
		s.Broken[problem.Path] = problem
	}
}

func readDefinitions[T any](s *Schema, state *history.State, dir string, check func(*T, string) error) []*T {
	bySlug := map[string]*T{}
	for r := range state.Files(dir + "/") {
		slug, isYAML := strings.CutSuffix(path.Base(r.Path), ".yaml")
		if !isYAML || path.Dir(r.Path) != dir || strings.HasPrefix(slug, ".") {
			continue
		}
		found, problem := LastGood(state, r, func(t *T) error { return check(t, slug) })
		s.note(problem)
		if found != nil {
			bySlug[slug] = found
		}
	}
	sorted := make([]*T, 0, len(bySlug))
	for _, slug := range slices.Sorted(maps.Keys(bySlug)) {
		sorted = append(sorted, bySlug[slug])
	}
	return sorted
}

func outermost(folders []string) []string {
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	var kept []string
	for _, folder := range folders {
		if !slices.ContainsFunc(kept, func(outer string) bool { return outer == folder || Inside(outer, folder) }) {
			kept = append(kept, folder)
		}
	}
	return kept
}

// Inside reports whether file lies below folder, where "" and "." are the top.
func Inside(folder, file string) bool {
	return folder == "" || folder == "." || (len(file) > len(folder) && file[len(folder)] == '/' && strings.HasPrefix(file, folder))
}

// Collection returns the collection with that slug, or nil.
func (s *Schema) Collection(slug string) *schema.Collection { return s.bySlug[slug] }

// BlockType returns the block type with that slug, or nil.
func (s *Schema) BlockType(slug string) *schema.BlockType {
	if i := slices.IndexFunc(s.BlockTypes, func(b *schema.BlockType) bool { return b.Slug == slug }); i >= 0 {
		return s.BlockTypes[i]
	}
	return nil
}

// Place says what a path means in a collection, taking locale as listed.
func (s *Schema) Place(c *schema.Collection, file, locale string) (schema.Place, bool) {
	locales := s.Config.Locales
	if locale != "" && !locales.Has(locale) {
		locales.Others = append(slices.Clip(locales.Others), locale)
	}
	return s.templates[c.Slug].Match(file, locales)
}
