package adopt

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// generator knows one kind of site.
type generator struct {
	name string
	// found reports whether dir is the root of such a site.
	found func(s *site, dir string) bool
	// survey fills in the site's areas, locales and folders.
	survey func(s *site)
}

// generators are tried in this order in each folder: those whose marks are unmistakable come first.
var generators = []generator{
	{"docusaurus", isDocusaurus, surveyDocusaurus},
	{"eleventy", isEleventy, surveyEleventy},
	{"zola", isZola, surveyZola},
	{"hugo", isHugo, surveyHugo},
	{"jekyll", isJekyll, surveyJekyll},
	{"astro", isAstro, surveyAstro},
}

// sampleFolders hold sites that are not the repository's own.
var sampleFolders = []string{"themes", "vendor", "_vendor", "example", "examples", "test", "tests", "testdata", "fixtures", "templates"}

func (s *site) recognise() {
	g, root := s.findGenerator()
	s.generator, s.root = g.name, root
	g.survey(s)
	s.readDecap()
	s.locales.Default = cmp.Or(s.locales.Default, "en")
	s.locales.Others = slices.DeleteFunc(s.locales.Others, func(locale string) bool { return locale == s.locales.Default })
	slices.Sort(s.locales.Others)
	s.locales.Others = slices.Compact(s.locales.Others)
}

func (s *site) findGenerator() (generator, string) {
	for _, dir := range s.possibleRoots() {
		for _, g := range generators {
			if g.found(s, dir) {
				return g, dir
			}
		}
	}
	// Jekyll needs no settings file, and takes posts from any depth.
	if slices.ContainsFunc(s.markdown, func(file string) bool { return postsFolder(file) != "" && !isSample(file) }) {
		return generator{name: "jekyll", survey: surveyJekyll}, "."
	}
	return generator{survey: surveyPlain}, "."
}

// possibleRoots returns the top and the folders near it that hold Markdown:
// the shallowest first, and of those the fullest.
func (s *site) possibleRoots() []string {
	const maxDepth = 3
	pages := map[string]int{}
	for _, file := range s.markdown {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if strings.Count(dir, "/") < maxDepth {
				pages[dir]++
			}
		}
	}
	dirs := slices.SortedFunc(maps.Keys(pages), func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), pages[b]-pages[a], strings.Compare(a, b))
	})
	return append([]string{"."}, slices.DeleteFunc(dirs, isSample)...)
}

func isSample(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(sampleFolders, name) })
}
