package jekyll

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

func (m *model) Survey(l *generator.Layout) {
	c := m.settings
	l.DraftKey, l.BuildsHTML = schema.KeyPublished, true
	l.Content, l.Data = m.source, m.folder("data_dir", "_data")
	l.ChooseMedia(path.Join(m.source, "assets"), m.source)
	l.Locales.Default = generator.LocaleCode(cmp.Or(c.Text("default_lang"), c.Text("lang")))

	exclude := append(l.NotPages(m.source), generator.Underscored, path.Join(m.source, "vendor"))
	for _, name := range c.Names("exclude") {
		exclude = append(exclude, generator.Exclusion(m.source, name)...)
	}
	if c.Text("destination") != "" {
		exclude = append(exclude, m.output())
	}
	pages := l.AddWithLocales(generator.Area{Dir: m.source, Name: "pages", Sections: true, Exclude: exclude})
	m.addPosts(l, pages, exclude)
	for _, name := range c.Names("collections") {
		if name != "posts" && name != "drafts" {
			l.AddWithLocales(generator.Area{Dir: path.Join(m.folder("collections_dir", "."), "_"+name), Name: name})
		}
	}
	for _, name := range c.Names("include") {
		if dir := path.Join(m.source, name); strings.HasPrefix(name, "_") && !l.HasArea(dir) {
			l.AddWithLocales(generator.Area{Dir: dir, Name: name})
		}
	}
	if plugin := "jekyll-redirect-from"; !m.hasPlugin(plugin) {
		l.Note("A moved page gets redirect_from, which takes effect once the site has the plugin %s.", plugin)
	}
}

// addPosts adds each _posts folder that Jekyll reads. Localized is the source with its locale token, if any.
func (m *model) addPosts(l *generator.Layout, localized string, exclude []string) {
	var dirs []string
	for _, file := range l.Markdown.Under(m.source) {
		dir := postsFolder(file)
		if dir == "" || strings.Contains("/"+generator.Relative(m.source, path.Dir(dir)), "/_") {
			continue
		}
		if !slices.ContainsFunc(exclude, func(folder string) bool { return generator.Within(folder, dir) }) {
			dirs = append(dirs, dir)
		}
	}
	locales := l.LocaleFolders(m.source)
	for _, dir := range slices.Compact(dirs) {
		posts := generator.Area{Dir: dir, Name: "posts", Dated: true}
		inside := generator.Relative(m.source, dir)
		if first, rest, _ := strings.Cut(inside, "/"); slices.Contains(locales, first) {
			posts.Dir, inside = path.Join(localized, rest), rest
		} else if strings.Contains(localized, generator.OptionalLocale) {
			posts.Dir = path.Join(localized, inside)
		}
		if inside != "_posts" && path.Dir(dir) != m.folder("collections_dir", ".") {
			posts.Name = path.Dir(inside)
		}
		l.AddWithLocales(posts)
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
