package astro

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/script"
)

type model struct {
	generator.Defaults
	root, src string
	settings  generator.Table
	// starlight has the options of that theme.
	starlight    generator.Table
	hasStarlight bool
	// mayChangeIDs is set if a plugin seems to deal with the ids of headings.
	mayChangeIDs bool
	// collections are those that name their own folders.
	collections []collection
	// routes are what the URLs of each collection's entries start with, by its name.
	routes map[string][]string
	// routeCode is the text of the pages that make routes.
	routeCode string
}

// collection is one of Astro's content collections.
type collection struct {
	name, dir string
	// patterns pick its files; one that starts with ! leaves files out.
	patterns  []string
	hasOwnIDs bool
}

var idPlugin = regexp.MustCompile(`(?i)heading-?id|rehype-?slug|custom-?id|headingAttributes`)

func open(r *generator.Repository, root string) generator.Model {
	file := r.First(root, settingsNames...)
	module := r.Script(file)
	m := &model{root: root, settings: generator.Table(module.Settings()), routes: map[string][]string{}}
	m.src, m.mayChangeIDs = m.folder("srcDir", "src"), idPlugin.MatchString(r.Text(file))
	for _, arguments := range module.Calls("starlight") {
		m.starlight, m.hasStarlight = generator.TableOf(append(arguments, nil)[0]), true
	}
	if m.hasStarlight {
		m.routes["docs"] = []string{"/"}
	}
	declared := r.Script(r.First(m.src, generator.ScriptNames("content.config", "content/config")...)).Export("collections")
	for _, member := range generator.TableOf(declared) {
		loader, isCall := generator.TableOf(member.Value).Get("loader").(*script.Computed)
		if !isCall || len(loader.Arguments) == 0 {
			continue
		}
		options := generator.TableOf(loader.Arguments[0])
		c := collection{member.Key, path.Join(root, options.Text("base")), options.Names("pattern"), options.Get("generateId") != nil}
		if options.Text("base") == "" {
			c.dir = path.Join(m.src, "content", c.name)
		}
		m.collections = append(m.collections, c)
	}
	m.readRoutes(r)
	return m
}

var (
	// entryRoute matches a page with one parameter, which is its last name.
	entryRoute = regexp.MustCompile(`^([^\[]*)\[(?:\.\.\.)?(\w+)\](?:/index)?\.astro$`)
	// byID gives that parameter an entry's id as it is.
	byID           = regexp.MustCompile(`params\s*:\s*\{\s*(\w+)\s*:\s*\w+\.(?:id|slug)\s*,?\s*\}`)
	usesCollection = regexp.MustCompile(`getCollection\(\s*["']([^"']+)["']`)
)

// readRoutes finds the pages that render each entry of one collection at its id.
func (m *model) readRoutes(r *generator.Repository) {
	pages := path.Join(m.src, "pages")
	isRoute := func(file string) bool { return strings.Contains(file, "[") && path.Ext(file) == ".astro" }
	for _, file := range r.Find(pages+"/", isRoute) {
		text := r.Text(file)
		m.routeCode += text
		route, parameter := entryRoute.FindStringSubmatch(generator.Relative(pages, file)), byID.FindStringSubmatch(text)
		if route == nil || parameter == nil || parameter[1] != route[2] || !strings.Contains(text, "render(") {
			continue
		}
		var names []string
		for _, match := range usesCollection.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1])
		}
		if names = slices.Compact(names); len(names) == 1 {
			m.routes[names[0]] = append(m.routes[names[0]], "/"+route[1])
		}
	}
}
