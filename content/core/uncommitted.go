package core

import (
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/history"
)

// What a person has not committed is theirs. Those who may see drafts can read
// it, and a tool that writes such a file commits it first, in their name. It gets no further.

// Committed returns the live branch without hand edits, which is all that visitors may get.
func (s *Site) Committed() *snapshot.Snapshot { return s.Live().Committed() }

// withoutHandEdits returns the edits of a direct write, with the drafts among
// them rebased on what is committed. It refuses a write that would copy a hand edit.
func (tx *Tx) withoutHandEdits(live *history.State) ([]history.Edit, error) {
	var sources []string // that the write reads and does not commit
	for _, file := range tx.basis {
		isWritten := func(e history.Edit) bool { return e.Path == file }
		if !live.HandEdit(file).IsZero() && tx.Start.AtFile(file) != nil && !slices.ContainsFunc(tx.edits, isWritten) {
			sources = append(sources, file)
		}
	}
	if len(sources) == 0 {
		return tx.edits, nil
	}
	edits, copied, makesEntry := slices.Clone(tx.edits), slices.Clone(sources), false
	for i, edit := range edits {
		id := snapshot.Drafts.ID(edit.Path)
		switch entry := tx.Start.Entry(id); {
		case edit.Remove:
		case entry != nil && slices.Contains(sources, entry.Path):
			rebased, err := rebaseDraft(live, entry.Path, edit.Data)
			if err != nil {
				return nil, err
			}
			edits[i].Data = rebased
			copied = slices.DeleteFunc(copied, func(file string) bool { return file == entry.Path })
		case entry == nil && !live.Latest(edit.Path).Exists():
			collection, _ := tx.Start.Router.Route(edit.Path)
			makesEntry = makesEntry || id != "" || collection != nil
		}
	}
	if makesEntry && len(copied) > 0 {
		return nil, wouldCarry(copied[0], "a copy")
	}
	return edits, nil
}

func wouldCarry(file, what string) error {
	return fault.New(fault.Conflict, "A person has uncommitted edits to %s, which %s must not carry. "+
		"Try again once they have committed or discarded them.", file, what)
}

// rebaseDraft takes the hand edit of file out of a draft. Publishing merges it in again.
func rebaseDraft(live *history.State, file string, draft []byte) ([]byte, error) {
	envelope, err := snapshot.ParseEnvelope(string(draft))
	if err != nil {
		return nil, err
	}
	edited, err := snapshot.Text(live, live.Latest(file))
	if err != nil {
		return nil, err
	}
	revision := live.Committed().Latest(file)
	committed, err := snapshot.Text(live, revision)
	if err != nil {
		return nil, err
	}
	for _, text := range []*codec.Text{&envelope.Text, &envelope.Base} {
		rebased, isClean := codec.MergeLines(edited, text.String(), committed)
		if !isClean || !revision.Exists() {
			return nil, wouldCarry(file, "a draft")
		}
		*text = codec.TextOf(rebased)
	}
	encoded, err := envelope.Encode()
	return []byte(encoded), err
}

// mergeSave is the [checkout.Merger]. It goes by lines, so that no byte of a person's is respelled.
func mergeSave(_ string, base, saved, written []byte) ([]byte, bool) {
	if !isText(saved) || !isText(written) {
		return nil, false
	}
	merged, isClean := codec.MergeLines(string(base), string(saved), string(written))
	return []byte(merged), isClean
}
