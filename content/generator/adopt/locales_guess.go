package adopt

import (
	"path"
	"slices"
	"strings"
)

// addWithLocales adds an area whose locale folders, if it has any, are declared
// nowhere that we can read. It returns the area's folder with its locale token.
func (s *site) addWithLocales(a area) string {
	folders := s.localeFolders(a.dir)
	if len(folders) == 0 {
		s.areas = append(s.areas, a)
		return a.dir
	}
	if s.locales.Default == "" {
		s.locales.Default = s.guessDefault(a.dir, folders)
	}
	localized := a
	localized.dir = path.Join(a.dir, optionalLocale)
	for _, folder := range folders {
		if s.addLocaleFolder(folder) == s.locales.Default {
			localized.dir = path.Join(a.dir, requiredLocale)
			if a.dir == s.content {
				s.content = path.Join(a.dir, folder)
			}
		}
	}
	localized.url = below(a.url, path.Base(localized.dir))
	s.areas = append(s.areas, localized)
	if path.Base(localized.dir) == requiredLocale {
		s.areas = append(s.areas, a) // for the pages that are in no locale's folder
	}
	return localized.dir
}

// localeFolders returns the folders in dir that hold translations. As "it" or
// "hr" may well be a section, one of them must be English, or have most of its
// pages elsewhere too under the same names.
func (s *site) localeFolders(dir string) []string {
	named := slices.DeleteFunc(s.markdown.folders(dir), func(name string) bool { return guessLanguage(name) == "" })
	if slices.ContainsFunc(named, isEnglish) {
		return named
	}
	versions := map[string]int{}
	for _, file := range s.markdown.under(dir) {
		page := stem(relative(dir, file))
		if first, rest, nested := strings.Cut(page, "/"); nested && slices.Contains(named, first) {
			page = rest
		}
		versions[page]++
	}
	isTranslation := func(name string) bool {
		folder := path.Join(dir, name)
		files, translated := s.markdown.under(folder), 0
		for _, file := range files {
			if versions[stem(relative(folder, file))] > 1 {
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
func (s *site) guessDefault(dir string, folders []string) string {
	if at := slices.IndexFunc(folders, isEnglish); at >= 0 {
		return localeCode(folders[at])
	}
	size := func(folder string) int { return len(s.markdown.under(path.Join(dir, folder))) }
	outside := len(s.markdown.under(dir))
	for _, folder := range folders {
		outside -= size(folder)
	}
	fullest := slices.MaxFunc(folders, func(a, b string) int { return size(a) - size(b) })
	if 2*outside > size(fullest) {
		return "en"
	}
	return localeCode(fullest)
}

// addSuffixLocales takes suffixes such as that of a.fr.md for locales, if some page exists in two languages.
func (s *site) addSuffixLocales() {
	var suffixes []string
	seen, translated := map[string]bool{}, false
	for _, file := range s.markdown.under(s.content) {
		page := stem(file)
		if suffix := strings.TrimPrefix(path.Ext(page), "."); guessLanguage(suffix) != "" && localeCode(suffix) == suffix {
			page, suffixes = stem(page), append(suffixes, suffix)
		}
		translated = translated || seen[page]
		seen[page] = true
	}
	if translated {
		s.locales.Others = append(s.locales.Others, suffixes...)
	}
}
