package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
)

// place is where in an entry a fault is: a dotted path and, if that is the body, words in it.
type place struct{ field, words string }

// textsOf returns an entry's file and its draft, as far as it has them outside the trash.
func textsOf(e *snapshot.Entry) []*codec.Document {
	if e.Trashed != nil || e.Problem != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Compact([]*codec.Document{e.File, e.Working}), func(doc *codec.Document) bool { return doc == nil })
}

// fileOf returns the file that a person would open for an entry.
func fileOf(e *snapshot.Entry) string {
	switch {
	case e.File != nil:
		return e.Path
	case e.Trashed != nil:
		return snapshot.Trash.Path(e.ID)
	}
	return snapshot.Drafts.Path(e.ID)
}

// reportAt notes a fault in doc, which is the entry's file or its draft.
func (e suspect) reportAt(doc *codec.Document, at place, isWarning bool, format string, args ...any) {
	f := Finding{Warning: isWarning, Path: e.Path, Subject: e.ID, Message: fmt.Sprintf(format, args...)}
	text := e.placed.texts[doc]
	if text == nil {
		text = e.place(doc)
	}
	if doc != e.File {
		f.Path = snapshot.Drafts.Path(e.ID)
	}
	if at.field != "" && at.field == text.body {
		f.Line = text.above + text.Line("", at.words)
	} else {
		f.Line = text.above + text.PathLine(at.field)
	}
	// A draft repeats the faults of its file, which comes first.
	if f.Path == e.Path || !e.placed.reported[f.Message] {
		*e.found, e.placed.reported[f.Message] = append(*e.found, f), true
	}
}

// placed is what reportAt has learnt of an entry, so that each further fault costs little.
type placed struct {
	texts    map[*codec.Document]*placedText
	reported map[string]bool
}

type placedText struct {
	*markup.Locator
	// above counts the lines that the file has before the text.
	above int
	// body is the field that is stored as the body, if any.
	body string
}

func (e suspect) place(doc *codec.Document) *placedText {
	if e.placed.texts == nil {
		*e.placed = placed{map[*codec.Document]*placedText{}, map[string]bool{}}
	}
	text, stored := &placedText{body: e.site.Collection(e.Collection).Body}, doc
	if doc != e.File {
		stored, text.above = e.draftAsStored()
	}
	if _, isKey := stored.Fields.Get(text.body); isKey {
		text.body = ""
	}
	text.Locator, e.placed.texts[doc] = markup.NewLocator(stored), text
	return text
}

// draftAsStored returns the draft before live edits are merged into it, and how many lines its file has above it.
func (e suspect) draftAsStored() (doc *codec.Document, above int) {
	file, _ := snapshot.Text(e.site.State, e.DraftRevision()) // both have been read before
	doc, _ = codec.Parse(e.Path, e.Draft.Text.String())
	return cmp.Or(doc, e.Working), strings.Count(file[:max(0, strings.Index(file, " text\n"+e.Draft.Text.String()))], "\n") + 1
}
