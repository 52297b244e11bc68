package sitefiles

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// MayBeGenerated reports whether Git ignores the place of a page or file of the site, so that a build may
// put one there. A folder of the generator's that is ignored as a whole says nothing about any one name.
func MayBeGenerated(s *snapshot.Snapshot, file string) bool {
	places := []string{file}
	if extension := path.Ext(file); extension == "" || extension == ".html" {
		stem := strings.TrimSuffix(file, extension)
		places = []string{stem + ".md", stem + "/index.md"}
	} else if !schema.IsMarkdown(file) { // the dot may be one in a page's name
		places = append(places, file+".md")
	}
	return slices.ContainsFunc(slices.Concat(s.Generator.Content, s.Generator.Static), func(folder string) bool {
		return generator.Within(folder, file) && (folder == "." || !isIgnored(s, folder, true)) &&
			slices.ContainsFunc(places, func(place string) bool { return isIgnored(s, place, false) })
	})
}

// NameMayBeGenerated is [MayBeGenerated] for a URL or a page's id, which may start with the name of its folder.
func NameMayBeGenerated(s *snapshot.Snapshot, name string) bool {
	return slices.ContainsFunc(slices.Concat(s.Generator.Content, s.Generator.Static), func(folder string) bool {
		below := strings.TrimPrefix(strings.TrimPrefix(name, "/"), path.Base(folder)+"/")
		return MayBeGenerated(s, path.Join(folder, name)) || MayBeGenerated(s, path.Join(folder, below))
	})
}

// ignores is what has been worked out from a snapshot's .gitignore files. Many links ask about the same few paths.
type ignores struct {
	// patterns are by folder, and answers by question.
	patterns, answers sync.Map
}

type (
	ignoresIndex struct{}
	question     struct {
		name     string
		isFolder bool
	}
)

// isIgnored goes by the .gitignore files in the folders above a path.
func isIgnored(s *snapshot.Snapshot, name string, isFolder bool) bool {
	known := snapshot.Derive(s, ignoresIndex{}, func(*snapshot.Snapshot, *ignores) *ignores { return &ignores{} })
	if answer, isKnown := known.answers.Load(question{name, isFolder}); isKnown {
		return answer.(bool)
	}
	answer := gitignore.NewMatcher(known.patternsIn(s, path.Dir(name))).Match(strings.Split(name, "/"), isFolder)
	known.answers.Store(question{name, isFolder}, answer)
	return answer
}

// patternsIn returns those that hold in a folder, its parents' first.
func (known *ignores) patternsIn(s *snapshot.Snapshot, folder string) (patterns []gitignore.Pattern) {
	if stored, isKnown := known.patterns.Load(folder); isKnown {
		return stored.([]gitignore.Pattern)
	}
	var domain []string
	if parent := path.Dir(folder); parent != folder {
		patterns, domain = known.patternsIn(s, parent), strings.Split(folder, "/")
	}
	if r := s.State.Latest(path.Join(folder, ".gitignore")); r.Exists() {
		text, _ := snapshot.Text(s.State, r) // what cannot be read ignores nothing
		patterns = slices.Concat(patterns, generator.IgnorePatterns(text, domain))
	}
	known.patterns.Store(folder, patterns)
	return patterns
}
