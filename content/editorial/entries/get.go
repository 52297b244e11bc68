package entries

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema/value"
)

// GetInput names an entry, and the part of it to read.
type GetInput struct {
	Target   `json:",embed"`
	Fields   []string  `json:"fields,omitzero" doc:"Return only these fields."`
	Lines    LineRange `json:"lines,omitzero" doc:"Of the body, only what is on these lines of the file: 20-80, or 20-."`
	Revision string    `json:"revision,omitzero" doc:"Read the entry as this revision had it."`
	Format   `json:",embed"`
}

// GetResult is an entry, or a part of it.
type GetResult struct {
	Result     `json:",embed"`
	TotalLines int `json:"totalLines,omitzero" doc:"Of the whole file, if lines was given."`
}

// Get reads an entry.
func Get(v *core.View, in GetInput) (GetResult, error) {
	e, err := Find(v, in.Target)
	if err != nil {
		return GetResult{}, err
	}
	in.Markdown = in.Markdown || in.Lines != ""
	p := present(v, e.Collection, in.Format, in.Fields)
	got, shown := GetResult{Result: p.result(e)}, v.Project(e).Text
	if in.Revision != "" {
		if err := v.Caller.RequireRole(access.Contributor, "read revisions"); err != nil {
			return GetResult{}, err
		}
		past, err := textAt(v, e, in.Revision)
		if err != nil {
			return GetResult{}, err
		}
		got.Item.Data, got.Item.Aside, got.Item.LiveData = p.data(e, past.doc), p.aside(e, past.doc), nil
		shown = past.doc
	}
	if in.Lines != "" {
		return got.narrowed(v.Collection(e.Collection).Body, shown, in.Lines)
	}
	return got, nil
}

func (g GetResult) narrowed(body string, doc *codec.Document, wanted LineRange) (GetResult, error) {
	if body == "" {
		return GetResult{}, fault.New(fault.Validation, "Entries of %s have no body, so `lines` does not apply.", g.Item.Type)
	}
	first, last, err := wanted.Bounds()
	if err != nil {
		return GetResult{}, err
	}
	above, lines := markup.BodyLine(doc)-1, slices.Collect(strings.Lines(doc.Body()))
	end := min(max(last-above, 0), len(lines))
	start := min(max(first-1-above, 0), end)
	g.TotalLines, g.Item.LiveData = above+len(lines), g.Item.LiveData.Without(body)
	g.Item.Data = g.Item.Data.With(body, strings.Join(lines[start:end], ""))
	return g, nil
}

// LineRange names lines of a file, counting from 1: "20-80", "20-" or "20". The empty one is all.
type LineRange string

// Bounds returns the first line and the last.
func (r LineRange) Bounds() (first, last int, err error) {
	from, to, isRange := strings.Cut(cmp.Or(string(r), "1-"), "-")
	first, _ = strconv.Atoi(strings.TrimSpace(from)) // what is no number gives 0, which is refused below
	last, _ = strconv.Atoi(strings.TrimSpace(to))
	switch {
	case !isRange:
		last = first
	case to == "":
		last = math.MaxInt
	}
	if first < 1 || last < first {
		return 0, 0, fault.New(fault.Validation, "lines must be such as 20-80, 20- or 20, count from 1, and not end before it starts.")
	}
	return first, last, nil
}

// CompareInput names the entry to compare.
type CompareInput struct {
	Target `json:",embed"`
	Format `json:",embed"`
}

// Comparison is the live and the draft values of an entry; null where it has none.
type Comparison struct {
	HasChanges bool          `json:"hasChanges"`
	Live       *value.Object `json:"live"`
	Draft      *value.Object `json:"draft" doc:"A new slug shows as _slug; changed SEO, terms and credits show on both sides under their key, after a _."`
	Conflicts  []string      `json:"conflicts,omitzero" doc:"Fields that both have changed."`
}

// Compare sets an entry's pending draft beside what is live.
func Compare(v *core.View, in CompareInput) (Comparison, error) {
	e, err := Find(v, in.Target)
	if err != nil {
		return Comparison{}, err
	}
	shown := e
	if v.AwaitsMerge() { // behind a protected live branch, what the site shows is what that branch has
		shown = v.Main.Entry(e.ID)
	}
	var live *codec.Document
	if shown != nil {
		live = shown.Live()
	}
	var only []string
	if in.Brief && live != nil {
		only = changedFields(v.Collection(e.Collection), live, e.Working)
	}
	p := present(v, e.Collection, in.Format, only)
	c := Comparison{Conflicts: clashingFields(v.Collection(e.Collection), e.Clashes())}
	if live != nil {
		c.Live = new(p.data(shown, live))
	}
	if e.Draft == nil && live != nil && showAlike(shown, e) {
		return c, nil
	}
	draft, staged := p.data(e, e.Working), stagedMove(v.Snapshot, e)
	if staged != nil {
		draft = draft.With("_slug", staged.place.Slug)
	}
	c.Draft = &draft
	if live != nil {
		for _, key := range changedFields(v.Collection(e.Collection), live, e.Working) {
			if p.keys.argumentFor(key) != "" {
				*c.Live, draft = c.Live.With("_"+key, held(live, key)), draft.With("_"+key, held(e.Working, key))
			}
		}
		c.HasChanges = staged != nil || !e.Working.SameSource(live)
	} else {
		c.HasChanges = e.Version > 1 || e.Live() != nil
	}
	return c, nil
}

// Translation is one locale of an entry.
type Translation struct {
	ID        string          `json:"id"`
	Locale    string          `json:"locale"`
	Slug      *string         `json:"slug"`
	Status    snapshot.Status `json:"status"`
	UpdatedAt core.Time       `json:"updatedAt"`
}

// TranslationGroup is the locales of an entry.
type TranslationGroup struct {
	TranslationGroup string        `json:"translationGroup"`
	Translations     []Translation `json:"translations"`
}

// Translations lists the locales of an entry that the caller may read.
func Translations(v *core.View, target Target) (TranslationGroup, error) {
	e, err := Find(v, target)
	if err != nil {
		return TranslationGroup{}, err
	}
	group := TranslationGroup{TranslationGroup: e.Group}
	for _, t := range v.Translations(e.Group) {
		if v.Shows(t) {
			group.Translations = append(group.Translations, Translation{t.ID, t.Locale, core.OrNull(t.Slug), v.StatusOf(t), core.TimeOf(v.Project(t).UpdatedAt)})
		}
	}
	return group, nil
}
