package changes

import (
	"cmp"
	"context"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// CorrectInput replaces some words of an entry in a change.
type CorrectInput struct {
	Verdict `json:",embed"`
	Path    string `json:"path" min:"1"`
	Find    string `json:"find" min:"1" max:"10000"`
	Replace string `json:"replace" max:"10000"`
	// Field and Prefix pick one place among several. Prefix is all of the field's text before it, or the end of that.
	Field  string `json:"field,omitzero"`
	Prefix string `json:"prefix,omitzero"`
}

// Correct edits a change as its reviewer. It goes into the entry's file and its draft alike,
// so that the change is as ready to merge as it was.
func (s *Service) Correct(ctx context.Context, caller *access.Caller, in CorrectInput) (Result, error) {
	id, v, err := s.findJudged(caller, in.Verdict, "correct")
	if err != nil {
		return Result{}, err
	}
	contents, err := s.contentsOf(v, v.MayReadFile)
	if err != nil {
		return Result{}, err
	}
	chosen, err := contents.named([]string{in.Path})
	if err != nil {
		return Result{}, err
	}
	item, head := contents.comparison().Items[chosen[0]], v.Branch.Head().String()
	if e := v.Entry(item.Entry); len(chosen) > 1 || e == nil || e.Trashed != nil {
		return Result{}, fault.New(fault.Validation,
			"Only the text of one entry can be corrected here. Ask for the edit in a comment.")
	}
	request := core.Request{Caller: caller, Tool: "change_correct", Change: string(id)}
	after, _, err := core.Write(ctx, s.Site, request, func(tx *core.Tx) (core.Reply[*core.View], error) {
		if err := requireHead(id, tx.Branch, head); err != nil {
			return nil, err
		}
		return func(after *core.View) (*core.View, error) { return after, nil }, correct(tx, item.Entry, in)
	})
	if err != nil {
		return Result{}, err
	}
	err = s.Site.Ledger.Update(id, func(r *ledger.Record) {
		reviewerWrote(r, head, after.Branch,
			caller.Name+" corrected some words in this change. Read an entry again before you edit it.")
	})
	return Result{Change: s.info(id), Items: []string{item.Path}}, err
}

func correct(tx *core.Tx, entry string, in CorrectInput) error {
	e, onMain := tx.Entry(entry), tx.Main.Entry(entry)
	if e == nil || e.Working == nil {
		return fault.New(fault.Conflict, "%s has just changed. Read the change again.", in.Path)
	}
	body := tx.Collection(e.Collection).Body
	// What the change has only drafted, a correction must not publish.
	isAsOnMain := onMain != nil && onMain.Path == e.Path && onMain.FileRevision().Hash() == e.FileRevision().Hash()
	inFile := e.File != nil && (e.Draft == nil || !isAsOnMain)
	var file, draft *codec.Document
	var fileErr, draftErr error
	if inFile {
		file, fileErr = corrected(e.File, body, in)
	}
	if e.Draft != nil {
		draft, draftErr = corrected(e.Working, body, in)
	}
	if err := cmp.Or(fileErr, draftErr); err != nil {
		return core.Explain(e.Path, err)
	}
	if file == nil && draft == nil {
		return fault.New(fault.Validation,
			"Those words are not in %s as the change leaves it. Copy them as they are written there.", e.Path)
	}
	tx.Describe("Correct " + e.Name())
	if file != nil {
		if err := tx.Put(e.Path, file.Source()); err != nil {
			return err
		}
	}
	if draft == nil {
		return nil
	}
	envelope := &snapshot.Envelope{EnvelopeHeader: e.Draft.EnvelopeHeader, Text: codec.TextOf(draft.Source())}
	if base := cmp.Or(file, e.File); base != nil {
		envelope.Base, envelope.HasBase = codec.TextOf(base.Source()), true
	}
	return tx.PutEnvelope(snapshot.Drafts.Path(e.ID), envelope)
}

// corrected returns nil if the document does not have the words. body is the name of the field that its body is.
func corrected(doc *codec.Document, body string, in CorrectInput) (*codec.Document, error) {
	unix := strings.NewReplacer("\r\n", "\n").Replace
	find, replace := unix(in.Prefix+in.Find), unix(in.Prefix+in.Replace)
	var edit codec.Edit
	found, atStart := 0, false
	replaced := func(text string) string {
		if in.Field != "" && strings.HasPrefix(text, find) && in.Prefix != "" {
			found, atStart = found+1, true
		} else {
			found += strings.Count(text, find)
		}
		return strings.Replace(text, find, replace, 1)
	}
	for _, m := range doc.Fields {
		if in.Field != "" && in.Field != m.Key {
			continue
		}
		if now := value.MapTexts(m.Value, replaced); !value.Equal(now, m.Value) {
			edit.Set = edit.Set.With(m.Key, now)
		}
	}
	if in.Field == "" || in.Field == body || in.Field == core.BodyText {
		if now := replaced(doc.Body()); now != doc.Body() {
			edit.Body = &now
		}
	}
	switch {
	case found == 0:
		return nil, nil
	case found > 1 && !atStart:
		return nil, fault.New(fault.Validation,
			"Those words occur %d times in %s. Give more of the text around them.", found, in.Path)
	}
	return doc.Apply(edit)
}
