package links

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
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
	// climbs is set for a relative link that goes above the top of the site on its way.
	climbs bool
}

// Resolve follows a link in an entry.
func (s *Site) Resolve(from *snapshot.Entry, form markup.Form, target string) Target {
	w := s.split(form, target)
	_, fragment, _ := strings.Cut(w.end, "#")
	t := Target{Anchor: media.PathIn(markup.Unescape(fragment)), IsExternal: w.isExternal, written: w}
	switch {
	case w.isExternal:
		return t
	case w.path == "":
		t.Entry, t.Found = from, true
		return t
	}
	if w.path[0] == '/' && form <= markup.Guessed && s.Generator.BasePath == "" { // most links, which need no list of readings
		t.full = rooted(w.path)
		if s.findPage(&t, from) {
			return t
		}
	}
	t = s.readEachWay(t, from, form)
	if t.IsRelative() && strings.Contains(w.path, "..") {
		folder, _ := s.base(t.reading, from)
		t.climbs = climbsOut(folder, w.path)
	}
	return t
}

// readEachWay takes the first reading that names something exactly, else the first that comes near.
func (s *Site) readEachWay(t Target, from *snapshot.Entry, form markup.Form) Target {
	ways := s.readings(form, t.written)
	fulls := make([]string, 0, len(ways))
	fits := func() bool {
		if t.Found && (form != markup.Named || t.File != "" && t.rest == "") {
			return true
		}
		t.Entry, t.File, t.Found, t.holder, t.rest = nil, "", false, nil, ""
		return false
	}
	known := ways[:0]
	for _, way := range ways {
		full, isKnown := s.full(way, from, t.path)
		if !isKnown {
			continue
		}
		t.reading, t.full, known, fulls = way, full, append(known, way), append(fulls, full)
		if s.findPage(&t, from) && fits() {
			return t
		}
	}
	for i, way := range known {
		t.reading, t.full = way, fulls[i]
		if s.findNear(&t, from) && fits() {
			return t
		}
	}
	return t
}

// findPage looks for the entry or file that has exactly the target's name.
func (s *Site) findPage(t *Target, from *snapshot.Entry) bool {
	wanted := s.bare(t.space, t.full)
	t.named = len(wanted)
	if t.space == byFile {
		t.holder, t.File = s.atPath(strings.TrimPrefix(wanted, "/"), from)
	} else {
		t.holder = s.named(t.space, wanted, from)
	}
	t.Entry, t.Found = t.holder, t.holder != nil || t.File != ""
	return t.Found
}

// atPath returns the entry that has a path, or else the path if another file has it.
func (s *Site) atPath(file string, from *snapshot.Entry) (*snapshot.Entry, string) {
	var held *snapshot.Entry
	for e := range s.WithPath(file) {
		if e.Path == file && e.Trashed == nil {
			held = e
			break
		}
	}
	if (held == nil || held.FileRevision() == nil) && s.hasFile(file) && s.AtFile(file) == nil {
		return nil, file
	}
	if held != nil {
		return held, ""
	}
	if s.formerNames != nil {
		return s.namedIn(s.formerNames(), byFile, "/"+file, from), ""
	}
	return nil, ""
}

func (s *Site) hasFile(file string) bool {
	return s.State.Latest(file).Exists() || s.State.Latest(snapshot.Shelved(file)).Exists()
}

// findNear looks for what has no name of its own: a section without a page, a
// file that is named without its extension, or a bundle's file under its page's URL.
func (s *Site) findNear(t *Target, from *snapshot.Entry) bool {
	t.named = len(t.full)
	switch {
	case t.space == byFile && t.full != "":
		s.findStartingWith(t)
	case t.space == byURL && path.Ext(t.full) != "" && s.findInBundle(t, from):
	case t.space == byURL || t.space == byLogical:
		prefix := t.space.key(t.full) + "/"
		for key := range s.names().From(sorted.Pair{Text: prefix}) {
			if name, _, _ := strings.Cut(key.Text[1:], beforeLocale); strings.HasPrefix(key.Text, prefix) {
				t.holder, t.rest, t.Found = s.Entry(key.ID), name[len(prefix)-len("x/"):], true
			}
			break
		}
	}
	return t.Found
}

