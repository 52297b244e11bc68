package check

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/schema"
)

// missingMedia finds the files that an entry's fields name, or its texts show, in vain. An
// image outside the library is only a warning in a text, since a build may make it.
func missingMedia(e suspect) {
	c := e.site.Collection(e.Collection)
	for _, doc := range textsOf(e.Entry) {
		// This mapper cannot fail.
		_, _ = c.MapValues(entries.Stored(c, doc), e.site.BlockType, func(field string, f *schema.Field, v any) (any, error) {
			isField := f.Type == schema.TypeImage || f.Type == schema.TypeFile
			if !isField && field == c.Body && doc == e.File && !slices.ContainsFunc(e.links.In(e.Entry), isEmbedded) {
				return v, nil // which spares most texts a second scan
			}
			for _, address := range e.missingIn(v, isField) {
				isError := doc == e.Live() && !e.isBystander && (isField || media.IsLibraryAddress(e.site, address))
				e.reportAt(doc, place{field, address}, !isError,
					"%s names the file %q, which is not in the repository. Add the file, or correct the address.",
					field, address)
			}
			return v, nil
		}, schema.TypeImage, schema.TypeFile, schema.TypeMarkdown, schema.TypePortableText)
	}
}

func isEmbedded(link links.Link) bool { return link.Form == markup.Embedded }

func (e suspect) missingIn(stored any, isField bool) []string {
	if address := entries.MediaAddress(stored); isField && e.lacks(address) {
		return []string{address}
	} else if isField {
		return nil
	}
	markdown, _ := stored.(string)
	shown := markup.Images(e.site.Generator.Dialect(e.Path), markdown)
	return slices.DeleteFunc(shown, func(address string) bool { return path.Ext(media.PathIn(address)) == "" || !e.lacks(address) })
}

// lacks reports whether an address is of the site's own, and no generator would find a file for it.
func (e suspect) lacks(address string) bool {
	name := media.PathIn(address)
	u, err := url.Parse(address)
	isElsewhere, isComputed := err == nil && u.Scheme+u.Host != "", strings.ContainsAny(address, "{}$")
	if name == "" || isElsewhere || isComputed || media.Find(e.site, address) != nil {
		return false
	}
	if e.links.Resolve(e.Entry, markup.Embedded, address).Found ||
		e.links.MayBeGenerated(e.Entry, markup.Embedded, address) {
		return false
	}
	name = media.WithoutAlias(name)
	// A relative address may start at the page's own URL, and a translation may use its original's files.
	starts := []string{strings.TrimSuffix(e.Path, path.Ext(e.Path))}
	for _, other := range e.site.Translations(e.Group) {
		starts = append(starts, path.Dir(other.Path))
	}
	for folder := e.Path; folder != "."; {
		folder = path.Dir(folder)
		starts = append(starts, media.AssetFolders(folder)...)
	}
	return !slices.ContainsFunc(starts, func(start string) bool {
		file := path.Join(start, name)
		return e.site.State.Latest(file).Exists() || (e.Draft != nil && e.site.State.Latest(snapshot.Shelved(file)).Exists())
	})
}
