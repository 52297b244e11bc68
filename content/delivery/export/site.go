package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/repo/parallel"
	"github.com/galley-cms/galley/schema"
)

// site is a snapshot, with the place in the export of each live entry that is not withheld.
type site struct {
	*snapshot.Snapshot
	// live holds the entries of each collection by path.
	live map[string][]*snapshot.Entry
	// links has a key for each live entry, and for no other.
	links    map[*snapshot.Entry]Link
	problems []*snapshot.Problem
	// unrendered is as in the [Report].
	unrendered []string
	resolver   *links.Site
	// published is the part of the library that is exported.
	published []*media.File
	// basePath has no slash at its end.
	basePath string
}

func newSite(from *snapshot.Snapshot, at time.Time) *site {
	s := &site{Snapshot: from, live: map[string][]*snapshot.Entry{}, links: map[*snapshot.Entry]Link{}}
	s.resolver, s.published = links.Of(from), usage.Published(from, at)
	taken := map[string]bool{}
	for _, e := range slices.SortedFunc(s.Entries(), func(a, b *snapshot.Entry) int { return strings.Compare(a.Path, b.Path) }) {
		if e.Live() != nil && s.Withheld(e, at) == "" {
			s.live[e.Collection], s.links[e] = append(s.live[e.Collection], e), s.linkTo(e, fileFor(e, taken))
		} else if e.FileRevision() != nil && e.File == nil {
			s.note(e.Problem)
		}
	}
	return s
}

// fileFor returns a name that is free on every system. Slugs repeat where the date is part of a file's name.
func fileFor(e *snapshot.Entry, taken map[string]bool) string {
	stem := "entries/" + e.Collection + "/" + e.Locale + "/" + cmp.Or(e.Slug, e.ID)
	if !fs.ValidPath(stem) { // a record may say anything
		stem = "entries/" + e.Collection + "/" + e.ID
	}
	name := stem + ".json"
	for n := 2; taken[schema.FoldName(name)]; n++ {
		name = fmt.Sprintf("%s~%d.json", stem, n)
	}
	taken[schema.FoldName(name)] = true
	return name
}

func (s *site) note(problems ...*snapshot.Problem) {
	for _, p := range problems {
		if p != nil {
			s.problems = append(s.problems, p)
		}
	}
}

func (s *site) outputs() []output {
	bylines, overview := s.bylines(), s.overview()
	all := []output{
		jsonOutput("media.json", s.library()), jsonOutput("bylines.json", bylines), jsonOutput("menus.json", s.menus()),
		jsonOutput("taxonomies.json", s.taxonomies()), jsonOutput("site.json", overview),
	}
	assets, images := map[string]output{}, imagesIn(overview.Settings)
	for _, byline := range bylines {
		images = append(images, byline.Avatar)
	}
	for _, image := range images {
		if image != nil && image.asset != nil {
			assets[image.File] = s.copyOf(image.File, image.asset)
		}
	}
	for _, c := range s.Collections {
		var index []Link
		for i, found := range parallel.Map(s.live[c.Slug], s.referredBy) {
			e := s.live[c.Slug][i]
			for _, a := range found.assets {
				assets[a.File] = s.copyOf(a.File, a.revision)
			}
			if len(found.unrendered) > 0 {
				s.unrendered = append(s.unrendered, e.Path)
			}
			index, all = append(index, s.links[e]), append(all, s.entryOutput(e, found))
		}
		all = append(all, jsonOutput(indexOf(c), index))
	}
	for _, f := range s.published {
		all = append(all, s.copyOf(fileOf(f), s.State.Latest(f.Path())))
	}
	for r := range s.State.Files(config.PublishedDir + "/") {
		if name := publishing.PublicName(r.Path); name != "" {
			all = append(all, s.copyOf(name, r))
		}
	}
	return slices.AppendSeq(all, maps.Values(assets))
}

func indexOf(c *schema.Collection) string { return "entries/" + c.Slug + ".json" }
