// Package usage knows what refers to each media file, and keeps files that are
// in use from being deleted.
package usage

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/sorted"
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
	// Change is set if only that open change has the reference.
	Change string `json:"change,omitzero"`
}

// search gathers the uses of one file in a snapshot. Where a text may or may not mean the file, it counts.
type search struct {
	*snapshot.Snapshot
	file  *media.File
	names []string
	uses  []Use
}

func newSearch(s *snapshot.Snapshot, f *media.File) *search {
	return &search{Snapshot: s, file: f, names: []string{nameIn(f.ID), nameIn(f.StorageKey)}}
}

func (s *search) inEntry(m mention) {
	if e := s.Entry(m.source); slices.Contains(s.names, m.name) && means(s.Snapshot, m.target, e.Path, s.file) {
		field := cmp.Or(m.field, s.Collection(e.Collection).Body, core.BodyText)
		s.uses = append(s.uses, Use{Path: e.Path, Collection: e.Collection, ID: e.ID, Field: field, State: m.state})
	}
}

func (s *search) inUnreadable(e *snapshot.Entry) {
	if slices.ContainsFunc(e.Paths(), func(file string) bool { return spells(s.Snapshot, file, s.file) }) {
		s.uses = append(s.uses, Use{Path: e.Path, Collection: e.Collection, ID: e.ID, State: Unreadable})
	}
}

func (s *search) inSource(mentions []mention) {
	for _, m := range mentions {
		isNamed := slices.Contains(s.names, m.name) && means(s.Snapshot, m.target, m.source, s.file)
		if isNamed || m.state == Unreadable && spells(s.Snapshot, m.source, s.file) {
			s.uses = append(s.uses, Use{Path: m.source, Field: m.field, State: m.state})
		}
	}
}

func (s *search) sorted() []Use {
	slices.SortFunc(s.uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Field, b.Field), cmp.Compare(a.State, b.State))
	})
	return slices.Compact(s.uses)
}

// named yields the mentions that have one of the names. A file that does not parse has one with the name "".
func named(index sorted.Set[mention], names ...string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for _, name := range names {
			for m := range index.From(mention{name: name}) {
				if m.name != name {
					break
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// elsewhere gathers the uses in other files, and in entries that do not parse.
func (s *search) elsewhere() {
	for _, mentions := range inSources(s.Snapshot) {
		s.inSource(mentions)
	}
	for _, c := range s.Collections {
		for e := range s.Unreadable(c.Slug) {
			s.inUnreadable(e)
		}
	}
}

// Of returns every use of a file in a snapshot, by path.
func Of(snap *snapshot.Snapshot, f *media.File) []Use {
	s := newSearch(snap, f)
	for m := range named(inEntries(snap), s.names...) {
		s.inEntry(m)
	}
	s.elsewhere()
	s.inSource(slices.Collect(named(inPrivateFiles(snap), append(s.names, "")...)))
	return s.sorted()
}

// inChange returns the uses of a file in what an open change has written.
func inChange(live, changed *snapshot.Snapshot, f *media.File) []Use {
	s := newSearch(changed, f)
	for _, change := range snapshot.EntriesChanged(live, changed) {
		for _, m := range versionOf(changed, change.New).mentions() {
			s.inEntry(m)
		}
		if change.New != nil && change.New.Problem != nil {
			s.inUnreadable(change.New)
		}
	}
	for _, file := range history.Changed(live.State, changed.State) {
		if core.IsSource(changed, file) && changed.State.Latest(file).Exists() {
			s.inSource(readSource(changed, file))
		}
		s.inSource(readPrivate(changed, file))
	}
	return s.sorted()
}

// allUses returns the uses that a view has, then those that other open changes add.
func allUses(v *core.View, f *media.File) ([]Use, error) {
	changes, err := v.OtherChanges()
	if err != nil {
		return nil, err
	}
	uses := Of(v.Snapshot, f)
	if len(changes) == 0 {
		return uses, nil
	}
	isLive := map[Use]bool{}
	for _, use := range Of(v.Main, f) {
		isLive[use] = true
	}
	for _, id := range slices.Sorted(maps.Keys(changes)) {
		for _, use := range inChange(v.Main, changes[id], f) {
			if !isLive[use] {
				use.Change = id
				uses = append(uses, use)
			}
		}
	}
	return uses, nil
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
	inFolder := schema.FoldName("/"+path.Base(s.Config.Folders.Media)) + key
	return strings.HasSuffix(written, inFolder) || written == key || !path.IsAbs(target) && strings.HasSuffix(key, written)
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

func reportOn(v *core.View, f *media.File) (report Report, err error) {
	uses, err := allUses(v, f)
	for _, use := range uses {
		if !v.MayReadFile(use.Path) || use.Change != "" && core.ChangeNamed(v.Caller, use.Change) == "" {
			report.Elsewhere = true
			continue
		}
		report.Total++
		if len(report.Items) < maxListed {
			report.Items = append(report.Items, use)
		}
	}
	return report, err
}

// Get returns the uses of a file.
func Get(v *core.View, in media.Target) (Report, error) {
	f, err := media.Need(v.Snapshot, in.ID)
	if err != nil {
		return Report{}, err
	}
	return reportOn(v, f)
}
