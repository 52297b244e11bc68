package entries

import (
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// GetInput names an entry, and the part of it to read.
type GetInput struct {
	Target   `json:",embed"`
	Fields   []string `json:"fields,omitzero" doc:"Return only these fields."`
	Lines    string   `json:"lines,omitzero" pattern:"^[1-9][0-9]{0,8}-([1-9][0-9]{0,8})?$" doc:"Return only these lines of the body, as Markdown: 20-80, or 20-."`
	Revision string   `json:"revision,omitzero" doc:"Read the entry as this revision had it."`
	Format   `json:",embed"`
}

// GetResult is an entry, or a part of it.
type GetResult struct {
	Result     `json:",embed"`
	TotalLines int `json:"totalLines,omitzero" doc:"Of the whole body, if lines was given."`
}

// Get reads an entry.
func Get(v *core.View, in GetInput) (GetResult, error) {
	e, err := Find(v, in.Target)
	if err != nil {
		return GetResult{}, err
	}
	p := present(v, e.Collection, Format{in.Markdown || in.Lines != ""}, in.Fields)
	got := GetResult{Result: p.result(e)}
	if in.Revision != "" {
		if err := v.Caller.RequireRole(access.Contributor, "read revisions"); err != nil {
			return GetResult{}, err
		}
		past, err := textAt(v, e, in.Revision)
		if err != nil {
			return GetResult{}, err
		}
		got.Item.Data, got.Item.Aside, got.Item.LiveData = p.data(e, past.doc), p.aside(e, past.doc), nil
	}
	if in.Lines != "" {
		return got.narrowed(v.Collection(e.Collection).Body, in.Lines)
	}
	return got, nil
}

func (g GetResult) narrowed(body, span string) (GetResult, error) {
	if body == "" {
		return GetResult{}, fault.New(fault.Validation, "Entries of %s have no body, so `lines` does not apply.", g.Item.Type)
	}
	first, last, _ := strings.Cut(span, "-")
	from, _ := strconv.Atoi(first) // the pattern has checked both
	to, _ := strconv.Atoi(last)
	if to != 0 && to < from {
		return GetResult{}, fault.New(fault.Validation, "lines must not end before it starts.")
	}
	lines := slices.Collect(strings.Lines(g.Item.Data.String(body)))
	if to == 0 || to > len(lines) {
		to = len(lines)
	}
	g.TotalLines, g.Item.LiveData = len(lines), g.Item.LiveData.Without(body)
	g.Item.Data = g.Item.Data.With(body, strings.Join(lines[min(from-1, to):to], ""))
	return g, nil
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
	p := present(v, e.Collection, in.Format, nil)
	c := Comparison{Conflicts: clashingFields(v.Collection(e.Collection), e.Clashes)}
	if e.Live() != nil {
		c.Live = new(p.data(e, e.Live()))
	}
	if e.Draft == nil && e.Live() != nil {
		return c, nil
	}
	draft, staged := p.data(e, e.Working), stagedMove(v.Snapshot, e)
	if staged != nil {
		draft = draft.With("_slug", staged.place.Slug)
	}
	c.Draft = &draft
	if e.Live() != nil {
		for _, key := range changedFields(v.Collection(e.Collection), e.File, e.Working) {
			if p.keys.argumentFor(key) != "" {
				*c.Live, draft = c.Live.With("_"+key, held(e.File, key)), draft.With("_"+key, held(e.Working, key))
			}
		}
		c.HasChanges = staged != nil || !e.Working.SameSource(e.File)
	} else {
		c.HasChanges = e.Version > 1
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
		if visible(v, t) {
			group.Translations = append(group.Translations, Translation{t.ID, t.Locale, core.OrNull(t.Slug), v.StatusOf(t), core.TimeOf(updatedAt(t, v.SeesDrafts()))})
		}
	}
	return group, nil
}
