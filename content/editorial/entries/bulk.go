package entries

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Bounds on the reply of a job across the site.
const (
	MaxListed  = 50
	MaxSamples = 5
)

// ReplaceStep starts the words by which a commit describes a replacement across the site.
const ReplaceStep = "Replace "

// Sample cuts a diff to a size of which a reply can hold several.
func Sample(diff string) string {
	const maxBytes = 2500
	if len(diff) <= maxBytes {
		return diff
	}
	return strings.ToValidUTF8(diff[:maxBytes], "") + "…\n"
}

// Counted spells a number of entries for a commit's subject.
func Counted(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return strconv.Itoa(n) + " entries"
}

// Refusal is an entry that a job had to leave as it is.
type Refusal struct {
	Path   string     `json:"path"`
	Code   fault.Code `json:"code"`
	Reason string     `json:"reason"`
}

// RefusalOf returns nil unless err is a fault.
func RefusalOf(e *snapshot.Entry, err error) *Refusal {
	if f, is := errors.AsType[*fault.Error](err); is {
		return &Refusal{e.Path, f.Code, f.Message}
	}
	return nil
}

var errRehearsed = errors.New("a dry run")

// RunOrPreview runs a job, and for a dry run takes its edits back.
func RunOrPreview(tx *core.Tx, dryRun bool, job func() error) error {
	err := tx.Attempt(func() error {
		if err := job(); err != nil || !dryRun {
			return err
		}
		return errRehearsed
	})
	if errors.Is(err, errRehearsed) {
		return nil
	}
	return err
}

// MayChange refuses unless the caller may change an entry now: its live text, or else its draft.
func MayChange(tx *core.Tx, e *snapshot.Entry, lock LockOverride) error {
	if e.Problem != nil {
		return e.Problem.Fault()
	}
	if err := requireRights(&tx.View, e, access.Contributor, "change"); err != nil {
		return err
	}
	return lock.CheckLock(tx, e)
}

// Retext gives an entry a new text, with the checks of [Update], and reports
// whether that waits in a draft. If live is set, doc takes the place of the
// live text, and a pending draft stays pending on top of it.
func Retext(tx *core.Tx, entry *snapshot.Entry, doc *codec.Document, live bool, lock LockOverride) (staged bool, err error) {
	if err := MayChange(tx, entry, lock); err != nil {
		return false, err
	}
	e := begin(tx, entry)
	was := e.working()
	if live {
		was = e.file
	}
	if err := e.checkTexts(was, doc); err != nil {
		return false, err
	}
	if live {
		e.file, err = doc, e.checkUnique(was, doc)
		if e.draft != nil && (!e.draft.SameSource(doc) || e.staged != nil || e.othersDraft() != nil) {
			e.keptDraft = entry.Draft
		}
	} else {
		err = cmp.Or(e.checkNoClashes(), e.setText(doc))
	}
	if err != nil {
		return false, err
	}
	staged = e.draft == doc && entry.Live() != nil
	return staged, e.storeAlone()
}

// checkTexts validates the fields that differ between two texts.
func (e *editing) checkTexts(before, after *codec.Document) error {
	c := e.collection
	var data value.Object
	for _, key := range changedFields(c, before, after) {
		f := c.Field(key)
		if f == nil {
			continue
		}
		if isShared(e.tx.Snapshot, c, *f) && len(e.tx.Translations(e.old.Group)) > 1 {
			return fault.New(fault.Validation, "%s is shared with the entry's translations. Set it with content_update.", key)
		}
		constrained := []schema.FieldType{schema.TypeSelect, schema.TypeMultiSelect, schema.TypeDatetime, schema.TypeURL}
		if f.Type.IsPlainText() || slices.Contains(constrained, f.Type) {
			data = append(data, value.Member{Key: key, Value: storedValue(c, after, key)})
		}
	}
	_, issues := c.Validate(schema.Input{Data: data, Existing: Stored(c, before), BlockTypes: e.tx.BlockType, NewKey: newID})
	return Invalid(issues)
}
