package console

import (
	"html/template"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
)

// entryRow is an entry in a list.
type entryRow struct {
	entries.Item
	Title string
	// Snippet is safe because search escapes all but its own marks.
	Snippet template.HTML
}

// results is a page of entries.
type results struct {
	*request
	Rows []entryRow
	Next string
	// Everywhere is set if they may be of any collection.
	Everywhere bool
}

func showSearch(v *request) (err error) {
	found := results{request: v, Everywhere: true}
	if v.Query("q") != "" {
		err = found.search(entries.ListInput{Locale: v.Query("locale")})
	}
	if err != nil {
		return err
	}
	return v.render("search", "Search", found)
}

// search fills the page with the best matches that a listing would also show. Its cursor counts matches.
func (r *results) search(filter entries.ListInput) error {
	var batch []lookup.Match
	start, passed := r.offset(), 0
	for match, err := range lookup.Entries(r.View, r.Query("q"), lookup.Scope{Collection: filter.Collection, Locale: filter.Locale}) {
		if err != nil {
			return err
		}
		if len(r.Rows) >= perPage {
			r.Next = strconv.Itoa(passed)
			return nil
		}
		passed++
		if passed > start {
			batch = append(batch, match)
		}
		if len(r.Rows)+len(batch) == perPage {
			if err := r.admit(batch, filter); err != nil {
				return err
			}
			batch = nil
		}
	}
	return r.admit(batch, filter)
}

// admit adds those of the matches that pass the filter. content_list is the judge, of that and of what the person may see.
func (r *results) admit(matches []lookup.Match, filter entries.ListInput) error {
	paths, listed := map[string][]any{}, map[string]entries.Item{}
	for _, m := range matches {
		paths[m.Collection] = append(paths[m.Collection], m.Path)
	}
	for collection, among := range paths {
		in := filter
		in.Collection, in.Cursor, in.Limit = collection, "", 2*perPage
		in.Fields, in.Where = titleFields(r.View.Collection(collection)), slices.Concat(filter.Where, value.Object{{Key: "path", Value: among}})
		page, err := call[entries.Page](r.client, "content_list", in)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			listed[item.ID] = item
		}
	}
	for _, m := range matches {
		if item, passes := listed[m.ID]; passes {
			r.Rows = append(r.Rows, entryRow{item, r.titleOf(r.View.Collection(m.Collection), item), template.HTML(m.Snippet)})
		}
	}
	return nil
}
