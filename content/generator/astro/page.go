package astro

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// pageName returns the path of a file in src/pages, and "" for any other.
func (m *model) pageName(file string) string {
	if pages := path.Join(m.src, "pages"); generator.Within(pages, file) {
		return generator.Relative(pages, file)
	}
	return ""
}

// collectionOf returns the collection in whose folder a file is. Its name is "" if there is none.
func (m *model) collectionOf(file string) (found collection) {
	for _, c := range m.collections {
		if generator.Within(c.dir, file) && (found.name == "" || c.picks(file) && !found.picks(file)) {
			found = c
		}
	}
	if content := path.Join(m.src, "content"); found.name == "" && generator.Within(content, path.Dir(file)) {
		name, _, _ := strings.Cut(generator.Relative(content, path.Dir(file)), "/")
		return collection{name: name, dir: path.Join(content, name)}
	}
	return found
}

func (c collection) picks(file string) bool {
	file = generator.Relative(c.dir, file)
	if c.patterns == nil {
		return !strings.HasPrefix(path.Base(file), "_")
	}
	leavesOut := func(pattern string) bool {
		glob, isNegated := strings.CutPrefix(pattern, "!")
		return isNegated && generator.MatchesAny([]string{glob}, file)
	}
	// Galley does not read the parentheses of extended globs, and takes them to match.
	isExtended := strings.Contains(strings.Join(c.patterns, ""), "(")
	return (isExtended || generator.MatchesAny(c.patterns, file)) && !slices.ContainsFunc(c.patterns, leavesOut)
}

func (m *model) Address(_ *generator.Repository, p generator.Page) generator.Address {
	if name := m.pageName(p.Path); name != "" {
		stem := "/" + generator.Stem(name)
		folder, isIndex := strings.CutSuffix(stem, "/index")
		return m.formatted(folder, isIndex)
	}
	c := m.collectionOf(p.Path)
	switch {
	case c.name == "":
		return generator.Unknown("its files are in none of Astro's collections")
	case c.hasOwnIDs:
		return generator.Unknown("generateId is code, which Galley does not run")
	}
	own := strings.Trim(generator.Table(p.Fields).Text("slug"), "/")
	id := cmp.Or(own, idOf(generator.Stem(generator.Relative(c.dir, p.Path))))
	if len(m.routes[c.name]) != 1 {
		unknown := generator.Unknown("no one page in src/pages renders each entry of %s at its id", c.name)
		unknown.Slug = new(cmp.Or(own, strings.Trim(idOf("/"+p.Place.Slug), "/")))
		return unknown
	}
	if id == "index" && c.name == "docs" && m.hasStarlight {
		id = ""
	}
	return m.formatted(strings.TrimSuffix(m.routes[c.name][0]+id, "/"), false)
}

// formatted ends a route, which has no final slash, as the settings say.
func (m *model) formatted(route string, isIndex bool) generator.Address {
	build := m.settings.Table("build")
	if key := cmp.Or(build.Computed("format"), m.settings.Computed("build")); key != "" {
		return generator.Unknown("%s in Astro's settings is code, which Galley does not run", key)
	}
	switch format := build.Text("format"); {
	case route == "":
		route = "/"
	case route == "/404" || route == "/500" || format == "file" || format == "preserve" && !isIndex:
		route += ".html"
	case m.settings.Text("trailingSlash") != "never":
		route += "/"
	}
	return generator.Address{URL: route}
}

// Standing honours a draft key in collections only, where Starlight or the site's own code reads it.
func (m *model) Standing(r *generator.Repository, p generator.Page) generator.Standing {
	never := m.Hides(r, p.Path)
	if m.pageName(p.Path) != "" {
		return generator.Standing{Never: never}
	}
	s := m.Defaults.Standing(r, p)
	c := m.collectionOf(p.Path)
	isRead := c.name == "docs" && m.hasStarlight || strings.Contains(m.routeCode, ".draft")
	if s.Switch.Name == "" && c.name != "" && isRead {
		s.Draft, s.Switch = generator.Table(p.Fields).Get("draft") == true, generator.Switch{Name: "draft", ForDraft: true}
	}
	s.Never = never
	return s
}

func (m *model) Hides(_ *generator.Repository, file string) string {
	if strings.Contains("/"+m.pageName(file), "/_") {
		return "Astro passes over names in src/pages that start with _"
	}
	if c := m.collectionOf(file); c.name != "" && schema.IsMarkdown(file) && !c.picks(file) {
		return "the pattern of the collection " + c.name + " leaves out its file"
	}
	return ""
}

// idOf returns the id of an entry at a path, which has no extension.
func idOf(stem string) string {
	names := strings.Split(strings.ToLower(stem), "/")
	for i, name := range names {
		names[i] = generator.GitHubSlug(name)
	}
	return strings.TrimSuffix(strings.Join(names, "/"), "/index")
}
