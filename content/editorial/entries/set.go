package entries

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// Setting is the fields to set in one entry.
type Setting struct {
	Path string       `json:"path"`
	Data value.Object `json:"data" doc:"null removes a field."`
}

// SetInput is fields for many entries.
type SetInput struct {
	Entries      []Setting       `json:"entries" min:"1" max:"1000"`
	Status       snapshot.Status `json:"status,omitzero" enum:"draft,published" doc:"Which text of a live entry to edit. By default published on a change, else draft."`
	LockOverride `json:",embed"`
}

// SetResult counts what Set did.
type SetResult struct {
	Entries int `json:"entries" doc:"Those that changed."`
	Staged  int `json:"staged,omitzero" doc:"Entries whose edit waits in a draft. Repeat the call with status: published to make it live."`
}

// Refusals are the details of the fault of a Set.
type Refusals struct {
	Refused []Refusal `json:"refused"`
}

// EditsLive reports whether a job edits the live texts and not the drafts. Unless status
// says which, it does so on a change, where the reviewer then sees the edit and nothing else.
func EditsLive(v *core.View, status snapshot.Status) bool {
	return status == snapshot.StatusPublished || status == "" && isOnChange(v)
}

// isOnChange reports whether a write goes to a change, which it may be the first of.
func isOnChange(v *core.View) bool {
	return v.IsProposing || v.Change != nil || !v.Site.WritesDirectly(v.Caller)
}

// Set changes fields in all of the entries, or in none.
func Set(tx *core.Tx, in SetInput) (core.Reply[SetResult], error) {
	var out SetResult
	var refused []Refusal
	var keys []string
	live := EditsLive(&tx.View, in.Status)
	for _, setting := range in.Entries {
		err := tx.Attempt(func() error { return setting.apply(tx, live, in.LockOverride, &out) })
		if refusal := RefusalOf(&snapshot.Entry{Path: setting.Path}, err); refusal != nil {
			refused = append(refused, *refusal)
		} else if err != nil {
			return nil, err
		}
		for _, m := range setting.Data {
			if len(keys) < MaxSamples && !slices.Contains(keys, m.Key) {
				keys = append(keys, m.Key)
			}
		}
	}
	if refused != nil {
		return nil, refuseAll(refused)
	}
	if out.Entries > 0 {
		tx.Describe(fmt.Sprintf("Set %s in %s", strings.Join(keys, ", "), Counted(out.Entries)))
	}
	return core.Returns(out), nil
}

func refuseAll(refused []Refusal) error {
	var reasons strings.Builder
	for _, r := range refused[:min(len(refused), 2*MaxSamples)] {
		fmt.Fprintf(&reasons, "\n%.200s: %s", r.Path, r.Reason)
	}
	return fault.New(refused[0].Code, "Nothing was written, because of %s:%s", Counted(len(refused)), reasons.String()).
		With(Refusals{refused[:min(len(refused), MaxListed)]})
}

func (s Setting) apply(tx *core.Tx, live bool, lock LockOverride, out *SetResult) error {
	e, err := open(tx, Target{ID: s.Path}, Guard{LockOverride: lock}, access.Contributor, "update")
	if err != nil {
		return err
	}
	e.isPartOfJob, live = true, live && e.isLive()
	in := UpdateInput{Data: s.Data}
	switch {
	case live && e.draft != nil:
		err = e.setUnderDraft(s.Data, lock)
	case live:
		in.Status = snapshot.StatusPublished
		fallthrough
	default:
		err = e.update(in)
	}
	if err == nil {
		err = tx.Refresh() // the next entry may be this one, or share a value with it
	}
	if err != nil {
		return err
	}
	now := tx.Entry(e.id)
	if !now.Working.SameSource(e.old.Working) || now.File != nil && !now.File.SameSource(e.old.File) {
		out.Entries++
		if !live && now.Draft != nil && now.Live() != nil {
			out.Staged++
		}
	}
	return nil
}

// setUnderDraft edits the live text, and leaves the pending draft pending.
func (e *editing) setUnderDraft(data value.Object, lock LockOverride) error {
	doc, err := e.withData(e.file, data, AsideInput{}, nil, BlockOptions{})
	if err != nil || doc == e.file {
		return err
	}
	if e.isDraft(doc) {
		return fault.New(fault.Validation, "That would take the entry off the site. Use content_unpublish.")
	}
	_, err = Retext(e.tx, e.old, doc, true, lock)
	return err
}
