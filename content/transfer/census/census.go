// Package census counts what a site holds, and says whether it is empty.
package census

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

// Census is what a site holds.
type Census struct {
	// Counts leaves out the kinds of which there is nothing.
	Counts map[string]int `json:"counts"`
	// Digest covers which things there are and where they stand, and not who owns them.
	Digest string `json:"digest"`
}

// Take counts a snapshot.
func Take(s *snapshot.Snapshot) Census {
	counts, marks := map[string]int{}, []byte{}
	count := func(kind string, marked ...any) {
		counts[kind]++
		marks = fmt.Appendln(marks, kind, marked)
	}
	for _, c := range s.Collections {
		count("collection", c.Slug, len(c.Fields))
	}
	for _, b := range s.BlockTypes {
		count("block_type", b.Slug)
	}
	for e := range s.Entries() {
		count("entry", e.ID, e.Path, e.Group, e.Status, e.FileRevision().Hash(), e.DraftRevision().Hash(), e.Trashed != nil)
	}
	for f := range media.All(s) {
		count("media", f.ID, f.Path())
	}
	var unordered []string // their order goes by the times of commits
	for _, b := range roster.Of(s).All {
		counts["byline"]++
		unordered = append(unordered, b.ID+b.Path)
	}
	for _, t := range vocabulary.Of(s).All {
		for _, term := range t.Terms(s).All {
			counts["term"]++
			unordered = append(unordered, term.ID+term.Path)
		}
	}
	for _, menu := range menufile.All(s) {
		count("menu", menu.Name, menu.Locale)
	}
	f := s.Config.Folders
	for _, folder := range [...][2]string{{"page", f.Pages}, {"component_file", f.Components}, {"document", f.Documents}, {"object", f.Storage}} {
		for r := range s.State.Files(folder[1] + "/") {
			if !strings.HasPrefix(path.Base(r.Path), ".") {
				count(folder[0], r.Path, r.Blob)
			}
		}
	}
	slices.Sort(unordered)
	return Census{counts, parcel.Digest(fmt.Append(marks, unordered))}
}

// Media returns the number and size of a site's media files.
func Media(s *snapshot.Snapshot) (all parcel.Amount) {
	for f := range media.All(s) {
		all.Count, all.TotalBytes = all.Count+1, all.TotalBytes+f.Describe().Size
	}
	return all
}

// SiteID is the same in every whole clone of a site.
func SiteID(s *snapshot.Snapshot) string {
	first := ""
	for c, seq := range s.State.Commits() {
		if seq == 1 {
			first = c.Hash.String()
		}
	}
	return access.DeriveID("site", first)
}
