package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
)

// Ignore is what to add to a list of patterns, so that one of the site's tools
// treats Galley's folder as it should.
type Ignore struct {
	Path   string   `json:"path"`
	Lines  []string `json:"lines"`
	Reason string   `json:"reason"`
}

// ownFiles stand for all that Galley will write in its folder.
var ownFiles = append([]string{"config.yaml", "schema/collections/a.yaml", "media/AB/a.yaml", "published/a.json"}, generator.PrivateFiles...)

// ignoresOwn counts the ownFiles that a file of Git-style patterns ignores.
func (s *site) ignoresOwn(file string) (ignored int) {
	matcher := gitignore.NewMatcher(generator.IgnorePatterns(s.Text(s.First(".", file)), nil))
	for _, own := range ownFiles {
		if matcher.Match(strings.Split(path.Join(config.Dir, own), "/"), false) {
			ignored++
		}
	}
	return ignored
}

// ignores returns the additions that the site's tools need, and notes those that only a person can make.
func (s *site) ignores() (needed []Ignore) {
	keepOut := func(file, reason string) {
		if s.ignoresOwn(file) < len(ownFiles) {
			needed = append(needed, Ignore{file, []string{config.Dir + "/"}, reason})
		}
	}
	hasTop := func(prefixes ...string) bool {
		return slices.ContainsFunc(s.Paths, func(file string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(file, prefix) })
		})
	}
	if s.ignoresOwn(".gitignore") > 0 {
		needed = append(needed, Ignore{".gitignore", []string{"!/" + config.Dir + "/", "!/" + config.Dir + "/**"}, "Git would ignore some of Galley's files"})
	}
	if s.IgnoreFile != "" {
		keepOut(s.IgnoreFile, s.generator.Title+" would build stored objects as pages")
	}
	if hasTop(".prettier", "prettier.config.") || strings.Contains(s.Text(s.First(".", "package.json")), `"prettier"`) {
		keepOut(".prettierignore", "Prettier would reformat signed files")
	}
	if hasTop(".markdownlint.", ".markdownlintignore", ".markdownlintrc") {
		keepOut(".markdownlintignore", "markdownlint would check stored objects")
	}
	if hasTop(".yamllint", "biome.json", "dprint.json", "eslint.config.") {
		s.Note("Add %s to what the site's linter or formatter ignores: signed files there must keep their bytes.", config.Dir)
	}
	if s.Paths.Has(".nojekyll") && s.generator.Name == "" {
		s.Note("If the host serves this repository as it is, it will serve the drafts, trash and documents in %s too.", config.Dir)
	}
	return needed
}
