package generator

import (
	"path"
	"slices"
	"strings"
)

// AddWithLocales adds an area whose locale folders, if it has any, are declared
// nowhere that we can read. It returns the area's folder with its locale token.
func (l *Layout) AddWithLocales(a Area) string {
	folders := l.LocaleFolders(a.Dir)
	if len(folders) == 0 {
		l.Areas = append(l.Areas, a)
		return a.Dir
	}
	if l.Locales.Default == "" {
		l.Locales.Default = l.guessDefault(a.Dir, folders)
	}
	localized := a
	localized.Dir = path.Join(a.Dir, OptionalLocale)
	for _, folder := range folders {
		if l.AddLocaleFolder(folder) == l.Locales.Default {
			localized.Dir = path.Join(a.Dir, RequiredLocale)
			if a.Dir == l.Content {
				l.Content = path.Join(a.Dir, folder)
			}
		}
	}
	l.Areas = append(l.Areas, localized)
	if path.Base(localized.Dir) == RequiredLocale {
		l.Areas = append(l.Areas, a) // for the pages that are in no locale's folder
	}
	return localized.Dir
}

// LocaleFolders returns the folders in dir that hold translations. As "it" or
// "hr" may well be a section, one of them must be English, or have most of its
// pages elsewhere too under the same names.
func (l *Layout) LocaleFolders(dir string) []string {
	named := slices.DeleteFunc(l.Markdown.Folders(dir), func(name string) bool { return guessLanguage(name) == "" })
	if slices.ContainsFunc(named, isEnglish) {
		return named
	}
	versions := map[string]int{}
	for _, file := range l.Markdown.Under(dir) {
		page := Stem(Relative(dir, file))
		if first, rest, nested := strings.Cut(page, "/"); nested && slices.Contains(named, first) {
			page = rest
		}
		versions[page]++
	}
	isTranslation := func(name string) bool {
		folder := path.Join(dir, name)
		files, translated := l.Markdown.Under(folder), 0
		for _, file := range files {
			if versions[Stem(Relative(folder, file))] > 1 {
				translated++
			}
		}
		return 2*translated > len(files)
	}
	if slices.ContainsFunc(named, isTranslation) {
		return named
	}
	return nil
}

// guessDefault prefers English, which it also takes pages outside the locales' folders to be in.
func (l *Layout) guessDefault(dir string, folders []string) string {
	if at := slices.IndexFunc(folders, isEnglish); at >= 0 {
		return LocaleCode(folders[at])
	}
	size := func(folder string) int { return len(l.Markdown.Under(path.Join(dir, folder))) }
	outside := len(l.Markdown.Under(dir))
	for _, folder := range folders {
		outside -= size(folder)
	}
	fullest := slices.MaxFunc(folders, func(a, b string) int { return size(a) - size(b) })
	if 2*outside > size(fullest) {
		return "en"
	}
	return LocaleCode(fullest)
}

// AddSuffixLocales takes suffixes such as that of a.fr.md for locales, if some page exists in two languages.
func (l *Layout) AddSuffixLocales() {
	var suffixes []string
	seen, translated := map[string]bool{}, false
	for _, file := range l.Markdown.Under(l.Content) {
		page := Stem(file)
		if suffix := strings.TrimPrefix(path.Ext(page), "."); guessLanguage(suffix) != "" && LocaleCode(suffix) == suffix {
			page, suffixes = Stem(page), append(suffixes, suffix)
		}
		translated = translated || seen[page]
		seen[page] = true
	}
	if translated {
		l.Locales.Others = append(l.Locales.Others, suffixes...)
	}
}
