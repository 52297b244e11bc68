package generator

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/schema"
)

// Layout is where a site keeps things, as its generator tells the code that adopts it.
type Layout struct {
	*Repository
	// Paths are all files, and Markdown those that can be pages, whatever the generator.
	Paths, Markdown Paths
	// Root is the folder that the generator is run in.
	Root string

	// Areas are in order: a file belongs to the first that covers it.
	Areas   []Area
	Locales schema.Locales
	// Content is the folder for new collections.
	Content, Data, Media string
	// OtherMedia are folders that replace Media if pages use them more.
	OtherMedia []string
	// References is how pages refer to media, unless they show another habit.
	References config.Media

	// DraftKey is the key that the generator itself honours, if any.
	DraftKey schema.DraftKey
	// OwnDraftKeys is set if the site's own code may honour a key that its pages use.
	OwnDraftKeys bool
	// Taxonomies are the keys that may hold terms.
	Taxonomies []string
	// BuildsHTML is set if HTML files with front matter are pages.
	BuildsHTML bool
	// IgnoreFile, if set, must list Galley's folder, or the generator would build it.
	IgnoreFile string
	// Notes are sentences for the site's owner.
	Notes []string
}

// Area is a folder from which the generator builds pages.
type Area struct {
	// Dir may hold a locale token.
	Dir string
	// Name is that of the collection of pages that are in no section.
	Name string
	// Sections gives each top-level folder a collection of its own.
	Sections bool
	// LeafBundles means that a folder with an index.md is one page, never a section.
	LeafBundles bool
	// Dated means that only files whose names start with a date are built.
	Dated bool
	// DraftKey overrides that of the site.
	DraftKey schema.DraftKey
	Exclude  []string
	// TakesData means that YAML, JSON and TOML files are entries too.
	TakesData bool
	// Translations is the folder, with a locale token, of every locale but the default, if that is not in Dir.
	Translations string
}

// At returns the path of something in the site's root.
func (l *Layout) At(names ...string) string { return path.Join(l.Root, path.Join(names...)) }

// Note adds a sentence for the site's owner.
func (l *Layout) Note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

// HasArea reports whether an area has that folder.
func (l *Layout) HasArea(dir string) bool {
	return slices.ContainsFunc(l.Areas, func(a Area) bool { return a.Dir == dir })
}

// ChooseMedia takes the usual folder for images that the site has in one of
// dirs. If there is none, media will go in the first.
func (l *Layout) ChooseMedia(dirs ...string) {
	l.Media = path.Join(dirs[0], "media")
	most := 0
	for _, dir := range dirs {
		for _, name := range []string{"images", "img", "media", "uploads"} {
			if n := len(l.Paths.Under(path.Join(dir, name))); n > most {
				l.Media, most = path.Join(dir, name), n
			}
		}
	}
}

// Underscored matches the names that several generators pass over.
const Underscored = "_*"

// ProjectFile matches the names of files that are about a repository.
var ProjectFile = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|contributing|changelog|code[_-]of[_-]conduct|agents|claude)` +
	`([._-][\w-]{2,7})?\.\w+$|^(SECURITY|SUPPORT)\.md$`)

// Machinery is what the folders at the top of a project hold, where that is not pages.
var Machinery = map[string]string{
	"archetypes": "templates", "layouts": "templates", "templates": "templates", "themes": "themes",
	"_includes": "templates", "_layouts": "templates", "vendor": "dependencies", "node_modules": "dependencies",
	"public": "build output", "dist": "build output", "build": "build output", "_site": "build output",
}

// sampleFolders hold sites that are not the repository's own.
var sampleFolders = strings.Fields("themes vendor _vendor example examples test tests testdata fixtures templates")

// IsSample reports whether a path lies in a folder of themes, examples or tests.
func IsSample(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(sampleFolders, name) })
}

// NotPages lists the project's own files in dir, but for those with front
// matter. There are none unless dir is the top of the repository or of the site.
func (l *Layout) NotPages(dir string) []string {
	if dir != "." && dir != l.Root {
		return nil
	}
	exclude := []string{path.Join(dir, "README.md")}
	for _, file := range l.Markdown.Under(dir) {
		if path.Dir(file) == dir && ProjectFile.MatchString(path.Base(file)) && !strings.HasPrefix(l.Text(file), "---") {
			exclude = append(exclude, file)
		}
	}
	return exclude
}

// Exclusion turns a line of a generator's ignore list into an item of
// [schema.Collection.Exclude], or into none if that cannot express it.
func Exclusion(dir, line string) []string {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "/**"), "/*")
	if line == "" || line[0] == '#' || line[0] == '!' {
		return nil
	}
	if !strings.Contains(line, "*") {
		return []string{path.Join(dir, line)}
	}
	// A bare * or *.md means only the top folder, where a name pattern means any depth.
	name, anyDepth := strings.CutPrefix(line, "**/")
	if _, err := path.Match(name, ""); err != nil || !anyDepth || !strings.Contains(name, "*") || strings.Contains(name, "/") {
		return nil
	}
	return []string{name}
}
