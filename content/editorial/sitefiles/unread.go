package sitefiles

import (
	"regexp"
	"slices"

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
	for _, mention := range dataMention.FindAllStringSubmatch(core.PlainText(s.State, file), -1) {
		names = append(names, mention[1]+mention[2])
	}
	return names
}
