package emdash

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// version is an entry as someone left it.
type version struct {
	entries.Version
	author string
	at     time.Time
	// lost are the fields that name what the package does not have.
	lost []schema.Issue
}

// versionsOf returns an entry's past, oldest first. The last is how it stands.
// Revisions up to the live one count as published, and later ones as drafts.
func (c *conversion) versionsOf(tx *core.Tx, a *arrival) (past []version, err error) {
	e := a.from
	t := &texter{c: c, tx: tx, a: a}
	slices.SortStableFunc(a.revisions, func(x, y *revision) int {
		return cmp.Or(x.CreatedAt.time().Compare(y.CreatedAt.time()), strings.Compare(x.ID, y.ID))
	})
	at := func(id string) int {
		return slices.IndexFunc(a.revisions, func(r *revision) bool { return r.ID == id })
	}
	var now entries.Version
	add := func(author string, when stamp) {
		next := version{Version: now, author: cmp.Or(author, e.Author), at: cmp.Or(when.time(), a.Record.CreatedAt, tx.Now)}
		if n := len(past); n > 0 && next.at.Before(past[n-1].at) {
			next.at = past[n-1].at
		}
		past = append(past, next)
	}
	later, fields := a.revisions, t.parse(&e.row)
	if e.Status == "published" && !a.isTrashed() {
		published := len(later)
		if live := at(e.LiveRevisionID); live >= 0 {
			published = live + 1
		} else if pending := at(e.DraftRevisionID); pending >= 0 {
			published = pending
		}
		for _, r := range later[:published] {
			now.Live = t.text(t.parse(&r.row))
			add(r.Author, r.CreatedAt)
		}
		now.Live, later = t.text(fields), later[published:]
		if len(later) > 0 {
			add("", cmp.Or(e.PublishedAt, e.CreatedAt))
		}
	}
	lost := t.lost
	for _, r := range later {
		now.Draft, now.DraftSlug = t.draft(fields, r)
		add(r.Author, r.CreatedAt)
	}
	now.Draft, now.DraftSlug = nil, ""
	if pending := at(e.DraftRevisionID); pending >= 0 {
		now.Draft, now.DraftSlug = t.draft(fields, a.revisions[pending])
	} else if now.Live == nil {
		now.Draft = t.text(fields)
	}
	if now.Draft != nil {
		lost = t.lost
	}
	add("", e.UpdatedAt)
	if a.isTrashed() {
		now.DeletedAt = cmp.Or(e.DeletedAt.time(), tx.Now)
		add("", e.DeletedAt)
	}
	past[len(past)-1].lost = lost
	return past, t.err
}

// texter makes the texts of one entry. It keeps its first error.
type texter struct {
	c  *conversion
	tx *core.Tx
	a  *arrival
	// The last text is often wanted again.
	data value.Object
	doc  *codec.Document
	lost []schema.Issue
	err  error
}

// parse returns the values of an entry or a revision.
func (t *texter) parse(r *row) (data value.Object) {
	var record struct {
		Fields jsontext.Value `json:"fields"`
		Data   jsontext.Value `json:"data"`
	}
	t.err = cmp.Or(t.err, r.decode(&record))
	if r.Kind == "entry" {
		record.Data = record.Fields
	}
	if json.Unmarshal(record.Data, &data) != nil {
		t.err = cmp.Or(t.err, errNoObject)
	}
	return t.converted(data)
}

// draft lays a revision over the entry's fields, as EmDash does.
func (t *texter) draft(fields value.Object, r *revision) (doc *codec.Document, slug string) {
	for _, m := range t.parse(&r.row) {
		fields = fields.With(m.Key, m.Value)
	}
	return t.text(fields), fields.String("_slug")
}

func (t *texter) text(data value.Object) *codec.Document {
	data = slices.DeleteFunc(slices.Clone(data), func(m value.Member) bool { return m.Value == nil || strings.HasPrefix(m.Key, "_") })
	if t.err == nil && (t.doc == nil || !value.Equal(data, t.data)) {
		t.data = data
		t.doc, t.lost, t.err = t.a.Text(t.tx, data)
	}
	return t.doc
}

// converted undoes what EmDash's columns do to values, and spells references as files do.
func (t *texter) converted(data value.Object) value.Object {
	c := t.a.Collection
	for _, f := range c.Fields {
		if groups := t.a.related[f.Slug]; len(groups) == 1 && !f.Rules().Multiple {
			data = data.With(f.Slug, groups[0])
		} else if groups != nil {
			data = data.With(f.Slug, asList(groups))
		}
	}
	data, _ = c.MapValues(data, t.tx.BlockType, func(_ string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		if n, isNumber := v.(value.Number); isNumber && f.Type == schema.TypeBoolean {
			return n.Float() != 0, nil
		}
		var inside value.Any
		if text, isText := v.(string); isText && strings.IndexAny(text, "{[") == 0 && json.Unmarshal([]byte(text), &inside) == nil {
			v = inside.Value
		}
		if f.Type == schema.TypeReference {
			return t.spelled(f, v), nil
		}
		return v, nil
	}, schema.TypeBoolean, schema.TypeImage, schema.TypeFile, schema.TypeReference)
	return withMediaIn(t.tx.Snapshot, data).(value.Object)
}

// spelled returns references by slug, unless only an id can say which entry is meant.
func (t *texter) spelled(f *schema.Field, v any) any {
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = t.spelled(f, v[i])
		}
		return items
	case string:
		if target := t.c.referent(v, t.a.Locale); target != nil && target.Collection.Slug == f.Target() && target.Locale == t.a.Locale && target.Slug != "" && !target.isTrashed() {
			return target.Slug
		} else if target != nil {
			return target.ID
		}
	}
	return v
}

func asList(texts []string) (items []any) {
	for _, text := range texts {
		items = append(items, text)
	}
	return items
}

var errNoObject = errors.New("its fields, or the data of one of its revisions, are not a JSON object")
