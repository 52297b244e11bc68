package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/codec"
	"github.com/galley-cms/galley/content/snapshot"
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
	if doc != e.File {
		f.Path = snapshot.Drafts.Path(e.ID)
		doc, f.Line = e.draftAsStored()
	}
	if _, isKey := doc.Fields.Get(at.field); !isKey && at.field != "" && at.field == e.site.Collection(e.Collection).Body {
		f.Line += doc.BodyLine(max(0, strings.Index(doc.Body(), at.words)))
	} else {
		f.Line += doc.Line(at.field)
	}
	// A draft repeats the faults of its file, which comes first.
	if f.Path == e.Path || !slices.ContainsFunc(*e.found, func(told Finding) bool { return told.Message == f.Message }) {
		*e.found = append(*e.found, f)
	}
}

// draftAsStored returns the draft before live edits are merged into it, and how many lines its file has above it.
func (e suspect) draftAsStored() (doc *codec.Document, above int) {
	file, _ := snapshot.Text(e.site.State, e.DraftRevision()) // both have been read before
	doc, _ = codec.Parse(e.Path, e.Draft.Text.String())
	return cmp.Or(doc, e.Working), strings.Count(file[:max(0, strings.Index(file, " text\n"+e.Draft.Text.String()))], "\n") + 1
}
