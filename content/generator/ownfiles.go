package generator

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/config"
)

// Unlisted returns the globs of the navigation, data, redirects and settings that have a file which tools
// could edit, but which the settings do not give them. under returns the repository's files in a folder.
func (own OwnFiles) Unlisted(settings config.Config, under func(folder string) Paths) (globs []string) {
	for _, glob := range slices.Concat(own.Settings, own.Navigation, own.Redirects, own.Data) {
		base, _ := doublestar.SplitPattern(glob)
		isUnlisted := func(file string) bool {
			return doublestar.MatchUnvalidated(glob, file) && config.OffLimits(file) == "" && !settings.Reaches(file)
		}
		if !slices.Contains(globs, glob) && slices.ContainsFunc(under(base), isUnlisted) {
			globs = append(globs, glob)
		}
	}
	return globs
}
