// Package files reads and edits pages and the site's own files as plain text, as one would in a clone.
package files

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
)

// Bounds on one reply.
const (
	maxTextBytes = 64 << 10
	maxFiles     = 200
)

// ReadInput names files, and the part of each to read.
type ReadInput struct {
	Paths    []string          `json:"paths" min:"1" max:"200" doc:"Files, folders or globs."`
	Lines    entries.LineRange `json:"lines,omitzero" doc:"Only these lines of each: 20-80, or 20-."`
	Section  string            `json:"section,omitzero" doc:"Only what is under the heading with this text or anchor."`
	Headings bool              `json:"headings,omitzero" doc:"Only the headings, with their lines."`
	Cursor   string            `json:"cursor,omitzero" max:"4096"`
}

// File is a file's text, or a part of it.
type File struct {
	Path       string   `json:"path"`
	Text       string   `json:"text"`
	Lines      string   `json:"lines,omitzero" doc:"Those that text has, if it is not all."`
	TotalLines int      `json:"totalLines,omitzero"`
	Headings   []string `json:"headings,omitzero" doc:"With their lines, if they were asked for or the text is cut."`
	Draft      bool     `json:"draft,omitzero" doc:"The text is not published."`
	Holds      string   `json:"holds,omitzero" doc:"Which edits of the file would wait for a person, if any would."`
	Error      string   `json:"error,omitzero" doc:"Why this one was not read."`
}

// Texts is one page of files.
type Texts struct {
	Files      []File `json:"files"`
	NextCursor string `json:"nextCursor,omitzero" doc:"Repeat the call with this cursor to read on."`
}

// place is where a page ended.
type place struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitzero"`
}

// Read returns the texts of entries and of the site's own files. An entry's is that of its pending draft, if the caller may read one.
func Read(v *core.View, in ReadInput) (out Texts, err error) {
	if in.Lines != "" && in.Section != "" {
		return out, fault.New(fault.Validation, "Pass lines or section, not both.")
	}
	paths, offset, err := in.remaining(v)
	if err != nil {
		return out, err
	}
	room, failures := maxTextBytes, []error{}
	for i, name := range paths {
		file, next, err := in.readOne(v, name, offset, room)
		if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
			file, failures = File{Path: name, Error: refusal.Message}, append(failures, err)
		} else if err != nil {
			return out, err
		}
		isPutOff := i > 0 && (next > 0 || i == maxFiles || room <= 0) // it gets a page of its own
		if isPutOff {
			out.NextCursor, err = core.EncodeCursor(place{Path: name})
			return out, err
		}
		out.Files = append(out.Files, file)
		if next > 0 {
			out.NextCursor, err = core.EncodeCursor(place{name, next})
			return out, err
		}
		room, offset = room-len(file.Text)-len(file.Error)-len(strings.Join(file.Headings, "")), 0
	}
	if len(failures) == len(paths) {
		return Texts{}, failures[0]
	}
	return out, nil
}

// remaining returns the paths from the cursor on, and the offset in the first.
func (in ReadInput) remaining(v *core.View) (paths []string, offset int, err error) {
	seen := map[string]bool{}
	for _, name := range in.Paths {
		found, err := expand(v, name)
		if err != nil {
			return nil, 0, err
		}
		for _, file := range found {
			if !seen[file] {
				seen[file], paths = true, append(paths, file)
			}
		}
	}
	if in.Cursor == "" {
		return paths, 0, nil
	}
	last, err := core.DecodeCursor[place](in.Cursor)
	at := slices.Index(paths, last.Path)
	if err != nil || at < 0 || last.Offset < 0 {
		return nil, 0, core.ErrBadCursor
	}
	return paths[at:], last.Offset, nil
}

// expand returns the name itself if it is that of a file, or selects none.
func expand(v *core.View, name string) (paths []string, err error) {
	name = clean(name)
	if entryAt(v, name) != nil || sitefiles.MayRead(v, name) {
		return []string{name}, nil
	}
	isSelected, err := entries.Selection{Path: name}.Filter(v, "")
	if err != nil {
		return nil, err
	}
	for _, e := range entries.ByPath(v.Snapshot) {
		if isSelected(e) {
			paths = append(paths, e.Path)
		}
	}
	for _, file := range sitefiles.Readable(v) {
		if sitefiles.Selects(name, file) {
			paths = append(paths, file)
		}
	}
	if paths == nil {
		return []string{name}, nil
	}
	return paths, nil
}

