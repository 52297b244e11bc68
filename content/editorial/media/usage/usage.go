// Package usage knows what refers to each media file, and keeps files that are
// in use from being deleted.
package usage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/schema"
)

// State says which text of a source has the reference.
type State string

// The states.
const (
	Live  State = "live"
	Draft State = "draft"
	Trash State = "trash"
	// Unreadable is a file that does not parse, and has the media's name in it.
	Unreadable State = "unreadable"
)

// Use is one reference to a media file.
type Use struct {
	// Path is the file that has it.
	Path string `json:"path"`
	// Collection and ID are set if that is an entry's.
	Collection string `json:"collection,omitzero"`
	ID         string `json:"id,omitzero"`
	// Field is a dotted path.
	Field string `json:"field,omitzero"`
	State State  `json:"state" enum:"live,draft,trash,unreadable"`
}

// Of returns every use of a file, by path. Where a text may or may not mean
// the file, it counts.
func Of(s *snapshot.Snapshot, f *media.File) []Use {
	var uses []Use
	names := []string{nameIn(f.ID), nameIn(f.StorageKey)}
	for _, name := range names {
		for m := range inEntries(s).From(mention{name: name}) {
			if m.name != name {
				break
			}
			if e := s.Entry(m.source); means(s, m.target, e.Path, f) {
				field := cmp.Or(m.field, s.Collection(e.Collection).Body, core.BodyText)
				uses = append(uses, Use{e.Path, e.Collection, e.ID, field, m.state})
			}
		}
	}
	for file, data := range inData(s) {
		if data.unreadable && spells(s, file, f) {
			uses = append(uses, Use{Path: file, State: Unreadable})
		}
		for _, m := range data.mentions {
			if slices.Contains(names, m.name) && means(s, m.target, file, f) {
				uses = append(uses, Use{Path: file, Field: m.field, State: Live})
			}
		}
	}
	for _, c := range s.Collections {
		for e := range s.Unreadable(c.Slug) {
			if slices.ContainsFunc(e.Paths(), func(file string) bool { return spells(s, file, f) }) {
				uses = append(uses, Use{Path: e.Path, Collection: e.Collection, ID: e.ID, State: Unreadable})
			}
		}
	}
	slices.SortFunc(uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Field, b.Field), cmp.Compare(a.State, b.State))
	})
	return slices.Compact(uses)
}

// means reports whether a target with the name of f, written in the file at
// source, can stand for f.
func means(s *snapshot.Snapshot, target, source string, f *media.File) bool {
	if beside := path.Join(path.Dir(source), target); !path.IsAbs(target) && s.State.Latest(beside).Exists() {
		return beside == f.Path()
	}
	if named := media.Find(s, target); named != nil {
		return named.ID == f.ID
	}
	// A template may add the folder, or the text may add an origin or a base path.
	written, key := schema.FoldName(path.Clean("/"+target)), schema.FoldName("/"+f.StorageKey)
	return strings.HasSuffix(written, schema.FoldName("/"+path.Base(s.Config.Folders.Media))+key) || written == key || !path.IsAbs(target) && strings.HasSuffix(key, written)
}

// spells searches a file that does not parse. One that cannot even be read may hold anything.
func spells(s *snapshot.Snapshot, file string, f *media.File) bool {
	text, err := snapshot.Text(s.State, s.State.Latest(file))
	return err != nil || strings.Contains(text, f.ID) || strings.Contains(text, path.Base(f.URL())) ||
		strings.Contains(schema.FoldName(text), nameIn(f.StorageKey))
}

// Report lists the uses of a file.
type Report struct {
	// Items are the first of those that the caller may read, and Total counts these.
	Items []Use `json:"items"`
	Total int   `json:"total"`
	// Elsewhere says that there are others, so that the file does not pass for unused.
	Elsewhere bool `json:"elsewhere,omitzero"`
}

// maxListed bounds a Report's items.
const maxListed = 100

func reportOn(v *core.View, f *media.File) (report Report) {
	for _, use := range Of(v.Snapshot, f) {
		if !v.MayReadFile(use.Path) {
			report.Elsewhere = true
		} else if report.Total++; len(report.Items) < maxListed {
			report.Items = append(report.Items, use)
		}
	}
	return report
}

// Get returns the uses of a file.
func Get(v *core.View, in media.Target) (Report, error) {
	f, err := media.Need(v.Snapshot, in.ID)
	if err != nil {
		return Report{}, err
	}
	return reportOn(v, f), nil
}
