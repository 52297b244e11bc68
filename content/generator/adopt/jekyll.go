package adopt

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/schema"
)

var (
	jekyllConfigs = []string{"_config.yml", "_config.yaml", "_config.toml"}
	// shortDate starts the name of a post that Jekyll builds but {date} does not match.
	shortDate = regexp.MustCompile(`^(\d{2,3}-\d\d?-\d\d?|\d{4}-\d-\d\d?|\d{4}-\d\d-\d)-`)
)

func isJekyll(s *site, dir string) bool { return s.paths.first(dir, jekyllConfigs...) != "" }

func surveyJekyll(s *site) {
	c := s.settings(s.paths.first(s.root, jekyllConfigs...))
	source := s.at(c.text("source"))
	s.draftKey = schema.KeyPublished
	s.content, s.data = source, path.Join(source, cmp.Or(c.text("data_dir"), "_data"))
	s.chooseMedia(path.Join(source, "assets"), source)
	s.locales.Default = localeCode(cmp.Or(c.text("default_lang"), c.text("lang")))

	exclude := append(s.notPages(source), underscored, path.Join(source, "vendor"))
	for _, name := range c.names("exclude") {
		exclude = append(exclude, exclusion(source, name)...)
	}
	if destination := c.text("destination"); destination != "" {
		exclude = append(exclude, s.at(destination))
	}
	style, end := cmp.Or(c.text("permalink"), "date"), ":output_ext"
	if style == "pretty" || strings.HasSuffix(style, "/") {
		end = "/"
	}
	pageURL := jekyllURL(c, "pages", "/:path"+end)
	pages := s.addWithLocales(area{dir: source, name: "pages", sections: true, exclude: exclude, url: pageURL})
	addJekyllPosts(s, source, pages, exclude, jekyllURL(c, "posts", style))
	noteJekyllSettings(s, c)

	for _, name := range c.names("collections") {
		if name != "posts" && name != "drafts" {
			a := area{dir: path.Join(source, c.text("collections_dir"), "_"+name), name: name}
			if c.table("collections").table(name).get("output") == true {
				a.url = jekyllURL(c, name, "/:collection/:path"+end)
			}
			s.addWithLocales(a)
		}
	}
	for _, name := range c.names("include") {
		if dir := path.Join(source, name); strings.HasPrefix(name, "_") && !s.hasArea(dir) {
			s.addWithLocales(area{dir: dir, name: name, url: below(pageURL, name)})
		}
	}
}

// jekyllURL returns the URL pattern of a collection, which has the permalink usual unless the settings give another.
func jekyllURL(c settings, collection, usual string) string {
	permalink := cmp.Or(c.table("collections").table(collection).text("permalink"), usual)
	for _, defaults := range c.tables("defaults") {
		scope := defaults.table("scope")
		if scope.text("type") == collection || scope.text("path") == "_"+collection {
			permalink = cmp.Or(defaults.table("values").text("permalink"), permalink)
		}
	}
	return cmp.Or(address.FromJekyll(strings.ReplaceAll(permalink, ":collection", collection)), schema.UnknownURL)
}

func noteJekyllSettings(s *site, c settings) {
	const plugin = "jekyll-redirect-from"
	if !slices.Contains(append(c.names("plugins"), c.names("gems")...), plugin) && !strings.Contains(s.text(s.paths.first(s.root, "Gemfile")), plugin) {
		s.note("A moved page gets redirect_from, which takes effect once the site has the plugin %s.", plugin)
	}
}

// addJekyllPosts adds each _posts folder that Jekyll reads. Localized is source with its locale token, if any.
func addJekyllPosts(s *site, source, localized string, exclude []string, url string) {
	var dirs []string
	for _, file := range s.markdown.under(source) {
		dir := postsFolder(file)
		ignored := func(folder string) bool { return within(folder, dir) }
		if dir != "" && !strings.Contains("/"+relative(source, path.Dir(dir)), "/_") && !slices.ContainsFunc(exclude, ignored) {
			dirs = append(dirs, dir)
		}
	}
	locales := s.localeFolders(source)
	for _, dir := range slices.Compact(dirs) {
		posts := area{dir: dir, name: "posts", dated: true, url: url}
		inside := relative(source, dir)
		if first, rest, _ := strings.Cut(inside, "/"); slices.Contains(locales, first) {
			posts.dir, inside = path.Join(localized, rest), rest
		} else if strings.Contains(localized, optionalLocale) {
			posts.dir = path.Join(localized, inside)
		}
		if above := relative(source, path.Dir(posts.dir)); path.Dir(posts.dir) != source { // such folders are categories
			posts.url = strings.Replace(url, "{categories}", above+"/{categories}", 1)
		}
		if inside != "_posts" {
			posts.name = path.Dir(inside)
		}
		s.addWithLocales(posts)
		if slices.ContainsFunc(s.markdown.under(dir), func(file string) bool { return shortDate.MatchString(path.Base(file)) }) {
			posts.dated, posts.url = false, schema.UnknownURL
			s.addWithLocales(posts)
		}
	}
}

// postsFolder returns the _posts folder that a file is in, or "".
func postsFolder(file string) string {
	at := strings.Index("/"+file, "/_posts/")
	if at < 0 {
		return ""
	}
	return file[:at] + "_posts"
}
