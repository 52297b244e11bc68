package console

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// dataMention matches .Data.menus, site.data["menus"], "../data/menus/main.yaml", and {{ menus.main }} where data is global.
var dataMention = regexp.MustCompile(`(?:(?i:data)\W{1,3}|(?:\{\{-?|\bin|\bif)\s+)(settings|menus|taxonomies)\b`)

type mentionsOfData struct{}

// Unread returns the data file or folder of that name if none of the generator's templates or settings mentions it, and else "".
// A theme that is kept outside the repository is not seen, so a page says no more than that.
func (v *request) Unread(name string) string {
	if v.View.Generator.Name == "" {
		return ""
	}
	for _, mentioned := range core.FromSources(v.View.Snapshot, mentionsOfData{}, dataMentionedIn) {
		if slices.Contains(mentioned, name) {
			return ""
		}
	}
	return path.Join(v.View.Config.Folders.Data, name)
}

func dataMentionedIn(s *snapshot.Snapshot, file string) (names []string) {
	isFile := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }
	if !slices.ContainsFunc(slices.Concat(s.Generator.Files.Templates, s.Generator.Files.Settings), isFile) {
		return nil
	}
	text, _ := snapshot.Text(s.State, s.State.Latest(file)) // one that cannot be read mentions nothing
	for _, mention := range dataMention.FindAllStringSubmatch(text, -1) {
		names = append(names, mention[1])
	}
	return names
}
