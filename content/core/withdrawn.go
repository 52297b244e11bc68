package core

import (
	"slices"
	"strings"
	"unicode"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/sorted"
)

// A draft, a trashed entry and a copy each hold a page's whole text. If a person then takes
// some of that out of history, such as a secret, Git's kind of rebase would carry it back in.

// carry returns onto with what branch did after from. If that would bring back withdrawn lines,
// it is one commit, whose drafts and trash do without them. A file that still has some is a conflict.
func carry(branch, from, onto *history.State, note history.Note, merge *FileMerge) (*history.State, error) {
	gone, err := withdrawnFrom(from, onto.Committed())
	if err != nil {
		return nil, err
	}
	plain := &FileMerge{}
	next, err := branch.Rebase(from, onto, note, plain.IntoLive)
	if err != nil || !gone.isInHistory(onto, next) {
		merge.Conflicts = append(merge.Conflicts, plain.Conflicts...)
		return next, err
	}
	own := branch.Since(from)
	note.Author = own[len(own)-1].Author
	next, err = onto.Replay(from, branch, note, merge.IntoLive)
	if err != nil {
		return nil, err
	}
	var edits []history.Edit
	var holders []Conflict
	for _, path := range history.Changed(onto, next) {
		source := textOf(next, next.Latest(path))
		text, err := gone.without(path, source, merge)
		if err != nil {
			return nil, err
		}
		if text != source {
			edits = append(edits, history.Edit{Path: path, Data: []byte(text)})
		}
		if gone.isAdded(textOf(onto, onto.Latest(path)), text) {
			holders = append(holders, holderAt(path, text))
		}
	}
	merge.Conflicts = slices.Concat(holders, merge.Conflicts)
	next, err = next.Commit(note, edits)
	if err != nil {
		return nil, err
	}
	return onto.Replay(onto, next, note, merge.IntoLive)
}

// holderAt names a file that has withdrawn lines. A draft goes by its page, which is what a reviewer sees.
func holderAt(path, text string) Conflict {
	if envelope, err := snapshot.ParseEnvelope(text); err == nil && snapshot.Drafts.ID(path) != "" {
		return newConflict(envelope.Path, "the draft", nil, nil)
	}
	return newConflict(path, "", nil, nil)
}

// withdrawn is what a rewrite has taken out of history.
type withdrawn struct {
	files []rewrittenFile
	// lines gives the files that had each, by index.
	lines map[string][]int
}

type rewrittenFile struct {
	path, was, now string
	// lines are those of was.
	lines map[string]bool
}

// withdrawnFrom finds the lines that from has gained since it parted from onto, and that onto lacks.
func withdrawnFrom(from, onto *history.State) (*withdrawn, error) {
	gained, err := from.ChangesSince(onto)
	w := &withdrawn{lines: map[string][]int{}}
	for _, d := range gained {
		if d.New == onto.Visible(d.Path) || snapshot.Records.ID(d.Path) != "" { // all records are much alike
			continue
		}
		was := textOf(from, from.Latest(d.Path))
		f := rewrittenFile{d.Path, was, textOf(onto, onto.Latest(d.Path)), wordedLines(was)}
		var before []byte
		if f.was != "" && odb.IsFile(d.Old.Mode) {
			before, _ = from.ReadBlob(d.Old.Hash) // if it cannot be read, more lines count
		}
		stays := wordedLines(string(before) + "\n" + f.now)
		for line := range f.lines {
			if !stays[line] {
				w.lines[line] = append(w.lines[line], len(w.files))
			}
		}
		w.files = append(w.files, f)
	}
	return w, err
}

// textOf returns "" for what is missing, cannot be read, or is no text.
func textOf(state *history.State, r *history.Revision) string {
	text, err := snapshot.Text(state, r)
	if err != nil || strings.Contains(text, "\x00") {
		return ""
	}
	return text
}

// wordedLines leaves out the lines that any page has, such as fences.
func wordedLines(text string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }) {
			lines[strings.TrimSpace(line)] = true
		}
	}
	return lines
}

// copiedInto returns, by index, the files of which a text has a withdrawn line that its old version lacks, and most
// other lines too. Unrelated pages share a few, such as `layout: post`. Going by lines finds a page that has moved.
func (w *withdrawn) copiedInto(old, text string) (files []int) {
	had, has := wordedLines(old), wordedLines(text)
	for line := range has {
		if !had[line] {
			files = append(files, w.lines[line]...)
		}
	}
	return slices.DeleteFunc(sorted.Distinct(files), func(at int) bool {
		shared := 0
		for line := range w.files[at].lines {
			if has[line] {
				shared++
			}
		}
		return shared <= len(w.files[at].lines)/2
	})
}

func (w *withdrawn) isAdded(old, text string) bool { return len(w.copiedInto(old, text)) > 0 }

// isInHistory reports whether any commit that next has after onto adds a withdrawn line.
func (w *withdrawn) isInHistory(onto, next *history.State) bool {
	start := next.Parting(onto)
	return len(w.lines) > 0 && slices.ContainsFunc(history.Changed(onto, next), func(path string) bool {
		for r := next.Latest(path); r != nil && r.Seq > start; r = r.Before {
			if w.isAdded(textOf(next, r.Before), textOf(next, r)) {
				return true
			}
		}
		return false
	})
}

// without returns a draft or a trashed entry as if it had started from the rewritten page. Any other file stays as it is.
func (w *withdrawn) without(path, source string, merge *FileMerge) (string, error) {
	isEnvelope := snapshot.Drafts.ID(path) != "" || snapshot.Trash.ID(path) != ""
	if !isEnvelope || !w.isAdded("", source) {
		return source, nil
	}
	envelope, unreadable := snapshot.ParseEnvelope(source)
	if unreadable != nil {
		return source, nil //nolint:nilerr // the caller reports it as one that still has them
	}
	start := envelope.Base.String()
	if at := slices.IndexFunc(w.files, func(f rewrittenFile) bool { return f.path == envelope.Path }); at >= 0 && !envelope.HasBase {
		start = w.files[at].was
	}
	base := w.rewritten(start)
	if base == start {
		return source, nil
	}
	text, err := merge.text(path, envelope.Path, start, envelope.Text.String(), base)
	if err != nil {
		return "", err
	}
	envelope.Text = codec.TextOf(text)
	if envelope.HasBase {
		envelope.Base = codec.TextOf(base)
	}
	return envelope.Encode()
}

// rewritten makes in a text the rewrite of the files that it is a copy of, where that is clean.
func (w *withdrawn) rewritten(text string) string {
	for _, at := range w.copiedInto("", text) {
		f := w.files[at]
		if merged, isClean := codec.MergeLines(f.was, text, f.now); isClean && f.now != "" {
			text = merged
		}
	}
	return text
}
