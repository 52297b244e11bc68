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
	served func() []string
	// names finds entries by [space.key].
	names func() sorted.Pairs
	// formerNames, if set, lets entries also answer to the names that they had.
	formerNames func() sorted.Pairs
	// unaddressed are the folders of the collections whose URLs are not known, and are taken to mirror their files.
	unaddressed func() []string
	// hosts are where the site is published, each with any path that it is under.
	hosts func() []string
	// own, if set, is the entry whose links are being read, with its URL.
	own    *snapshot.Entry
	ownURL func() string
}

// From returns the site for reading many links of one entry, whose URL it then works out once.
func (s *Site) From(e *snapshot.Entry) *Site {
	from := *s
	from.own, from.ownURL = e, sync.OnceValue(func() string { return entries.PlainURL(s.Snapshot, e) })
	return &from
}

func (s *Site) urlOf(e *snapshot.Entry) string {
	if e == s.own {
		return s.ownURL()
	}
	return entries.PlainURL(s.Snapshot, e)
}

type namesIndex struct{}

// Of returns the resolver for a snapshot.
func Of(snap *snapshot.Snapshot) *Site {
	s := &Site{Snapshot: snap}
	for _, folder := range append(slices.Clone(snap.Generator.Content), snap.Config.Folders.Content) {
		for ; folder != "."; folder = path.Dir(folder) {
			s.roots = withFolder(s.roots, folder)
		}
	}
	s.roots, s.served = withFolder(s.roots, "."), sync.OnceValue(func() []string {
		return slices.DeleteFunc(s.mayBeServed(), s.isVacant)
	})
	s.names = sync.OnceValue(func() sorted.Pairs { return snapshot.Holders(snap, namesIndex{}, "", s.keysOf) })
	s.unaddressed, s.hosts = sync.OnceValue(s.findUnaddressed), sync.OnceValue(s.readHosts)
	return s
}

func withFolder(folders []string, folder string) []string {
	if slices.Contains(folders, rooted(folder)) {
		return folders
	}
	return append(folders, rooted(folder))
}

func (s *Site) mayBeServed() (folders []string) {
	for _, folder := range s.Generator.Static {
		folders = withFolder(folders, folder)
	}
	for _, below := range [...]string{"static", "public", ".", "assets", "src/pages"} {
		for _, root := range s.roots {
			folders = withFolder(folders, path.Join(root, below))
		}
	}
	return folders
}

// isVacant reports whether no file is in a folder, or waits to be.
func (s *Site) isVacant(folder string) bool {
	if folder == "" {
		return false
	}
	for range s.Below(folder[1:]) {
		return false
	}
	return !s.anyFileStartsWith(folder[1:]+"/") && !s.anyFileStartsWith(snapshot.Shelf+folder[1:]+"/")
}

// rooted spells a path of the repository as a name.
func rooted(file string) string {
	if !strings.HasPrefix(file, "/") {
		file = "/" + file
	}
	if name := path.Clean(file); name != "/" {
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
