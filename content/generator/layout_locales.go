package generator

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
)

// The tokens that stand for a locale in a folder's path.
const (
	RequiredLocale = "{locale}"
	OptionalLocale = "{locale?}"
)

// languages are those that a folder or suffix is taken for without being
// declared. The whole ISO list would take in ts, os, io and most short words.
var languages = strings.Fields(`af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl gu he hi hr hu hy
	id is it ja ka kk km kn ko lt lv mk mn mr ms nb ne nl nn no pa pl pt ro ru sk sl sq sr sv sw ta te th tr uk ur uz vi zh`)

// LocaleCode returns name as a locale (zh_cn gives zh-cn), or "" if it cannot be one.
func LocaleCode(name string) string {
	if code := strings.ReplaceAll(name, "_", "-"); schema.CheckLocale(code) == nil {
		return code
	}
	return ""
}

// guessLanguage returns the language of a name such as pt-BR or zh-hans, or "" for one such as no-code.
func guessLanguage(name string) string {
	language, rest, _ := strings.Cut(strings.ToLower(LocaleCode(name)), "-")
	if !slices.Contains(languages, language) || len(rest) > 3 && !slices.Contains([]string{"hans", "hant", "latn", "cyrl"}, rest[:4]) {
		return ""
	}
	return language
}

func isEnglish(name string) bool { return guessLanguage(name) == "en" }

// AddLocale lists a locale, unless it is "".
func (l *Layout) AddLocale(locale string) {
	if locale != "" {
		l.Locales.Others = append(l.Locales.Others, locale)
	}
}

// AddLocaleFolder adds the locale that a folder is named for, and returns it.
func (l *Layout) AddLocaleFolder(folder string) string {
	locale := LocaleCode(folder)
	if strings.EqualFold(locale, l.Locales.Default) {
		locale = l.Locales.Default
	}
	l.setFolder(locale, folder)
	return locale
}

func (l *Layout) setFolder(locale, folder string) {
	l.AddLocale(locale)
	if locale == "" || folder == locale {
		return
	}
	if l.Locales.Folders == nil {
		l.Locales.Folders = map[string]string{}
	}
	l.Locales.Folders[locale] = folder
}

// LocaleDir returns one folder, with a locale token, that stands for the
// declared folder of each locale. The default locale must be among them.
func (l *Layout) LocaleDir(dirs map[string]string) string {
	main := dirs[l.Locales.Default]
	parent, shared := main, true
	for _, dir := range dirs {
		shared = shared && dir == main
		for !Within(parent, dir) {
			parent = path.Dir(parent)
		}
	}
	if shared {
		if len(dirs) > 1 || !strings.EqualFold(path.Base(main), l.Locales.Default) {
			return main // the languages are told apart by suffix
		}
		parent = path.Dir(main)
	}
	for locale, dir := range dirs {
		if dir != parent {
			l.setFolder(locale, Relative(parent, dir))
		}
	}
	if parent == main {
		return path.Join(parent, OptionalLocale)
	}
	return path.Join(parent, RequiredLocale)
}