// findStartingWith takes a path for a file less its extension, else for a folder. A page comes before any other file.
func (s *Site) findStartingWith(t *Target) {
	stem := t.full[1:]
	if !s.anyFileStartsWith(stem) { // which spares a dead link the look-ups below
		return
	}
	for _, ending := range [...]string{".md", ".mdx", "/index.md", "/index.mdx", "/README.md"} {
		if e := s.AtFile(stem + ending); e != nil {
			t.Entry, t.holder, t.rest, t.Found = e, e, ending, true
			return
		}
	}
	for _, next := range [...]string{".", "/"} {
		for r := range s.State.Files(stem + next) {
			t.holder, t.rest, t.Found = s.AtFile(r.Path), r.Path[len(stem):], true
			if t.holder == nil {
				t.File = r.Path
			} else if next == "." {
				t.Entry = t.holder
			}
			return
		}
	}
}

func (s *Site) anyFileStartsWith(prefix string) bool {
	for range s.State.Files(prefix) {
		return true
	}
	return false
}

func (s *Site) findInBundle(t *Target, from *snapshot.Entry) bool {
	for folder := path.Dir(t.full); folder != "/" && !t.Found; folder = path.Dir(folder) {
		if e := s.named(byURL, folder, from); e != nil && s.hasFile(path.Dir(e.Path)+t.full[len(folder):]) {
			t.holder, t.named, t.Found = e, len(folder), true
		}
	}
	return t.Found
}

// StaysAsWritten reports whether a link names a page by its path, where the generator makes no URL of that.
func (s *Site) StaysAsWritten(from *snapshot.Entry, form markup.Form, t Target) bool {
	isPath := t.space == byLogical || t.space == byFile && !strings.HasPrefix(t.path, "@")
	if !s.Generator.Links.AsWritten || form != markup.Plain || t.Entry == nil || !isPath {
		return false
	}
	former, isKnown := s.full(reading{space: byFormerURL, start: fromPage}, from, t.path)
	return isKnown && entries.PlainURL(s.Snapshot, t.Entry) != "" && s.named(byFormerURL, s.bare(byURL, former), from) == nil
}

// IsBeside reports whether the link is a relative path to a file in the folder of the page that has it.
func (t Target) IsBeside(from *snapshot.Entry) bool {
	return t.IsRelative() && t.File != "" && path.Dir(t.File) == path.Dir(from.Path)
}

// IsRelative reports whether the link is spelled from the page that has it.
func (t Target) IsRelative() bool { return t.Found && t.start != fromRoot }

// IsKnowable reports whether the repository would show the target of a link, if there were one.
func (s *Site) IsKnowable(from *snapshot.Entry, link Link) bool {
	return s.namesSource(from, link) && !s.MayBeGenerated(from, link.Form, link.Target)
}

// MayBeGenerated reports whether a link leads to a place that Git ignores, and that a build may fill.
func (s *Site) MayBeGenerated(from *snapshot.Entry, form markup.Form, target string) bool {
	w := s.split(form, target)
	return w.path != "" && slices.ContainsFunc(s.readings(form, w), func(way reading) bool {
		full, isKnown := s.full(way, from, w.path)
		if way.space == byFile {
			return isKnown && sitefiles.MayBeGenerated(s.Snapshot, strings.TrimPrefix(full, "/"))
		}
		return isKnown && sitefiles.NameMayBeGenerated(s.Snapshot, full)
	})
}

// namesSource reports whether a link stands for something that is built from a file of its own.
func (s *Site) namesSource(from *snapshot.Entry, link Link) bool {
	target := s.split(link.Form, link.Target).path
	switch link.Form {
	case markup.HugoRef, markup.JekyllPost, markup.DocumentID, markup.ContentPath:
		return true
	case markup.JekyllLink:
		return s.Generator.Links.ByPostName
	case markup.Embedded:
		return path.Ext(target) != "" && !strings.Contains(target, "$")
	case markup.Guessed:
		return link.Target == target && path.Ext(target) != "" && strings.HasPrefix(target, ".")
	case markup.Named, markup.Wiki, markup.Snippet:
		return false
	}
	below := strings.TrimPrefix(strings.TrimPrefix(target, s.Generator.BasePath+"/"), "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(below, from.Locale+"/"), "/")
	switch extension := path.Ext(target); {
	case schema.IsMarkdown(target):
		return true
	case !strings.ContainsAny(target, "/."): // a word that a link hook gives a meaning
		return false
	case extension == ".xml", extension == ".json", first == "", first == "tags", first == "categories":
		// The generator makes these.
		return false
	}
	return vocabulary.Of(s.Snapshot).Named(first) == nil && s.urlOf(from) != ""
}
