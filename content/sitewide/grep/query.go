// Package grep finds and replaces text across all entries.
package grep

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/repo/parallel"
)

// maxDuration is how long one search may keep the processors.
const maxDuration = 10 * time.Second

// Query says what to look for, and where.
type Query struct {
	Pattern           string `json:"pattern" min:"1"`
	Regex             bool   `json:"regex,omitzero"`
	IgnoreCase        bool   `json:"ignoreCase,omitzero"`
	Word              bool   `json:"word,omitzero"`
	entries.Selection `json:",embed"`
	Locale            string        `json:"locale,omitzero"`
	Field             string        `json:"field,omitzero"`
	Skip              []markup.Kind `json:"skip,omitzero" enum:"code,urls,shortcodes"`
}

// finder is a Query that has been checked.
type finder struct {
	Query
	*pattern
	selects func(*snapshot.Entry) bool
	dialect func(file string) markup.Dialect
	// onlyCounts is set if it does not matter where on its line a match is.
	onlyCounts bool
}

func newFinder(v *core.View, q Query) (f *finder, err error) {
	const maxPattern = 2000
	if len(q.Pattern) > maxPattern {
		return nil, fault.New(fault.Validation, "pattern is longer than %d bytes. To change a long passage, use content_edit.", maxPattern)
	}
	f = &finder{Query: q, dialect: v.Generator.Dialect}
	f.pattern, err = compile(q)
	if err != nil {
		return nil, err
	}
	f.selects, err = q.Filter(v, q.Locale)
	return f, err
}

// each maps the selected entries on all cores, in the order of their paths.
func each[T any](v *core.View, f *finder, work func(*snapshot.Entry) T) ([]T, error) {
	var selected []*snapshot.Entry
	for _, e := range entries.ByPath(v.Snapshot) {
		if f.selects(e) {
			selected = append(selected, e)
		}
	}
	deadline := time.Now().Add(maxDuration)
	results := parallel.Map(selected, func(e *snapshot.Entry) (result T) {
		if time.Now().After(deadline) {
			return result
		}
		return work(e)
	})
	if time.Now().After(deadline) {
		return nil, fault.New(fault.TooLarge, "The search took more than %v. Simplify the pattern, or narrow the search by collection or path.", maxDuration)
	}
	return results, nil
}

// found yields the matches in a text of an entry that lie outside what is skipped.
func (f *finder) found(file, text string) iter.Seq[match] {
	if len(f.Skip) == 0 {
		return f.matches(text)
	}
	return func(yield func(match) bool) {
		var skipped []bool
		for m := range f.matches(text) {
			if skipped == nil {
				skipped = markup.Scan(f.dialect(file), text).Mask(len(text)+1, f.Skip)
			}
			if !slices.Contains(skipped[m.start():max(m.end(), m.start()+1)], true) && !yield(m) {
				return
			}
		}
	}
}

// starts yields where each match starts or, if that is enough, where its line does.
func (f *finder) starts(file, text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if f.onlyCounts && f.exact == "" && !f.words && !f.spansLines && len(f.Skip) == 0 {
			f.parts(text)(func(start int, _ string) bool { return yield(start) })
		} else {
			f.found(file, text)(func(m match) bool { return yield(m.start()) })
		}
	}
}

// names reports whether Field means a key of an entry; "" is its body.
func (f *finder) names(v *core.View, e *snapshot.Entry, key string) bool {
	return key == f.Field || key == "" && f.Field == v.Collection(e.Collection).Body
}

// withLF gives a file the line ends that its values are read with.
func withLF(source string) string {
	if _, end := lineAround(source, 0); strings.HasSuffix(source[:end], "\r") {
		return strings.ReplaceAll(source, "\r\n", "\n")
	}
	return source
}
