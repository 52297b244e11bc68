package builds

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/review/builds/built"
)

// sources pairs the pages of a built site with the entries that they were made from.
type sources struct {
	*built.Site
	snapshot *snapshot.Snapshot
	// entries are by the file of the page, and files by the id of the entry.
	entries map[string]*snapshot.Entry
	files   map[string]string
}

// sourcesOf goes by the generator's rules. Where those give no URL, it pairs an entry with the page that is named like it.
func sourcesOf(site *built.Site, s *snapshot.Snapshot) sources {
	found := sources{site, s, map[string]*snapshot.Entry{}, map[string]string{}}
	var unplaced []*snapshot.Entry
	for e := range s.Entries() {
		if e.Live() == nil {
			continue
		}
		if url := found.expected(e); url == "" {
			unplaced = append(unplaced, e)
		} else if file := found.fileAt(url); file != "" {
			found.entries[file], found.files[e.ID] = e, file
		}
	}
	found.pairByName(unplaced)
	return found
}

// expected returns the URL that the generator's rules give an entry, or "".
func (s sources) expected(e *snapshot.Entry) string {
	return s.snapshot.Generator.Address(s.snapshot.Page(e)).URL
}

func (s sources) fileAt(url string) string { return s.Find(s.Base.Path + strings.TrimPrefix(url, "/")) }

// urlOf returns a page's URL as entries give theirs: from the top of the built site, and not escaped.
func (s sources) urlOf(file string) string {
	if e := s.entries[file]; e != nil {
		if url := s.expected(e); url != "" {
			return url
		}
	}
	return "/" + strings.TrimPrefix(s.URL(file), s.Base.Path)
}

// pathOf returns the source of a page, or "".
func (s sources) pathOf(file string) string {
	if e := s.entries[file]; e != nil {
		return e.Path
	}
	return ""
}

// pairByName pairs each page with the entry whose path ends most like its own, if there is just one.
func (s sources) pairByName(entries []*snapshot.Entry) {
	named := map[string][]*snapshot.Entry{}
	for _, e := range entries {
		name := namesOf(e.Path)[0]
		named[name] = append(named[name], e)
	}
	likeness := map[string]int{} // of each entry's page so far
	for _, file := range s.Pages() {
		if s.entries[file] != nil {
			continue
		}
		var best *snapshot.Entry
		names, most := namesOf(file), 0
		for _, e := range named[names[0]] {
			if shared := sharedStart(names, namesOf(e.Path)); shared > most {
				best, most = e, shared
			} else if shared == most {
				best = nil
			}
		}
		if best != nil && most > likeness[best.ID] {
			delete(s.entries, s.files[best.ID])
			s.entries[file], s.files[best.ID], likeness[best.ID] = best, file, most
		}
	}
}

// namesOf returns the names in a path, last first, without the extension or a final "index".
func namesOf(file string) []string {
	names := strings.Split(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), "/")
	slices.Reverse(names)
	if len(names) > 1 && strings.TrimPrefix(names[0], "_") == "index" {
		return names[1:]
	}
	return names
}

func sharedStart(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
