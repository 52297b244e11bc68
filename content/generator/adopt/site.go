package adopt

import (
	"iter"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

const slugToken = "{slug}"

// site gathers what is learnt about a repository. Every path in it starts at
// the top of the repository, which is ".".
type site struct {
	generator.Layout
	files files
	// folder is the one that adoption was asked for.
	folder string

	// generator has no name if none is known.
	generator *generator.Generator
	traits    generator.Traits

	decap         generator.Table
	mediaDeclared bool
	skipped       []Skip
}

// files lets a generator see the repository.
type files struct {
	paths generator.Paths
	read  func(path string) (string, error)
	// pages holds the texts of those that have been parsed.
	pages map[string]string
}

func (f files) Has(file string) bool { return f.paths.Has(file) }

func (f files) Starting(prefix string) iter.Seq[string] {
	from, _ := slices.BinarySearch(f.paths, prefix)
	to, _ := slices.BinarySearch(f.paths, prefix+"\xff")
	return slices.Values(f.paths[from:to])
}

func (f files) Text(file string) string {
	source, isRead := f.pages[file]
	if !isRead && f.Has(file) {
		source, _ = f.read(file) // what cannot be read sets nothing
	}
	return source
}

func newSite(read func(string) (string, error), paths []string, folder string) *site {
	s := &site{files: files{slices.Sorted(slices.Values(paths)), read, make(map[string]string, len(paths))}, folder: folder}
	s.Repository, s.Paths, s.Root = generator.NewRepository(s.files), s.files.paths, folder
	s.Taxonomies = []string{"tags", "categories"}
	for _, file := range s.Paths {
		if schema.IsMarkdown(file) && !isHidden(file) {
			s.Markdown = append(s.Markdown, file)
		}
	}
	return s
}

func isHidden(file string) bool {
	return strings.Contains("/"+file, "/.") || strings.Contains("/"+file, "/node_modules/")
}

// concerns reports whether a file is in the folder that is being adopted, or among its site's content.
func (s *site) concerns(file string) bool {
	holds := func(dir string) bool { return generator.Within(dir, file) }
	return holds(s.folder) || slices.ContainsFunc(s.traits.Content, holds)
}

// settings reads a TOML, YAML or JSON file, and lists it as skipped if it does not parse.
func (s *site) settings(file string) generator.Table {
	document, err := s.read(file)
	if err != nil {
		s.skipped = append(s.skipped, unreadable(file, err))
		return nil
	}
	return generator.Table(document.Fields)
}

func (s *site) config() config.Config {
	c := config.Default("main")
	c.Generator, c.Locales = s.generator.Name, s.Locales
	c.Folders = config.Folders{
		Content: s.Content, Data: s.Data, Media: s.Media,
		// No generator looks in a dot folder, so none publishes these.
		Documents: config.Dir + "/documents", Storage: config.Dir + "/storage",
		Components: config.Dir + "/components", Pages: config.Dir + "/pages",
	}
	c.Files = s.traits.Files.Unlisted(config.Config{}, s.Paths.Under)
	usual := generator.MediaAddress(s.traits.Static, c.Folders)
	if prefix := s.References.Prefix; prefix == "" || strings.TrimSuffix(prefix, "/") != strings.TrimSuffix(usual, "/") {
		c.Media = s.References
	}
	return c
}
