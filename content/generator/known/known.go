// Package known lists the generators that Galley knows.
package known

import (
	"path"
	"slices"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/astro"
	"github.com/galley-cms/galley/content/generator/docusaurus"
	"github.com/galley-cms/galley/content/generator/eleventy"
	"github.com/galley-cms/galley/content/generator/hugo"
	"github.com/galley-cms/galley/content/generator/jekyll"
	"github.com/galley-cms/galley/content/generator/mkdocs"
	"github.com/galley-cms/galley/content/generator/vitepress"
	"github.com/galley-cms/galley/content/generator/zola"
)

// Generators are tried in this order in each folder: those whose marks are unmistakable come first.
var Generators = []*generator.Generator{
	&docusaurus.Generator,
	&vitepress.Generator,
	&mkdocs.Generator,
	&eleventy.Generator,
	&zola.Generator,
	&hugo.Generator,
	&jekyll.Generator,
	&astro.Generator,
}

// Open returns the site of the generator that Galley's settings name. If they
// name none, it is the one whose own settings lie in or above the site's folders.
func Open(files generator.Files, settings *config.Config) *generator.Site {
	candidates := Generators
	if settings.Generator != "" {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(g *generator.Generator) bool {
			return g.Name != settings.Generator
		})
	}
	return generator.Open(files, settings, func(r *generator.Repository) (*generator.Generator, string) {
		for _, dir := range possibleRoots(settings.Folders) {
			for _, g := range candidates {
				if g.Found(r, dir) {
					return g, dir
				}
			}
		}
		if len(candidates) == 1 {
			return candidates[0], "."
		}
		return nil, ""
	})
}

// possibleRoots returns the folders around the data, the content and the media, inmost first.
// Adoption puts the data folder in the site's root, wherever the content is.
func possibleRoots(f config.Folders) (dirs []string) {
	for _, dir := range []string{path.Dir(f.Data), f.Content, path.Dir(f.Media)} {
		for ; dir != "." && !slices.Contains(dirs, dir); dir = path.Dir(dir) {
			dirs = append(dirs, dir)
		}
	}
	return append(dirs, ".")
}

// Exposures returns the settings in one file by which any generator would publish Galley's private files.
func Exposures(file string, read func(file string) string) (found []generator.Exposure) {
	for _, g := range Generators {
		if g.Exposures != nil {
			found = append(found, g.Exposures(file, read)...)
		}
	}
	return found
}
