package sitefiles

import (
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/generator"
)

// dataMention matches .Data.menus, site.data["menus"] and "../data/menus/main.yaml" and, where data is global,
// {{ menus.main }} and (menus["main"]).
var dataMention = regexp.MustCompile(
	`(?:(?i:data)\W{1,4}|(?:\{\{-?|\bin|\bif)\s+)(settings|menus|taxonomies)\b|[\s({](menus)[.\[]`)

type mentionsOfData struct{}

// IsUnread reports whether none of the generator's templates or settings mentions the data of that name: settings,
// menus or taxonomies. A theme outside the repository is not seen. Without a generator, data goes out by other ways.
func IsUnread(s *snapshot.Snapshot, name string) bool {
	if s.Generator.Name == "" {
		return false
	}
	for _, mentioned := range core.FromSources(s, mentionsOfData{}, dataMentionedIn) {
		if slices.Contains(mentioned, name) {
			return false
		}
	}
	return true
}

func dataMentionedIn(s *snapshot.Snapshot, file string) (names []string) {
	if !generator.MatchesAny(slices.Concat(s.Generator.Files.Templates, s.Generator.Files.Settings), file) {
		return nil
	}
	text := core.PlainText(s.State, file)
	for _, name := range []string{"settings", "menus", "taxonomies"} {
		if mentions(text, name) {
			names = append(names, name)
		}
	}
	return names
}

// mentions tries dataMention only around the name, since a site may hold megabytes of scripts.
func mentions(text, name string) bool {
	const reach = 80
	for end := 0; ; {
		at := strings.Index(text[end:], name)
		if at < 0 {
			return false
		}
		end += at + len(name)
		around := text[max(0, end-reach):min(len(text), end+1)]
		if slices.ContainsFunc(dataMention.FindAllStringSubmatch(around, -1), func(m []string) bool { return m[1]+m[2] == name }) {
			return true
		}
	}
}