func clean(name string) string { return strings.TrimPrefix(path.Clean("/"+name), "/") }

// entryAt returns the entry with that path which the caller may know of, or nil.
func entryAt(v *core.View, file string) *snapshot.Entry {
	e, _ := entries.Find(v, entries.Target{ID: file}) // one that does not parse comes with a fault
	if e == nil || e.Path != file {
		return nil
	}
	return e
}

// readOne reads from offset in the part that is asked for. next is where to go on if that does not fit in room, or 0.
func (in ReadInput) readOne(v *core.View, name string, offset, room int) (file File, next int, err error) {
	t, err := load(v, name)
	if err != nil {
		return file, 0, err
	}
	file = File{Path: name, Draft: t.isDraft}
	if entryAt(v, name) == nil {
		file.Holds = sitefiles.HeldEdits(v.Generator, name)
	}
	if in.Headings {
		file.Headings, file.TotalLines = t.outline(), t.lineCount()
		return file, 0, nil
	}
	start, end, err := t.part(in.Lines, in.Section)
	if err != nil {
		return file, 0, err
	}
	from := min(start+offset, end)
	if end-from > room {
		end = from + cutPoint(t.source[from:end], max(room, utf8.UTFMax))
		next = end - start
		if offset == 0 {
			file.Headings = t.outline()
		}
	}
	file.Text = t.source[from:end]
	if len(file.Text) < len(t.source) {
		file.TotalLines = t.lineCount()
	}
	if file.TotalLines > 0 && file.Text != "" {
		file.Lines = fmt.Sprintf("%d-%d", t.lineAt(from), t.lineAt(end-1))
	}
	return file, next, nil
}

// cutPoint returns the end of the last whole line, or else character, in the first limit bytes of a longer text.
func cutPoint(text string, limit int) int {
	if limit >= len(text) {
		return len(text)
	}
	if at := strings.LastIndexByte(text[:limit], '\n'); at >= 0 {
		return at + 1
	}
	for limit > 1 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

func load(v *core.View, name string) (t text, err error) {
	t = text{path: name, site: v.Generator}
	e := entryAt(v, name)
	switch {
	case e != nil && (e.Problem == nil || !v.SeesDrafts()):
		seen := v.Project(e)
		t.source, t.isDraft = seen.Text.Source(), seen.HasDraft
	case e != nil:
		t.source, err = snapshot.Text(v.State, e.FileRevision())
	case sitefiles.MayRead(v, name):
		t.source, err = readSiteFile(v, name)
	default:
		err = outOfReach(v, name)
	}
	if e != nil && e.Working != nil {
		t.page = v.Page(e)
	}
	return t, err
}

func readSiteFile(v *core.View, name string) (string, error) {
	source, isText, err := core.Shown(v.State, name)
	if err == nil && !isText {
		err = fault.New(fault.Validation, "%s is not text, or has more than %d bytes.", name, core.MaxFileBytes)
	}
	return source, err
}

// outOfReach says the same whether or not a file is there that the caller may not know of.
func outOfReach(v *core.View, name string) error {
	const maxNamed = 20
	if reason := config.OffLimits(name); reason != "" {
		return fault.New(fault.InsufficientPermissions, "No tool reaches %.200s: it is %s.", name, reason)
	}
	if core.IsSiteFile(v.Snapshot, name) && !v.MayReadFile(name) {
		return fault.New(fault.InsufficientPermissions, "Your role or scopes do not reach %.200s. The site's own files take an editor.", name)
	}
	files := sitefiles.Readable(v)
	if len(files) > maxNamed {
		files = append(files[:maxNamed], "…")
	}
	return fault.New(fault.NotFound, "%.200q is no page, and none of the files that %s lists under files: [%s]. content_list shows the pages.",
		name, config.Path, strings.Join(files, ", "))
}
