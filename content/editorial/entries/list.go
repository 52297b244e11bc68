package entries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// maxProblems bounds how many unreadable files a list reports.
const maxProblems = 20

// ListInput selects and orders entries.
type ListInput struct {
	Collection  string          `json:"collection,omitzero"`
	Path        string          `json:"path,omitzero" doc:"A folder or glob."`
	Status      snapshot.Status `json:"status,omitzero" enum:"draft,published,scheduled"`
	Withheld    *bool           `json:"withheld,omitzero" doc:"false leaves out the published pages that the generator does not build; true gives only those."`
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
	collections, err := collectionsNamed(v, in.Collection)
	if err != nil {
		return Page{}, err
	}
	in.OrderBy = cmp.Or(in.OrderBy, "createdAt")
	if err := in.checkKeys(v, collections); err != nil {
		return Page{}, err
	}
	sources, err := in.sources(v, collections)
	if err != nil {
		return Page{}, err
	}
	page, err := pageOf(sources, in.OrderBy, in.Paging, in.Order != "asc")
	if v.SeesDrafts() {
		page.Problems = problemsIn(v, collections)
	}
	return page, err
}

// checkKeys refuses to order or filter by what none of the collections has.
func (in ListInput) checkKeys(v *core.View, collections []*schema.Collection) error {
	check := func(verb, key string) error {
		_, isStandard := v.Generator.Key(strings.TrimPrefix(key, dataPrefix))
		isKnown := slices.ContainsFunc(collections, func(c *schema.Collection) bool { return isListKey(c, key) })
		if isStandard || isKnown || len(collections) == 0 {
			return nil
		}
		return fault.New(fault.Validation, "Cannot %s by %.200q. Use %s, or a field of %s.",
			verb, key, listKeys, cmp.Or(in.Collection, "a collection"))
	}
	err := check("order", in.OrderBy)
	for _, m := range in.Where {
		err = cmp.Or(err, check("filter", m.Key))
	}
	return err
}

// source is what one collection gives to a list.
type source struct {
	listing
	presenter presenter
	wanted    filter
}

// sources leaves out a collection that cannot have the term asked for, unless none can.
func (in ListInput) sources(v *core.View, collections []*schema.Collection) (sources []source, err error) {
	for _, c := range collections {
		next, failure := in.source(v, c)
		err = cmp.Or(err, failure)
		if failure == nil {
			sources = append(sources, next)
		}
	}
	if sources != nil {
		return sources, nil
	}
	return nil, err
}

func (in ListInput) source(v *core.View, c *schema.Collection) (s source, err error) {
	s.listing = listing{collection: c.Slug, orderBy: in.OrderBy, status: in.Status}
	s.presenter = present(v, c.Slug, in.Format, in.Fields)
	if in.Locale != "" {
		s.locale, err = ListedLocale(v.Config.Locales, in.Locale)
		if err != nil {
			return s, err
		}
	}
	if !v.SeesDrafts() {
		s.status, s.liveOnly = "", true
	}
	if s.status != "" && v.AwaitsMerge() { // the indexes know only the change's statuses
		hasStatus, _ := s.presenter.condition(s.listing, "status", "eq", string(s.status)) // eq takes any value
		s.status, s.wanted = "", filter{hasStatus}
	}
	if in.Path != "" {
		isSelected, err := Selection{Path: in.Path}.Filter(v, "")
		if err != nil {
			return s, err
		}
		s.wanted = append(s.wanted, condition{passes: isSelected})
	}
	if in.Withheld != nil {
		now := s.presenter.now()
		isAsAsked := func(e *snapshot.Entry) bool { return (v.Withheld(e, now) != "") == *in.Withheld }
		s.wanted = append(s.wanted, condition{passes: isAsAsked})
	}
	asked, err := s.presenter.filter(s.listing, in.Where, in.Term)
	s.wanted = append(s.wanted, asked...)
	return s, err
}

func problemsIn(v *core.View, collections []*schema.Collection) (problems []*snapshot.Problem) {
	for _, c := range collections {
		for e := range v.Unreadable(c.Slug) {
			if len(problems) == maxProblems {
				return problems
			}
			problems = append(problems, e.Problem)
		}
	}
	return problems
}

// TrashInput selects trashed entries.
type TrashInput struct {
	Collection  string   `json:"collection,omitzero"`
	Fields      []string `json:"fields,omitzero" doc:"Return only these fields."`
	core.Paging `json:",embed"`
	Format      `json:",embed"`
}

// ListTrashed returns the entries in the trash, last deleted first.
func ListTrashed(v *core.View, in TrashInput) (Page, error) {
	const orderBy = "deletedAt"
	collections, err := collectionsNamed(v, in.Collection)
	if err != nil {
		return Page{}, err
	}
	sources := make([]source, len(collections))
	for i, c := range collections {
		sources[i].listing = listing{collection: c.Slug, orderBy: orderBy, trash: true}
		sources[i].presenter = present(v, c.Slug, in.Format, in.Fields)
	}
	return pageOf(sources, orderBy, in.Paging, true)
}

// collectionsNamed takes "" for all.
func collectionsNamed(v *core.View, slug string) ([]*schema.Collection, error) {
	if slug == "" {
		return v.Collections, nil
	}
	c, err := v.NeedCollection(slug, fault.CollectionNotFound)
	return []*schema.Collection{c}, err
}

// pageOf continues after the cursor's place in the order, so entries that come
// and go between pages make none repeat or go missing.
func pageOf(sources []source, order string, paging core.Paging, descending bool) (page Page, err error) {
	w := walk{descending: descending, size: paging.Size() + 1}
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
	var ranks []rank
	ranks, page.Total = w.runOver(sources)
	page.Items = make([]Item, 0, len(ranks))
	var size core.PageSize
	for i, r := range ranks {
		if i == paging.Size() || size.IsFull() {
			last := ranks[i-1]
			page.NextCursor, err = core.EncodeCursor(bookmark{last.time, value.Any{Value: last.value}, last.entry.ID, order})
			break
		}
		from := slices.IndexFunc(sources, func(s source) bool { return s.collection == r.entry.Collection })
		item := sources[from].presenter.item(r.entry)
		if item.isBrief {
			item.ID = "" // the path names it
		}
		page.Items = append(page.Items, item)
		size.Add(item.Data)
	}
	return page, err
}

// runOver merges what the walk finds in each source.
func (w walk) runOver(sources []source) (ranks []rank, total int) {
	for _, s := range sources {
		w.listing, w.site, w.wanted = s.listing, s.presenter.Snapshot, s.wanted
		found, count := w.run()
		total += count
		if len(ranks) == 0 {
			ranks = found
			continue
		}
		for _, r := range found {
			ranks = w.offer(ranks, r)
		}
	}
	return ranks, total
}
