package adopt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

const slugToken = "{slug}"

// below returns the URL pattern of a folder inside the one that has pattern.
func below(pattern, folder string) string {
	return strings.Replace(pattern, slugToken, path.Join(folder, slugToken), 1)
}

// urlPattern returns that of a group in the folder section of an area, or "" if the generator does not say.
func (s *site) urlPattern(a area, section, form string) string {
	pattern := below(a.url, section)
	if own, has := s.permalinks[strings.ToLower(cmp.Or(section, a.name))]; has {
		pattern = own
	}
	if s.movesPages(path.Join(a.dir, section)) {
		return schema.UnknownURL
	}
	if strings.HasPrefix(form, "{date}") {
		pattern = strings.Replace(pattern, slugToken, cmp.Or(a.datedSlug, "{datedSlug}"), 1)
	}
	if schema.CheckURLPattern(pattern) != nil {
		return schema.UnknownURL
	}
	return pattern
}

// localePrefix starts the URLs of a generator that puts the language first.
func (s *site) localePrefix() string {
	if slices.ContainsFunc(s.locales.Others, func(locale string) bool { return locale != s.locales.Default }) {
		return "/" + optionalLocale
	}
	return ""
}

// redirectKey returns the key under which pages list former addresses for a
// plugin or template of the site's own, or "".
func redirectKey(g *group) string {
	for _, key := range []string{"redirect_from", "redirectFrom", "redirects", "aliases"} {
		if len(g.texts(key)) > 0 && !slices.ContainsFunc(g.texts(key), func(text string) bool { return !strings.HasPrefix(text, "/") }) {
			return key
		}
	}
	return ""
}

// texts returns the strings that the group's files hold under a key, alone or in a list.
func (g *group) texts(key string) (texts []string) {
	for _, document := range g.documents {
		v, _ := document.Fields.Get(key)
		if _, isObject := v.(value.Object); !isObject {
			texts = append(texts, settings{{Key: key, Value: v}}.names(key)...)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
