package adopt

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
)

// underscored matches the names that several generators pass over.
const underscored = "_*"

var (
	projectFile = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|contributing|changelog|code[_-]of[_-]conduct|agents|claude)([._-][\w-]{2,7})?\.\w+$|^(SECURITY|SUPPORT)\.md$`)
	// machinery is what the folders at the top of a project hold, where that is not pages.
	machinery = map[string]string{
		"archetypes": "templates", "layouts": "templates", "templates": "templates", "themes": "themes",
		"_includes": "templates", "_layouts": "templates", "vendor": "dependencies", "node_modules": "dependencies",
		"public": "build output", "dist": "build output", "build": "build output", "_site": "build output",
	}
)

// notPages lists the project's own files and folders in dir. There are none
// unless dir is the top of the repository or of the site.
func (s *site) notPages(dir string) []string {
	if dir != "." && dir != s.root {
		return nil
	}
	exclude := []string{path.Join(dir, "README.md")}
	for _, file := range s.markdown.under(dir) {
		name, _, nested := strings.Cut(relative(dir, file), "/")
		// A generator builds these folders and files like any other if it reads from the top.
		built := s.generator != "" && (nested || strings.HasPrefix(s.text(file), "---"))
		if !built && (nested && machinery[name] != "" || !nested && projectFile.MatchString(name)) {
			exclude = append(exclude, path.Join(dir, name))
		}
	}
	return exclude
}

// exclusion turns a line of a generator's ignore list into an item of
// [schema.Collection.Exclude], or into none if that cannot express it.
func exclusion(dir, line string) []string {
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

// skipUnclaimed lists the Markdown that is in no collection. A folder with no
// page in it is listed once.
func (s *site) skipUnclaimed(groups []*group) {
	var claimed sortedPaths
	for _, g := range groups {
		claimed = append(claimed, g.files...)
	}
	slices.Sort(claimed)
	for _, file := range s.paths {
		if !schema.IsMarkdown(file) || claimed.has(file) {
			continue
		}
		skip := Skip{Path: claimed.widestWithout(file)}
		skip.Reason = whySkipped(skip.Path)
		s.skipped = append(s.skipped, skip)
	}
}

func whySkipped(file string) string {
	switch name := path.Base(file); {
	case name == "_drafts":
		return "drafts, which are not live: move one to _posts to make it an entry"
	case machinery[name] != "":
		return machinery[name] + ", not pages"
	case projectFile.MatchString(name):
		return "about the repository, not a page"
	case isHidden(file):
		return "hidden, so not a page"
	case postsFolder(file) != "":
		return "not built: start a post's name with its date, as in 2026-03-02-title.md"
	default:
		return "not where the site is built from: to edit it, add a collection whose path covers it"
	}
}
