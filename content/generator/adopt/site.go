package adopt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema"
)

// site gathers what is learnt about a repository. Every path in it starts at
// the top of the repository, which is ".".
type site struct {
	readFile func(path string) ([]byte, error)
	paths    sortedPaths
	// markdown holds the paths that can be pages, whatever the generator.
	markdown sortedPaths

	generator string
	// root is the folder that the generator is run in.
	root string
	// source is the folder that Eleventy builds all of.
	source string
	// draftKey is the key that the generator itself honours, if any.
	draftKey schema.DraftKey
	locales  schema.Locales
	areas    []area

	// permalinks are the URL patterns that sections have of their own, by folded name.
	permalinks map[string]string
	// taxonomies are the keys that may hold terms.
	taxonomies []string
	decap      settings

	content, data, media string
	// otherMedia are folders that replace media if pages use them more.
	otherMedia    []string
	references    config.Media
	mediaDeclared bool

	skipped []Skip
	notes   []string
}

// area is a folder from which the generator builds pages.
type area struct {
	// dir may hold a locale token.
	dir string
	// name is that of the collection of pages that are in no section.
	name string
	// sections gives each top-level folder a collection of its own.
	sections bool
	// leafBundles means that a folder with an index.md is one page, never a section.
	leafBundles bool
	// dated means that only files whose names start with a date are built.
	dated bool
	// draftKey overrides that of the site.
	draftKey schema.DraftKey
	exclude  []string
	// takesData means that YAML, JSON and TOML files are entries too.
	takesData bool
	// translations is the folder, with a locale token, of every locale but the default, if that is not in dir.
	translations string
	// url is the URL pattern of the pages in dir, and datedSlug what stands for {slug} there if their names start with a date.
	url, datedSlug string
}

func newSite(read func(string) ([]byte, error), paths []string) *site {
	s := &site{readFile: read, paths: slices.Sorted(slices.Values(paths)), root: ".", taxonomies: []string{"tags", "categories"}}
	for _, file := range s.paths {
		if schema.IsMarkdown(file) && !isHidden(file) {
			s.markdown = append(s.markdown, file)
		}
	}
	return s
}

func isHidden(file string) bool {
	return strings.Contains("/"+file, "/.") || strings.Contains("/"+file, "/node_modules/")
}

// at returns the path of something in the site's root.
func (s *site) at(names ...string) string { return path.Join(s.root, path.Join(names...)) }

func (s *site) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *site) config() config.Config {
	c := config.Default("main")
	c.Generator, c.Locales = s.generator, s.locales
	c.Folders = config.Folders{
		Content: s.content, Data: s.data, Media: s.media,
		// No generator looks in a dot folder, so none publishes these.
		Documents: config.Dir + "/documents", Storage: config.Dir + "/storage",
		Components: config.Dir + "/components", Pages: config.Dir + "/pages",
	}
	if usual := c.MediaPrefix(); strings.TrimSuffix(s.references.Prefix, "/")+"/" != usual || s.references.Prefix == "" {
		c.Media = s.references
	}
	return c
}
