package console

import (
	"cmp"
	"html/template"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

func showCollections(v *request) error { return v.render("collections", "Collections", v) }

// inCollection is a request for one of a collection's pages.
type inCollection struct {
	*request
	Collection *schema.Collection
}

func (v *request) inCollection() (inCollection, error) {
	c, err := v.View.NeedCollection(v.r.PathValue("collection"), fault.CollectionNotFound)
	return inCollection{v, c}, err
}

// Title is what to call an entry.
func (v inCollection) Title(item entries.Item) string {
	return cmp.Or(v.Collection.Title(item.Data), text(item.Slug), "Untitled")
}

// Singular is the collection's word for one entry.
func (v inCollection) Singular() string {
	return strings.ToLower(cmp.Or(v.Collection.LabelSingular, "entry"))
}

// titleFields are those that a title may come from. Asking for no others keeps lists light.
func (v inCollection) titleFields() (fields []string) {
	for _, slug := range v.Collection.TitleKeys() {
		if v.Collection.Field(slug) != nil {
			fields = append(fields, slug)
		}
	}
	return fields
}

func showEntries(request *request) error {
	v, err := request.inCollection()
	if err != nil {
		return err
	}
	data := struct {
		inCollection
		Page    entries.Page
		Found   *results
		InTrash bool
	}{inCollection: v, InTrash: v.Query("status") == "trash"}
	switch {
	case v.Query("q") != "":
		data.Found, err = v.search(v.Collection.Slug)
	case data.InTrash:
		data.Page, err = call[entries.Page](v.client, "content_list_trashed", entries.TrashInput{Collection: v.Collection.Slug, Fields: v.titleFields(), Paging: v.paging()})
	default:
		data.Page, err = call[entries.Page](v.client, "content_list", v.listing())
	}
	if err != nil {
		return err
	}
	return v.render("entries", v.Collection.DisplayLabel(), data)
}

func (v inCollection) listing() entries.ListInput {
	in := entries.ListInput{
		Collection: v.Collection.Slug, Status: snapshot.Status(v.Query("status")), Locale: v.Query("locale"), Term: v.Query("term"),
		OrderBy: cmp.Or(v.Query("order"), "updatedAt"), Fields: v.titleFields(), Paging: v.paging(), Format: asMarkdown,
	}
	if in.OrderBy == "title" {
		in.Order = "asc"
	}
	return in
}

type results struct {
	*request
	search.Page
}

// Snippet is safe because search escapes all but its own marks.
func (results) Snippet(item search.Item) template.HTML { return template.HTML(item.Snippet) }

func (v *request) search(collections ...string) (*results, error) {
	page, err := call[search.Page](v.client, "search", search.Input{Query: v.Query("q"), Collections: collections, Locale: v.Query("locale"), Cursor: v.Query("cursor")})
	return &results{v, page}, err
}

func showSearch(v *request) (err error) {
	found := &results{request: v}
	if v.Query("q") != "" {
		found, err = v.search()
		if err != nil {
			return err
		}
	}
	return v.render("search", "Search", found)
}

// asValue returns what JSON makes of a struct.
func asValue[T any](from T) (object value.Object, err error) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &object)
	}
	return object, err
}
