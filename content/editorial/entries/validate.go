package entries

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// BlockOptions say what a write may do to blocks that are there.
type BlockOptions struct {
	MigrateBlocks bool `json:"migrateBlocks,omitzero" doc:"Let blocks move to their type's active version."`
	ReplaceBlocks bool `json:"replaceBlocks,omitzero" doc:"Let blocks without _key replace the existing ones."`

	// done is what a rehearsal of the write has converted.
	done conversions
}

// Issues are the details of a validation fault.
type Issues struct {
	Issues []schema.Issue `json:"issues"`
}

// Invalid returns the fault for issues, or nil if there are none.
func Invalid(issues []schema.Issue) error {
	if len(issues) == 0 {
		return nil
	}
	const maxDescribed, maxListed = 10, 100
	var messages []string
	for _, issue := range issues[:min(len(issues), maxDescribed)] {
		messages = append(messages, issue.Message)
	}
	return fault.New(fault.Validation, "%s", strings.Join(messages, " ")).With(Issues{issues[:min(len(issues), maxListed)]})
}

// newID returns an id that sorts after those made before it.
func newID() string { return ulid.Make().String() }

// issueAt returns an issue whose message goes on from its path.
func issueAt(path string, code schema.IssueCode, format string, args ...any) schema.Issue {
	return schema.Issue{Path: path, Code: code, Message: path + " " + fmt.Sprintf(format, args...) + "."}
}

// withData returns doc with what a caller sent, once that is valid. A key that
// is set is the caller's answer to any clash in it. inherited goes in unless they set it.
func (e *editing) withData(doc *codec.Document, data value.Object, aside AsideInput, inherited value.Object, options BlockOptions) (*codec.Document, error) {
	existing := Stored(e.collection, doc)
	data = spelledAsIn(e.tx.Generator, existing, data)
	c, misfits := withStandardKeys(e.tx.Generator, e.collection, data)
	patch, issues := c.Validate(schema.Input{
		Data: data, Existing: existing, Creating: e.old == nil, BlockTypes: e.tx.BlockType, NewKey: newID,
		ReplaceBlocks: options.ReplaceBlocks, MigrateBlocks: options.MigrateBlocks,
	})
	issues = e.values().refuseAside(data, issues)
	patch, unresolved := e.values().toStored(patch, existing, options.done)
	beside, refused := e.values().asidePatch(doc, aside)
	if err := Invalid(slices.Concat(issues, misfits, unresolved, refused)); err != nil {
		return nil, err
	}
	if e.old == nil { // a new file lists its fields as its neighbours do
		place := func(m value.Member) int {
			return slices.IndexFunc(c.Fields, func(f schema.Field) bool { return f.Slug == m.Key })
		}
		slices.SortStableFunc(patch, func(a, b value.Member) int { return place(a) - place(b) })
	}
	for _, m := range slices.Concat(inherited, beside) {
		patch = patch.With(m.Key, m.Value)
	}
	e.settle(slices.Concat(data, beside))
	next, err := apply(c, doc, patch)
	if err != nil {
		return nil, e.explain(err)
	}
	return e.asGeneratorReads(next, doc, data), nil
}

func (w valueWriter) fieldIndex(slug string) int {
	return slices.IndexFunc(w.collection.Fields, func(f schema.Field) bool { return f.Slug == slug })
}

// uniqueValues names the index of one unique field.
type uniqueValues struct{ collection, field string }

// UniqueValue returns a field's value as a key, or "" if it has none.
func UniqueValue(c *schema.Collection, doc *codec.Document, field string) string {
	if doc == nil {
		return ""
	}
	v := storedValue(c, doc, field)
	if n, isNumber := v.(value.Number); isNumber && strings.ContainsAny(string(n), ".eE") {
		v = n.Float()
	}
	if v == nil || v == "" {
		return ""
	}
	text, _ := json.Marshal(v) // values always marshal
	return string(text)
}

// checkUnique refuses values of doc, other than those that before had, which
// another entry of the same locale holds.
func (e *editing) checkUnique(before, doc *codec.Document) error {
	c := e.collection
	var issues []schema.Issue
	for _, f := range c.Fields {
		if !f.Unique {
			continue
		}
		wanted := UniqueValue(c, doc, f.Slug)
		if wanted == "" || wanted == UniqueValue(c, before, f.Slug) {
			continue
		}
		for id := range UniqueHolders(e.tx.Snapshot, c, f.Slug, e.place.Locale, wanted) {
			if id != e.id {
				issues = append(issues, schema.Issue{Path: f.Slug, Code: schema.IssueCustom, Message: f.Slug + " must be unique, and " + e.tx.Entry(id).Name() + " has that value."})
				break
			}
		}
	}
	return Invalid(issues)
}

// UniqueHolders yields the ids of the entries of a locale that have a [UniqueValue], live or in their draft.
func UniqueHolders(s *snapshot.Snapshot, c *schema.Collection, field, locale, value string) iter.Seq[string] {
	return snapshot.Holders(s, uniqueValues{c.Slug, field}, c.Slug, func(e *snapshot.Entry) []string {
		if e.Trashed != nil {
			return nil
		}
		return []string{e.Locale + " " + UniqueValue(c, e.File, field), e.Locale + " " + UniqueValue(c, e.Working, field)}
	}).With(locale + " " + value)
}
