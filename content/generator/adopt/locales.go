package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
)

const (
	requiredLocale = "{locale}"
	optionalLocale = "{locale?}"
)

// languages are those that a folder or suffix is taken for without being
// declared. The whole ISO list would take in ts, os, io and most short words.
var languages = strings.Fields(`af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl gu he hi hr hu hy
	id is it ja ka kk km kn ko lt lv mk mn mr ms nb ne nl nn no pa pl pt ro ru sk sl sq sr sv sw ta te th tr uk ur uz vi zh`)

// localeCode returns name as a locale (zh_cn gives zh-cn), or "" if it cannot be one.
func localeCode(name string) string {
	if code := strings.ReplaceAll(name, "_", "-"); schema.CheckLocale(code) == nil {
		return code
	}
	return ""
}

// guessLanguage returns the language of a name such as pt-BR or zh-hans, or "" for one such as no-code.
func guessLanguage(name string) string {
	language, rest, _ := strings.Cut(strings.ToLower(localeCode(name)), "-")
	if !slices.Contains(languages, language) || len(rest) > 3 && !slices.Contains([]string{"hans", "hant", "latn", "cyrl"}, rest[:4]) {
		return ""
	}
	return language
}

func isEnglish(name string) bool { return guessLanguage(name) == "en" }

// localeAsSpelt is localeCode for Hugo, which lets file names spell pt-BR as pt-br.
func (s *site) localeAsSpelt(name string) string {
	lower := strings.ToLower(name)
	if lower != name && slices.ContainsFunc(s.markdown, func(file string) bool { return path.Ext(stem(file)) == "."+lower }) {
		return localeCode(lower)
	}
	return localeCode(name)
}

func (s *site) addLocale(locale string) {
	if locale != "" {
		s.locales.Others = append(s.locales.Others, locale)
	}
}

// addLocaleFolder adds the locale that a folder is named for, and returns it.
func (s *site) addLocaleFolder(folder string) string {
	locale := localeCode(folder)
	if strings.EqualFold(locale, s.locales.Default) {
		locale = s.locales.Default
	}
	s.setFolder(locale, folder)
	return locale
}

func (s *site) setFolder(locale, folder string) {
	s.addLocale(locale)
	if locale == "" || folder == locale {
		return
	}
	if s.locales.Folders == nil {
		s.locales.Folders = map[string]string{}
	}
	s.locales.Folders[locale] = folder
}

// localeDir returns one folder, with a locale token, that stands for the
// declared folder of each locale. The default locale must be among them.
func (s *site) localeDir(dirs map[string]string) string {
	main := dirs[s.locales.Default]
	parent, shared := main, true
	for _, dir := range dirs {
		shared = shared && dir == main
		for !within(parent, dir) {
			parent = path.Dir(parent)
		}
	}
	if shared {
		if len(dirs) > 1 || !strings.EqualFold(path.Base(main), s.locales.Default) {
			return main // the languages are told apart by suffix
		}
		parent = path.Dir(main)
	}
	for locale, dir := range dirs {
		if dir != parent {
			s.setFolder(locale, relative(parent, dir))
		}
	}
	if parent == main {
		return path.Join(parent, optionalLocale)
	}
	return path.Join(parent, requiredLocale)
}
