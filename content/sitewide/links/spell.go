package links

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
)

// Spell returns the target for a new Markdown link to an entry: its file where the
// generator turns that into a URL and checks it, else its URL. from is nil for a page that has no file yet.
func (s *Site) Spell(from, to *snapshot.Entry) string {
	escaped := func(target string) string { return escapedLike(Link{Form: markup.Plain}, target) }
	url, ways := entries.PlainURL(s.Snapshot, to), s.Generator.Links
	for alias, folder := range ways.Aliases {
		rest, isBelow := strings.CutPrefix(to.Path, folder+"/")
		if isBelow && !ways.ByFile && slices.Contains(s.Generator.Content, folder) {
			return escaped(alias + "/" + rest)
		}
	}
	switch {
	case from != nil && (ways.ByFile || url == ""):
		return escaped(media.PathFrom(from.Path, to.Path))
	case url == "":
		return escaped("/" + to.Path)
	}
	return escaped(s.Generator.BasePath + url)
}

// OmitsBase reports whether a target starts at the top of the site and leaves out the site's base path.
// Pages that do so rely on their theme to add it.
func (s *Site) OmitsBase(target string) bool {
	base := s.Generator.BasePath
	isRooted := strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//")
	return base != "" && isRooted && !strings.HasPrefix(target, base+"/")
}
