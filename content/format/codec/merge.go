package codec

import (
	"slices"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Clash is a value that both sides changed in different ways.
type Clash struct {
	Field string // a dotted path, in which items go by their id or index; "" for the body
	// Ours and Theirs are nil for a side that removed the value.
	Ours, Theirs any
}

// MergeLines applies both sides' changes to base, line by line. Where they
// clash, our lines stand and clean is false. What `git merge-file` merges, it
// merges the same way; it also merges edits to neighbouring lines.
func MergeLines(base, ours, theirs string) (merged string, clean bool) {
	return lines.Merge(base, ours, theirs)
}

// Merge applies to theirs what ours changed since base: by field, by list item,
// and by line within the body and multi-line strings. Where both changed the
// same thing, ours stands and the clash is listed. The error is an *EditError.
func Merge(base, ours, theirs *Document) (merged *Document, clashes []Clash, err error) {
	if theirs.SameSource(base) || theirs.SameSource(ours) {
		return ours, nil, nil
	}
	if ours.SameSource(base) {
		return theirs, nil, nil
	}
	var m merger
	fields := m.objects("", base.Fields, ours.Fields, theirs.Fields)
	body := m.texts("", base.Body(), ours.Body(), theirs.Body())

	manner := Edit{Syntax: ours.Syntax, Dates: slices.Concat(ours.bareDates(), theirs.bareDates())}
	withBody := manner
	withBody.Body = &body
	merged, err = theirs.become(fields, withBody)
	if err != nil {
		return nil, nil, err
	}
	return withOurLayout(base, ours, merged, manner), m.clashes, nil
}

// become applies e, with the keys set and removed that make d hold just fields.
func (d *Document) become(fields value.Object, e Edit) (*Document, error) {
	e.Set, e.Remove = value.Changes(d.Fields, fields)
	return d.Apply(e)
}

// IsBareDate reports whether a top-level key holds a date without quotes. It reads the front matter again.
func (d *Document) IsBareDate(key string) bool { return slices.Contains(d.bareDates(), key) }

// bareDates returns the top-level keys whose dates are written without quotes.
func (d *Document) bareDates() (keys []string) {
	_, file, _ := d.read() // it was read before
	for _, e := range file.Root.Entries {
		if s, _ := e.Value.(string); e.Style == tree.Bare && tree.StartsWithDate(s) {
			keys = append(keys, e.Key)
		}
	}
	return keys
}

// withOurLayout adds to merged what ours did to comments and layout, where that
// can be done. Once base and ours are given the merged values, those edits are
// all that they differ in, and can be merged by line.
func withOurLayout(base, ours, merged *Document, manner Edit) *Document {
	if base.Syntax != merged.Syntax || ours.Syntax != merged.Syntax {
		return merged
	}
	if replayed, err := base.become(ours.Fields, manner); err == nil && replayed.matter() == ours.matter() {
		return merged
	}
	base, baseErr := base.become(merged.Fields, manner)
	ours, oursErr := ours.become(merged.Fields, manner)
	if baseErr != nil || oursErr != nil {
		return merged
	}
	matter := lines.Overlay(lines.ToLF(base.matter()), lines.ToLF(merged.matter()), lines.ToLF(ours.matter()))
	at := merged.layout
	source := merged.Source()[:at.matterStart] + lines.RestoreEnds(merged.matter(), matter, at.eol()) + merged.Source()[at.matterEnd:]
	next, err := parse(source, merged.dataSyntax())
	if merged.checkResult(next, err, merged.Fields, merged.Body()) != nil || len(next.Repeated()) > max(len(merged.Repeated()), len(ours.Repeated())) {
		return merged
	}
	return next
}
