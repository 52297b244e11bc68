package console

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// maxTemplates bounds the search. Past it, the console says nothing.
const maxTemplates = 5000

// Unread returns the data file or folder of that name if none of the generator's templates or settings mentions it, and else "".
// A theme that is kept outside the repository is not seen, so a page says no more than that.
func (v *request) Unread(name string) string {
	site := v.View.Generator
	if site.Name == "" {
		return ""
	}
	// As in .Data.menus, site.data["menus"], "../data/menus/main.yaml", or {{ menus.main }} where data is global.
	quoted := regexp.QuoteMeta(name)
	folder := regexp.QuoteMeta(path.Base(v.View.Config.Folders.Data))
	mention := regexp.MustCompile(`(?i:data|` + folder + `)\W{1,3}` + quoted + `\b|(?:\{\{-?|\bin|\bif)\s+` + quoted + `[.\[]`)
	globs, read := slices.Concat(site.Files.Templates, site.Files.Settings), 0
	for file := range v.View.State.Files("") {
		isTemplate := func(glob string) bool { return doublestar.MatchUnvalidated(glob, file.Path) }
		if v.View.AtFile(file.Path) != nil || !slices.ContainsFunc(globs, isTemplate) {
			continue
		}
		text, _ := snapshot.Text(v.View.State, file) // one that cannot be read mentions nothing
		read++
		if read > maxTemplates || mention.MatchString(text) {
			return ""
		}
	}
	return path.Join(v.View.Config.Folders.Data, name)
}
