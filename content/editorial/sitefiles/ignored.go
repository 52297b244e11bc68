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

type ignoresIndex struct{}

// isIgnored goes by the .gitignore files in the folders above a path.
func isIgnored(s *snapshot.Snapshot, name string, isFolder bool) bool {
	parsed := snapshot.Derive(s, ignoresIndex{}, func(*snapshot.Snapshot, *sync.Map) *sync.Map { return &sync.Map{} })
	parts := strings.Split(name, "/")
	var patterns []gitignore.Pattern
	for i := range parts {
		r := s.State.Latest(path.Join(strings.Join(parts[:i], "/"), ".gitignore"))
		if !r.Exists() {
			continue
		}
		own, isKnown := parsed.Load(r.Path)
		if !isKnown {
			text, _ := snapshot.Text(s.State, r) // what cannot be read ignores nothing
			own = generator.IgnorePatterns(text, parts[:i:i])
			parsed.Store(r.Path, own)
		}
		patterns = append(patterns, own.([]gitignore.Pattern)...)
	}
	return gitignore.NewMatcher(patterns).Match(parts, isFolder)
}
