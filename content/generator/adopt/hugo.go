package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator/address"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

func hugoFiles(names ...string) []string {
	return withExtensions(names, ".toml", ".yaml", ".yml", ".json")
}

func isHugo(s *site, dir string) bool {
	if s.paths.first(dir, hugoFiles("hugo", "config/_default/hugo", "config/_default/config")...) != "" {
		return true
	}
	// Many programs have a config.yaml, and sites of other generators a content folder.
	file := s.paths.first(dir, hugoFiles("config")...)
	has := func(folder string) bool { return s.paths.hasFolder(path.Join(dir, folder)) }
	if file == "" {
		return false
	}
	if has("content") && (path.Ext(file) == ".toml" || has("layouts") || has("archetypes") || has("themes")) {
		return true
	}
	text := strings.ToLower(s.text(file))
	return strings.Contains(text, "baseurl") && (has("content") || strings.Contains(text, "contentdir"))
}

// hugoSettings joins the files that a Hugo configuration can be spread over.
func hugoSettings(s *site) settings {
	dir := s.at("config/_default")
	var all settings
	for _, key := range []string{"languages", "module", "permalinks", "taxonomies"} {
		if part := s.settings(s.paths.first(dir, hugoFiles(key)...)); part != nil {
			all = append(all, value.Member{Key: key, Value: value.Object(part)})
		}
	}
	return slices.Concat(all,
		s.settings(s.paths.first(dir, hugoFiles("hugo", "config")...)),
		s.settings(s.paths.first(s.root, hugoFiles("hugo", "config")...)))
}

func surveyHugo(s *site) {
	c := hugoSettings(s)
	s.draftKey = schema.KeyDraft
	s.data = s.at(cmp.Or(c.text("dataDir"), "data"))
	s.chooseMedia(s.at(cmp.Or(c.text("staticDir"), "static")))
	s.locales.Default = cmp.Or(s.localeAsSpelt(c.text("defaultContentLanguage")), "en")
	for _, language := range c.names("languages") {
		s.addLocale(s.localeAsSpelt(language))
	}

	whole := hugoArea(s, c)
	mounts := hugoMounts(s, c)
	byLocale := map[string]string{}
	var shared []hugoMount
	for _, m := range mounts {
		if _, taken := byLocale[m.locale]; m.locale != "" && m.section == "" && !taken {
			byLocale[m.locale] = m.source
		} else {
			shared = append(shared, m)
		}
	}
	s.content = cmp.Or(byLocale[s.locales.Default], mounts[0].source)
	if len(byLocale) > 0 {
		byLocale[s.locales.Default] = s.content
		shared = slices.DeleteFunc(shared, func(m hugoMount) bool { return m.source == s.content })
		localized := whole
		localized.dir = s.localeDir(byLocale)
		s.areas = append(s.areas, localized)
	}
	for _, m := range shared {
		a := whole
		a.dir, a.name, a.sections, a.exclude, a.url = m.source, cmp.Or(m.section, a.name), m.section == "", s.notPages(m.source), below(a.url, m.section)
		s.areas = append(s.areas, a)
	}
}

// hugoArea returns what all of a site's areas have in common, and notes its permalinks and taxonomies.
func hugoArea(s *site, c settings) area {
	prefix, end := s.localePrefix(), "/"
	if c.get("defaultContentLanguageInSubdir") == true {
		prefix = "/" + requiredLocale
	}
	if c.get("uglyURLs") == true {
		end = ".html"
	}
	s.permalinks = map[string]string{}
	for _, permalinks := range []settings{c.table("permalinks"), c.table("permalinks").table("page")} {
		for _, m := range permalinks {
			if permalink, isText := m.Value.(string); isText {
				s.permalinks[strings.ToLower(m.Key)] = schema.UnknownURL
				if pattern := address.FromHugo(permalink, m.Key); pattern != "" {
					s.permalinks[strings.ToLower(m.Key)] = prefix + strings.TrimSuffix(pattern, "/") + end
				}
			}
		}
	}
	if c.get("taxonomies") != nil {
		s.taxonomies = nil
	}
	for _, singular := range c.names("taxonomies") {
		s.taxonomies = append(s.taxonomies, c.table("taxonomies").text(singular))
	}
	a := area{name: "pages", sections: true, leafBundles: true, url: prefix + "/" + slugToken + end}
	if slices.Contains(c.table("frontmatter").names("date"), ":filename") {
		a.datedSlug = slugToken
	}
	return a
}

// hugoMount is a folder that Hugo reads as content, or as one section of it.
type hugoMount struct{ source, section, locale string }

// hugoMounts returns at least one mount: those of all content before those of a section.
func hugoMounts(s *site, c settings) []hugoMount {
	var whole, sections []hugoMount
	for _, m := range c.table("module").tables("mounts") {
		target := path.Clean(m.text("target"))
		mount := hugoMount{source: s.at(m.text("source"))}
		if !within("content", target) || !s.markdown.hasFolder(mount.source) {
			continue
		}
		if languages := append(m.names("lang"), m.table("sites").table("matrix").names("languages")...); len(languages) == 1 {
			mount.locale = s.localeAsSpelt(languages[0])
		}
		mount.section = relative("content", target)
		if mount.section == "" {
			whole = append(whole, mount)
		} else {
			sections = append(sections, mount)
		}
	}
	if len(whole) == 0 {
		whole = hugoContentDirs(s, c)
	}
	return append(whole, sections...)
}

func hugoContentDirs(s *site, c settings) []hugoMount {
	main := hugoMount{source: s.at(cmp.Or(c.text("contentDir"), "content"))}
	if path.Base(main.source) == s.locales.Default {
		main.locale = s.locales.Default
	}
	var own []hugoMount
	for _, language := range c.names("languages") {
		if dir := c.table("languages").table(language).text("contentDir"); dir != "" {
			own = append(own, hugoMount{source: s.at(dir), locale: s.localeAsSpelt(language)})
		}
	}
	if len(own) > 0 && len(own) == len(c.names("languages")) {
		return own
	}
	if slices.ContainsFunc(own, func(m hugoMount) bool { return m.locale == s.locales.Default }) {
		return append(own, main)
	}
	// A theme or module may be what mounts content/<lang>.
	if dir := path.Join(main.source, s.locales.Default); s.markdown.hasFolder(dir) {
		own = append(own, hugoMount{source: dir, locale: s.locales.Default})
	}
	return append([]hugoMount{main}, own...)
}
