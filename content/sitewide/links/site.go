// Package links knows what links to what. It resolves each link in an entry as
// the site's generator would, and takes it along when either end changes.
package links

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/repo/sorted"
)

// Site resolves links in one snapshot. It is safe on any goroutine, and builds each index when that is first needed.
type Site struct {
	*snapshot.Snapshot
	// roots are the content folders and those above them, each as "/a/b"; the top is "".
	roots []string
	// served are the folders whose files may be at the top of the built site, spelled likewise.
	served []string
	// names finds entries by [space.key].
	names func() sorted.Pairs
	// formerNames, if set, lets entries also answer to the names that they had.
	formerNames func() sorted.Pairs
	// unaddressed are the folders of the collections whose URLs are not known, and are taken to mirror their files.
	unaddressed func() []string
	// hosts are where the site is published, each with any path that it is under.
	hosts func() []string
}

type namesIndex struct{}

// Of returns the resolver for a snapshot.
func Of(snap *snapshot.Snapshot) *Site {
	s := &Site{Snapshot: snap}
	add := func(to *[]string, folder string) {
		if folder = rooted(folder); !slices.Contains(*to, folder) {
			*to = append(*to, folder)
		}
	}
	for _, folder := range append(slices.Clone(snap.Generator.Content), snap.Config.Folders.Content) {
		for ; folder != "."; folder = path.Dir(folder) {
			add(&s.roots, folder)
		}
	}
	add(&s.roots, ".")
	for _, folder := range snap.Generator.Static {
		add(&s.served, folder)
	}
	for _, below := range [...]string{"static", "public", ".", "assets", "src/pages"} {
		for _, root := range s.roots {
			add(&s.served, path.Join(root, below))
		}
	}
	s.names = sync.OnceValue(func() sorted.Pairs { return snapshot.Holders(snap, namesIndex{}, "", s.keysOf) })
	s.unaddressed, s.hosts = sync.OnceValue(s.findUnaddressed), sync.OnceValue(s.readHosts)
	return s
}

// rooted spells a path of the repository as a name.
func rooted(file string) string {
	if name := path.Join("/", file); name != "/" {
		return name
	}
	return ""
}

func (s *Site) findUnaddressed() (folders []string) {
	for _, c := range s.Collections {
		for e := range s.Snapshot.In(c.Slug) {
			if template, err := c.Template(); err == nil && entries.PlainURL(s.Snapshot, e) == "" {
				folders = append(folders, rooted(template.Root()))
			}
			break // one stands for all
		}
	}
	return folders
}

// readHosts takes the site's address from the generator's settings, and from Galley's.
func (s *Site) readHosts() (hosts []string) {
	own, _ := snapshot.Decoded[struct {
		URL string `json:"url"`
	}](s.Snapshot, settings.Path(s.Snapshot)) // without it, such links count as external
	for _, address := range [...]string{s.Generator.Origin + s.Generator.BasePath, own.URL} {
		if _, host, found := strings.Cut(address, "://"); found {
			hosts = append(hosts, "//"+strings.TrimSuffix(host, "/"))
		}
	}
	return hosts
}

func (s *Site) generatorNames(e *snapshot.Entry) generator.Names { return s.Generator.Names(s.Page(e)) }
