package entries

import (
	"cmp"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema/value"
)

// maxProblems bounds how many unreadable files a list reports.
const maxProblems = 20

// ListInput selects and orders entries.
type ListInput struct {
	Collection  string          `json:"collection"`
	Status      snapshot.Status `json:"status,omitzero" enum:"draft,published,scheduled"`
	Locale      string          `json:"locale,omitzero"`
	OrderBy     string          `json:"orderBy,omitzero" doc:"createdAt (default), updatedAt, publishedAt, slug, title or any field."`
	Order       string          `json:"order,omitzero" enum:"asc,desc"`
	Where       value.Object    `json:"where,omitzero" doc:"Keys as for orderBy, each with a value or {eq|ne|lt|lte|gt|gte|in|contains|exists: value}."`
	Term        string          `json:"term,omitzero" doc:"taxonomy:slug"`
	Fields      []string        `json:"fields,omitzero" doc:"Return only these fields; leaving out bodies keeps the reply small."`
	core.Paging `json:",embed"`
	Format      `json:",embed"`
}

// Page is one page of entries.
type Page struct {
	Items      []Item              `json:"items"`
	NextCursor string              `json:"nextCursor,omitzero"`
	Total      int                 `json:"total"`
	Problems   []*snapshot.Problem `json:"problems,omitzero" doc:"Files of the collection that cannot be read, and so are not listed."`
}

// List returns entries outside the trash, newest first unless told otherwise.
func List(v *core.View, in ListInput) (Page, error) {
	c, err := v.NeedCollection(in.Collection, fault.CollectionNotFound)
	if err != nil {
		return Page{}, err
	}
	l := listing{collection: c.Slug, orderBy: cmp.Or(in.OrderBy, "createdAt"), status: in.Status}
	if !isListKey(c, l.orderBy) {
		return Page{}, fault.New(fault.Validation, "Cannot order by %.200q. Use %s, or a field of %s.", l.orderBy, listKeys, c.Slug)
	}
	if in.Locale != "" {
		l.locale, err = ListedLocale(v.Config.Locales, in.Locale)
		if err != nil {
			return Page{}, err
		}
	}
	if !v.SeesDrafts() {
		l.status, l.liveOnly = "", true
	}
	p := present(v, in.Collection, in.Format, in.Fields)
	var wanted filter
	if l.status != "" && v.AwaitsMerge() { // the indexes know only the change's statuses
		hasStatus, _ := p.condition(l, "status", "eq", string(l.status)) // eq takes any value
		l.status, wanted = "", filter{hasStatus}
	}
	asked, err := p.filter(l, in.Where, in.Term)
	if err != nil {
		return Page{}, err
	}
	wanted = append(wanted, asked...)
	page, err := l.page(p, wanted, in.Paging, in.Order != "asc")
	if v.SeesDrafts() {
		for e := range v.Unreadable(c.Slug) {
			page.Problems = append(page.Problems, e.Problem)
			if len(page.Problems) == maxProblems {
				break
			}
		}
	}
	return page, err
}

// TrashInput selects trashed entries.
type TrashInput struct {
	Collection  string   `json:"collection"`
	Fields      []string `json:"fields,omitzero" doc:"Return only these fields."`
	core.Paging `json:",embed"`
	Format      `json:",embed"`
}

// ListTrashed returns the entries in the trash, last deleted first.
func ListTrashed(v *core.View, in TrashInput) (Page, error) {
	if _, err := v.NeedCollection(in.Collection, fault.CollectionNotFound); err != nil {
		return Page{}, err
	}
	l := listing{collection: in.Collection, orderBy: "deletedAt", trash: true}
	return l.page(present(v, in.Collection, in.Format, in.Fields), nil, in.Paging, true)
}

// page continues after the cursor's place in the order, so entries that come
// and go between pages make none repeat or go missing.
func (l listing) page(p presenter, wanted filter, paging core.Paging, descending bool) (page Page, err error) {
	w, order := walk{listing: l, site: p.Snapshot, wanted: wanted, descending: descending, size: paging.Size() + 1}, l.orderBy
	if descending {
		order = "-" + order
	}
	if paging.Cursor != "" {
		after, err := core.DecodeCursor[bookmark](paging.Cursor)
		if err != nil || after.Order != order {
			return Page{}, core.ErrBadCursor
		}
		w.after = &rank{after.Time, after.Value.Value, &snapshot.Entry{ID: after.ID}}
	}
	ranks, total := w.run()
	page.Items, page.Total = make([]Item, 0, len(ranks)), total
	var size core.PageSize
	for i, r := range ranks {
		if i == paging.Size() || size.IsFull() {
			last := ranks[i-1]
			page.NextCursor, err = core.EncodeCursor(bookmark{last.time, value.Any{Value: last.value}, last.entry.ID, order})
			break
		}
		page.Items = append(page.Items, p.item(r.entry))
		size.Add(page.Items[i].Data)
	}
	return page, err
}
