// Package sitefiles knows the site's own files that are not pages: which of them
// tools may reach, and whether an edit of one is data or code.
package sitefiles

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// All returns the paths of those that tools may reach, in order.
func All(s *snapshot.Snapshot) (files []string) {
	for _, glob := range s.Config.Files {
		for r := range s.State.Files(FixedStart(glob)) {
			if Selects(strings.TrimSuffix(glob, "/"), r.Path) && core.IsSiteFile(s, r.Path) {
				files = append(files, r.Path)
			}
		}
	}
	return sorted.Distinct(files)
}

// Readable is All without those that the caller may not read.
func Readable(v *core.View) []string {
	return slices.DeleteFunc(All(v.Snapshot), func(file string) bool { return !MayRead(v, file) })
}

// FixedStart returns what all paths that a glob matches start with.
func FixedStart(glob string) string {
	if at := strings.IndexAny(glob, `*?[{\`); at >= 0 {
		return glob[:at]
	}
	return glob
}

// Selects reports whether a file is what a glob, a folder or a path names. "" names all.
func Selects(glob, file string) bool {
	return glob == "" || generator.Within(glob, file) || doublestar.MatchUnvalidated(glob, file)
}

// MayRead reports whether one of them is at that path, is no link, and may be read by the caller.
func MayRead(v *core.View, file string) bool {
	return core.IsSiteFile(v.Snapshot, file) && odb.IsFile(v.State.Visible(file).Mode) && v.MayReadFile(file)
}

// passive are the extensions of files that no build runs.
var passive = strings.Fields(`.yaml .yml .json .toml .csv .tsv .txt .xml .svg .vtt .ics .bib .po .geojson .webmanifest
	.png .jpg .jpeg .gif .webp .avif .heic .ico .bmp .tif .tiff .pdf .zip .gz .docx .xlsx .pptx .odt .epub
	.mp3 .m4a .wav .ogg .flac .mp4 .mov .webm .woff .woff2 .ttf .otf`)

// IsActive reports whether a build may run a file that is no page, or take orders from it.
func IsActive(site *generator.Site, file string) bool {
	isPassive := slices.Contains(passive, strings.ToLower(path.Ext(file))) ||
		slices.Contains([]string{"_redirects", ".gitkeep", ".pages"}, path.Base(file))
	return !isPassive || generator.MatchesAny(site.Files.Settings, file)
}

// ChangesCode reports whether an edit of a file that is no page changes more than plain data. A missing file is "".
func ChangesCode(site *generator.Site, file, before, after string) bool {
	if before == after || !IsActive(site, file) {
		return false
	}
	return !literal.Reads(file) || !literal.OnlyDataDiffers(file, before, after, DataKeys(site, file))
}

// DataKeys returns the patterns of the parts of a file in which plain data may change freely.
func DataKeys(site *generator.Site, file string) (patterns []string) {
	for _, place := range site.NavigationIn(file) {
		patterns = append(patterns, place.Keys...)
	}
	return patterns
}

// HeldEdits says for which edits of a file [ChangesCode] holds, or returns "" if for none.
func HeldEdits(site *generator.Site, file string) string {
	keys := DataKeys(site, file)
	switch {
	case !IsActive(site, file):
		return ""
	case !literal.Reads(file) || len(keys) == 0:
		return "Edits wait for a person."
	case slices.Contains(keys, ""):
		return "Edits wait for a person, but for those of the navigation's plain data."
	}
	return "Edits wait for a person, but for those of plain data in " + strings.Join(keys, ", ") + "."
}
