package core

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/parallel"
)

// sourceExtensions are those of the texts in which sites keep settings, data, templates, styles and scripts.
var sourceExtensions = strings.Fields(`.toml .yaml .yml .json .jsonc .json5 .webmanifest .csv .xml .txt .conf
	.js .mjs .cjs .jsx .ts .mts .cts .tsx .astro .vue .svelte .rb .py .css .scss .sass .less .styl
	.html .htm .gotmpl .tmpl .liquid .njk .jinja .j2 .hbs .mustache .ejs .pug .webc .erb .md .mdx .markdown`)

// IsSource reports whether a file is a text that the site is made from, other than an entry or what Galley keeps.
func IsSource(s *snapshot.Snapshot, file string) bool {
	name := path.Base(file)
	if !slices.Contains(sourceExtensions, strings.ToLower(path.Ext(name))) && name != "_redirects" {
		return false
	}
	others := []string{config.Dir, s.Config.Folders.Documents, s.Config.Folders.Storage}
	if output := s.Generator.Build.Output; output != "" {
		others = append(others, output)
	}
	isFetched := strings.Contains(name, "-lock.") || strings.Contains("/"+file, "/node_modules/")
	return !isFetched && s.AtFile(file) == nil &&
		!slices.ContainsFunc(others, func(folder string) bool { return snapshot.Inside(folder, file) })
}

// FromSources returns, by path, what read makes of each file for which [IsSource]
// holds, where it has found something. name is as for [snapshot.Derive].
func FromSources[T any](s *snapshot.Snapshot, name any, read func(s *snapshot.Snapshot, file string) []T) map[string][]T {
	return snapshot.Derive(s, name, func(from *snapshot.Snapshot, was map[string][]T) map[string][]T {
		var changed []string
		if from != nil && from.Schema == s.Schema {
			changed = history.Changed(from.State, s.State)
		} else {
			was = map[string][]T{}
			for r := range s.State.Files("") {
				changed = append(changed, r.Path)
			}
		}
		isRead := func(file string) bool { return IsSource(s, file) && s.State.Latest(file).Exists() }
		changed = slices.DeleteFunc(changed, func(file string) bool { return was[file] == nil && !isRead(file) })
		if len(changed) == 0 {
			return was
		}
		files := maps.Clone(was)
		found := parallel.Map(changed, func(file string) []T {
			if !isRead(file) {
				return nil
			}
			return read(s, file)
		})
		for i, file := range changed {
			files[file] = found[i]
			if len(found[i]) == 0 {
				delete(files, file)
			}
		}
		return files
	})
}
