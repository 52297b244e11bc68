package adopt

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley-cms/galley/schema"
)

// nameCollections gives each collection a label, and a slug that is valid and its own.
func nameCollections(groups []*group) {
	taken := map[string]bool{}
	for _, g := range groups {
		base := collectionSlug(g.name)
		slug := base
		for n := 2; taken[slug]; n++ {
			slug = base + "_" + strconv.Itoa(n)
		}
		taken[slug] = true
		g.collection.Slug = slug
		g.collection.Label = cmp.Or(schema.Humanize(g.name), g.name) + strings.ReplaceAll(slug[len(base):], "_", " ")
	}
}

func collectionSlug(name string) string {
	const room = 50 // of 63, leaving some for a prefix and a number
	words := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
			return r
		case unicode.IsMark(r):
			return -1
		default:
			return ' '
		}
	}, strings.ToLower(norm.NFKD.String(name)))
	slug := strings.Join(strings.Fields(words[:min(len(words), room)]), "_")
	if schema.CheckCollectionSlug(slug) != nil {
		return strings.TrimSuffix("section_"+slug, "_")
	}
	return slug
}
