package export

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/history"
)

// destination is where a link or an image of an entry's leads, for a front end that serves the export's files.
type destination struct {
	// path starts at the top of the site, and is percent-encoded. It is "" for an address that stays as written.
	path string
	// asset is the file there, if that is not the library's.
	asset *history.Revision
}

func (s *site) destinationOf(from *snapshot.Entry, form markup.Form, written string) destination {
	address := markup.Unescape(written)
	if u, _ := url.Parse(address); u != nil && (u.Scheme != "" || u.Host != "" || u.Path == "") {
		return destination{}
	}
	target := s.resolver.Resolve(from, form, written)
	if target.Entry != nil && form != markup.Embedded {
		if link := s.links[target.Entry]; link.URL != nil {
			return destination{path: *link.URL}
		}
		return destination{}
	}
	asset := media.Beside(s.Snapshot, from, address)
	if asset == nil {
		if f := media.Find(s.Snapshot, cmp.Or(target.File, address)); f != nil {
			return destination{path: generator.Escaped("/" + fileOf(f))}
		}
		asset = s.publicFile(target.File, form)
	}
	if asset == nil || s.isInWithheldBundle(asset.Path, from) {
		return destination{}
	}
	return destination{path: generator.Escaped("/" + assetFile(asset)), asset: asset}
}

// publicFile returns a media file from elsewhere in the repository, if the site's generator would publish it too.
func (s *site) publicFile(file string, form markup.Form) *history.Revision {
	folders := slices.Concat(s.Generator.Static, s.Generator.Content, []string{s.Config.Folders.Content})
	isImported := form == markup.Embedded && s.Generator.Bundles.Imported
	if !isImported && !slices.ContainsFunc(folders, func(folder string) bool { return snapshot.Inside(folder, file) }) {
		return nil
	}
	return media.Publishable(s.Snapshot, file)
}

// isInWithheldBundle reports whether a file belongs to another page, which is not exported.
func (s *site) isInWithheldBundle(file string, from *snapshot.Entry) bool {
	for folder := path.Dir(file); folder != "." && !snapshot.Inside(folder, from.Path); folder = path.Dir(folder) {
		for r := range s.State.Files(folder + "/index.") {
			if page := s.AtFile(r.Path); page != nil && s.links[page].File == "" {
				return true
			}
		}
	}
	return false
}

// spell returns the text that takes a link's place, with the query and the fragment that the link has.
func (s *site) spell(to destination, written string) string {
	end := ""
	if at := strings.IndexAny(written, "?#"); at >= 0 {
		end = written[at:]
	}
	return strings.ReplaceAll(s.basePath+to.path, "&", "%26") + end
}
