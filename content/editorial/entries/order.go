package entries

import (
	"cmp"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo/sorted"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// listing is one selection of a collection in one order. Each is an index,
// kept from its first use, so a page costs its own length and the total is known.
type listing struct {
	collection, orderBy string
	status              snapshot.Status
	locale              string
	// liveOnly is for callers who may not read drafts, even through their order.
	liveOnly bool
	trash    bool
}

// rank is an entry's place in a listing.
type rank struct {
	time  int64
	value any
	entry *snapshot.Entry
}

func (a rank) Compare(b rank) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	if a.value != nil || b.value != nil {
		if order := schema.Compare(a.value, b.value); order != 0 {
			return order
		}
	}
	return strings.Compare(a.entry.ID, b.entry.ID)
}

// bookmark is the content of a cursor: a rank, whose entry may since have gone.
type bookmark struct {
	Time  int64     `json:"t,omitzero"`
	Value value.Any `json:"v,omitzero"`
	ID    string    `json:"id"`
	Order string    `json:"o"`
}

var timeOrders = map[string]func(*schema.Collection, *snapshot.Entry) time.Time{
	"createdAt":   func(_ *schema.Collection, e *snapshot.Entry) time.Time { return e.CreatedAt },
	"updatedAt":   func(_ *schema.Collection, e *snapshot.Entry) time.Time { return e.UpdatedAt },
	"scheduledAt": func(_ *schema.Collection, e *snapshot.Entry) time.Time { return e.Record.ScheduledAt },
	"publishedAt": publishedAt,
}

var textOrders = map[string]func(*snapshot.Entry) string{
	"slug":   func(e *snapshot.Entry) string { return e.Slug },
	"status": func(e *snapshot.Entry) string { return string(e.Status) },
	"locale": func(e *snapshot.Entry) string { return e.Locale },
	"path":   func(e *snapshot.Entry) string { return e.Path },
}

// dataPrefix picks a field that has the name of a system value.
const dataPrefix = "data."

// listKeys are what, beside fields, a list can be ordered and filtered by.
const listKeys = "createdAt, updatedAt, publishedAt, scheduledAt, slug, status, locale, path, title"

func isListKey(c *schema.Collection, key string) bool {
	return timeOrders[key] != nil || textOrders[key] != nil || key == "title" || c.Field(strings.TrimPrefix(key, dataPrefix)) != nil
}

func (l listing) index(s *snapshot.Snapshot) sorted.Set[rank] {
	c := s.Collection(l.collection)
	return snapshot.Index(s, l, l.collection, func(ranks []rank, e *snapshot.Entry) []rank {
		if !l.holds(e) {
			return ranks
		}
		return append(ranks, l.rankOf(c, e))
	})
}

// textOf returns the text that the listing goes by, or nil.
func (l listing) textOf(e *snapshot.Entry) *codec.Document {
	if l.liveOnly {
		return e.Live()
	}
	return e.Working
}

func (l listing) holds(e *snapshot.Entry) bool {
	return l.textOf(e) != nil && (e.Trashed != nil) == l.trash && (l.status == "" || e.Status == l.status) && (l.locale == "" || e.Locale == l.locale)
}

// timeOf returns the value of one of the timeOrders.
func (l listing) timeOf(c *schema.Collection, e *snapshot.Entry, key string) time.Time {
	switch {
	case l.liveOnly && key == "scheduledAt":
		return time.Time{}
	case l.liveOnly && key == "updatedAt":
		return e.LiveUpdatedAt()
	}
	return timeOrders[key](c, e)
}

// valueOf returns the value of a key for which isListKey holds.
func (l listing) valueOf(c *schema.Collection, e *snapshot.Entry, key string) any {
	switch {
	case timeOrders[key] != nil:
		if when := l.timeOf(c, e, key); !when.IsZero() {
			return string(core.TimeOf(when))
		}
		return nil
	case textOrders[key] != nil:
		return textOrders[key](e)
	case key == "title":
		var titles [3]value.Member
		for i, field := range c.TitleKeys() {
			titles[i] = value.Member{Key: field, Value: storedValue(c, l.textOf(e), field)}
		}
		return c.Title(titles[:])
	}
	return storedValue(c, l.textOf(e), strings.TrimPrefix(key, dataPrefix))
}

func (l listing) rankOf(c *schema.Collection, e *snapshot.Entry) rank {
	r := rank{entry: e}
	switch {
	case l.trash:
		r.time = e.Trashed.DeletedAt.UnixMilli()
	case timeOrders[l.orderBy] != nil:
		r.time = l.timeOf(c, e, l.orderBy).UnixMilli()
	case l.orderBy == "title":
		title, _ := shortened(l.valueOf(c, e, l.orderBy)).(string)
		r.value = schema.SortKey(title)
	default:
		r.value = shortened(l.valueOf(c, e, l.orderBy))
	}
	return r
}

// shortened returns as much of a value as orders it and fits a cursor.
func shortened(v any) any {
	const maxBytes = 200
	switch v := v.(type) {
	case string:
		if len(v) > maxBytes { // a copy, so that the rest need not stay in memory
			return strings.Clone(strings.ToValidUTF8(v[:maxBytes], ""))
		}
	case []any:
		if len(v) > 0 {
			return shortened(v[0])
		}
		return nil
	case value.Object:
		return nil
	}
	return v
}
