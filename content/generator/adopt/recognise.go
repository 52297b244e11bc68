package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
	"github.com/galley-cms/galley/schema"
)

func (s *site) recognise() {
	var model generator.Model = generator.Defaults{}
	s.generator, s.Root = s.findGenerator()
	if s.generator.Open != nil {
		model = s.generator.Open(s.Repository, s.Root)
	} else if s.Markdown.HasFolder(s.folder) {
		s.Note("Galley knows no generator here. It will give no URLs until you set a collection's urlPattern.")
	}
	s.traits = model.Traits()
	model.Survey(&s.Layout)
	for _, file := range s.Paths.Under(s.Root) {
		if schema.FileKind(file) != "" && !schema.IsMarkdown(file) && generator.MatchesAny(s.traits.Files.Settings, file) {
			s.settings(file) // which reports one that does not parse
		}
	}
	s.readDecap()
	s.Locales.Default = cmp.Or(s.Locales.Default, "en")
	s.Locales.Others = slices.DeleteFunc(s.Locales.Others, func(locale string) bool { return locale == s.Locales.Default })
	slices.Sort(s.Locales.Others)
	s.Locales.Others = slices.Compact(s.Locales.Others)
}

// findGenerator looks for settings in the folder and below it, then above it, and last goes by the look of the site.
func (s *site) findGenerator() (*generator.Generator, string) {
	roots := s.possibleRoots()
	for _, dir := range roots {
		if g := s.generatorIn(dir); g != nil {
			return g, dir
		}
	}
	for dir := s.folder; dir != "."; {
		dir = path.Dir(dir)
		isInFolder := func(content string) bool { return generator.Within(s.folder, content) }
		if g := s.generatorIn(dir); g != nil && slices.ContainsFunc(g.Open(s.Repository, dir).Traits().Content, isInFolder) {
			return g, dir
		}
	}
	for _, dir := range roots {
		s.Root = dir
		for _, g := range known.Generators {
			if g.Resembles != nil && g.Resembles(&s.Layout) {
				return g, dir
			}
		}
	}
	return &generator.Generator{}, s.folder
}

func (s *site) generatorIn(dir string) *generator.Generator {
	for _, g := range known.Generators {
		if g.Found(s.Repository, dir) {
			return g
		}
	}
	return nil
}

// possibleRoots returns the folder and those near the top of it. Those that hold
// Markdown come first: the shallowest, and of those the fullest.
func (s *site) possibleRoots() []string {
	const maxDepth = 3
	pages := map[string]int{}
	last := ""
	for _, file := range s.Paths.Under(s.folder) {
		if path.Dir(file) == last {
			continue
		}
		last = path.Dir(file)
		for dir := last; dir != s.folder; dir = path.Dir(dir) {
			inside := generator.Relative(s.folder, dir)
			if _, isCounted := pages[dir]; isCounted || strings.Count(inside, "/") >= maxDepth {
				continue
			}
			if !isHidden(inside+"/") && !generator.IsSample(inside) {
				pages[dir] = len(s.Markdown.Under(dir))
			}
		}
	}
	dirs := slices.SortedFunc(maps.Keys(pages), func(a, b string) int {
		hasPages := min(pages[b], 1) - min(pages[a], 1)
		return cmp.Or(hasPages, strings.Count(a, "/")-strings.Count(b, "/"), pages[b]-pages[a], strings.Compare(a, b))
	})
	return append([]string{s.folder}, dirs...)
}
