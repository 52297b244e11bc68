package entries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// clashingFields names the fields in which clashes lie.
func clashingFields(c *schema.Collection, clashes []codec.Clash) []string {
	var fields []string
	for _, clash := range clashes {
		field := cmp.Or(clash.Field, c.Body, core.BodyText)
		if c.Field(field) == nil {
			field, _, _ = strings.Cut(field, ".")
		}
		if !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return fields
}

// ClashDetails are the details of a fault about a draft that cannot be merged.
type ClashDetails struct {
	Fields []string `json:"fields"`
}

func (e *editing) checkNoClashes() error {
	if len(e.clashes) == 0 {
		return nil
	}
	return fault.New(fault.Conflict, "The live %s changed in %s while the draft changed the same. See both with content_compare, then set each of those fields with content_update, or discard the draft.",
		e.name(), strings.Join(e.clashes, ", ")).With(ClashDetails{e.clashes})
}

// settle takes a value that the caller has set as their answer to a clash.
func (e *editing) settle(data value.Object) {
	e.clashes = slices.DeleteFunc(slices.Clone(e.clashes), data.Has)
}

// base returns the text that the draft now starts from: the file, which has
// been merged into it, but with the old values where the two still clash.
func (s storer) base() (string, error) {
	if len(s.clashes) == 0 {
		return s.file.Source(), nil
	}
	oldBase, err := codec.Parse(s.path, s.old.Draft.Base.String())
	if err != nil {
		return "", s.explain(err)
	}
	var edit codec.Edit
	for _, field := range s.clashes {
		if was, there := oldBase.Fields.Get(field); there {
			edit.Set = append(edit.Set, value.Member{Key: field, Value: was})
		} else if edit.Remove = append(edit.Remove, field); field == cmp.Or(s.collection.Body, core.BodyText) {
			edit.Body = new(oldBase.Body())
		}
	}
	base, err := s.file.Apply(edit)
	if err != nil {
		return "", s.explain(err)
	}
	return base.Source(), nil
}

// othersDraft returns the entry on the live branch if this write is under
// review and someone else has a draft of it pending there.
func (e *editing) othersDraft() *snapshot.Entry {
	onMain := e.tx.Main.Entry(e.id)
	if !e.tx.Reviewed() || e.onSchedule || e.draft == nil || onMain == nil || onMain.Draft == nil || !draftedByOthers(onMain, e.tx.Caller) {
		return nil
	}
	return onMain
}

// draftedByOthers reports whether anyone but the caller has worked on an entry's pending draft.
func draftedByOthers(e *snapshot.Entry, caller *access.Caller) bool {
	for r := e.DraftRevision(); r.Exists(); r = r.Before {
		if author := r.Commit.Author; core.AuthorID(author) != caller.ID && author != core.IdentityOf(caller) {
			return true
		}
	}
	return false
}

// takeOwnEdits narrows the draft to what this change has added to another's
// draft, and puts that one back. A change publishes only its own edits.
func (e *editing) takeOwnEdits(onMain *snapshot.Entry) error {
	refuse := func(why string) error {
		return fault.New(fault.Conflict, "Someone else has a draft of %s pending, which a change may not publish, and %s. Leave your edits in the draft, or ask them to publish theirs first.", e.name(), why)
	}
	if e.file == nil || !onMain.Draft.HasBase {
		return refuse("the entry is not live")
	}
	theirs, err := rebased(onMain.Draft, e.file)
	if err != nil {
		return e.explain(err)
	}
	own, clashes, err := codec.Merge(theirs, e.draft, e.file)
	if err != nil {
		return e.explain(err)
	}
	for _, clash := range clashes {
		// A whole short value is the caller's own; lines of a text may be the other's.
		if text, _ := clash.Ours.(string); clash.Field == "" || strings.Contains(text, "\n") {
			return refuse("your edit of " + clashingFields(e.collection, []codec.Clash{clash})[0] + " builds on it")
		}
	}
	if e.staged != nil && e.staged.path == onMain.Draft.MoveTo {
		e.staged = nil
	}
	e.draft, e.keptDraft, e.clashes = own, onMain.Draft, nil
	return nil
}

// rebased returns a draft with what has landed in file merged in.
func rebased(draft *snapshot.Envelope, file *codec.Document) (*codec.Document, error) {
	base, err := codec.Parse(draft.Path, draft.Base.String())
	if err != nil {
		return nil, err
	}
	text, err := codec.Parse(draft.Path, draft.Text.String())
	if err != nil {
		return nil, err
	}
	merged, _, err := codec.Merge(base, text, file)
	return merged, err
}
