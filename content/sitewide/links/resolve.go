package links

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/sorted"
)

// Target is where a link leads.
type Target struct {
	// Entry is the page that is linked to, or nil for another file or a folder.
	Entry *snapshot.Entry
	// File is the file that is linked to, if that is not a page.
	File   string
	Anchor string
	// IsExternal is set for a link to another site, and Found if one to this site leads somewhere.
	IsExternal, Found bool

	written
	reading
	// full is the name that the link makes, of which the first named bytes are
	// the name of holder or File, less the ending rest.
	full, rest string
	named      int
	holder     *snapshot.Entry
}

// Resolve follows a link in an entry.
func (s *Site) Resolve(from *snapshot.Entry, form markup.Form, target string) Target {
	w := s.split(target)
	_, fragment, _ := strings.Cut(w.end, "#")
	t := Target{Anchor: media.PathIn(fragment), IsExternal: w.isExternal, written: w}
	if w.isExternal {
		return t
	} else if w.path == "" {
		t.Entry, t.Found = from, true
		return t
	}
	if w.path[0] == '/' && form <= markup.Guessed { // most links, which need no list of readings
		t.full = strings.TrimSuffix(path.Clean(w.path), "/")
		if s.findPage(&t, from) {
			return t
		}
	}
	ways := s.readings(form, w)
	for _, find := range [...]func(*Target, *snapshot.Entry) bool{s.findPage, s.findNear} {
		for _, t.reading = range ways {
			var known bool
			t.full, known = s.full(t.reading, from, w.path)
			if known && find(&t, from) {
				return t
			}
		}
	}
	return t
}

// findPage looks for the entry or file that has exactly the target's name.
func (s *Site) findPage(t *Target, from *snapshot.Entry) bool {
	wanted := bare(t.space, t.full)
	if t.space == byFormerURL {
		wanted = bare(byURL, t.full)
	}
	t.named = len(wanted)
	if t.space != byFile {
		t.holder = s.named(t.space, wanted, from.Locale)
	} else if file := strings.TrimPrefix(wanted, "/"); s.AtFile(file) == nil && (s.State.Latest(file).Exists() || s.State.Latest(snapshot.Shelved(file)).Exists()) {
		t.File = file
	} else {
		for e := range s.WithPath(file) {
			if e.Path == file && e.Trashed == nil {
				t.holder = e
			}
		}
	}
	t.Entry, t.Found = t.holder, t.holder != nil || t.File != ""
	return t.Found
}

// named returns the entry with a name, in a locale if there is a choice.
func (s *Site) named(in space, text, locale string) (found *snapshot.Entry) {
	for id := range s.names.With(in.key(text)) {
		if e := s.Entry(id); found == nil || e.Locale == locale && found.Locale != locale || e.Locale == found.Locale && found.Live() == nil {
			found = e
		}
	}
	return found
}

// findNear looks for what has no name of its own: a section without a page, a
// file that is named without its extension, or a bundle's file under its page's URL.
func (s *Site) findNear(t *Target, from *snapshot.Entry) bool {
	t.named = len(t.full)
	switch {
	case t.space == byFile && t.full != "":
		for _, next := range [...]string{".", "/"} {
			for r := range s.State.Files(t.full[1:] + next) {
				t.holder, t.rest, t.Found = s.AtFile(r.Path), r.Path[len(t.full)-1:], true
				if t.holder == nil {
					t.File = r.Path
				} else if next == "." {
					t.Entry = t.holder
				}
				return true
			}
		}
	case t.space == byURL && path.Ext(t.full) != "":
		for folder := path.Dir(t.full); folder != "/" && !t.Found; folder = path.Dir(folder) {
			if e := s.named(byURL, folder, from.Locale); e != nil && s.State.Latest(path.Dir(e.Path)+t.full[len(folder):]).Exists() {
				t.holder, t.named, t.Found = e, len(folder), true
			}
		}
	case t.space == byURL || t.space == byLogical:
		prefix := t.space.key(t.full) + "/"
		for name := range s.names.From(sorted.Pair{Text: prefix}) {
			if strings.HasPrefix(name.Text, prefix) {
				t.holder, t.rest, t.Found = s.Entry(name.ID), name.Text[len(prefix)-1:], true
			}
			break
		}
	}
	return t.Found
}

// IsBeside reports whether the link is a relative path to a file in the folder of the page that has it.
func (t Target) IsBeside(from *snapshot.Entry) bool {
	return t.relative && t.File != "" && path.Dir(t.File) == path.Dir(from.Path)
}

// IsRelative reports whether the link is spelled from the page that has it.
func (t Target) IsRelative() bool { return t.Found && t.relative }
