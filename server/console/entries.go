package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/lookup"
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
func (v inCollection) Title(item entries.Item) string { return v.titleOf(v.Collection, item) }

func (v *request) titleOf(c *schema.Collection, item entries.Item) string {
	title := c.Title(item.Data)
	if e := v.View.Entry(item.ID); title == "" && e != nil {
		return lookup.Title(v.View, e)
	}
	return cmp.Or(title, text(item.Slug), "Untitled")
}

// Singular is the collection's word for one entry.
func (v inCollection) Singular() string {
	return strings.ToLower(cmp.Or(v.Collection.LabelSingular, "entry"))
}

// titleFields are those that a title may come from. Asking for no others keeps lists light.
func titleFields(c *schema.Collection) (fields []string) {
	for _, slug := range c.TitleKeys() {
		if c.Field(slug) != nil {
			fields = append(fields, slug)
		}
	}
	return fields
}

// MayChange reports whether to offer a tool on an entry. Below an editor, a person changes only their own.
func (v *request) MayChange(tool string, item entries.Item) bool {
	return v.May(tool) && (v.Person.Has(access.Editor) || text(item.AuthorID) == v.Person.ID)
}

// entryList is the page of a collection's entries.
type entryList struct {
	inCollection
	Results  results
	Total    int
	Problems []*snapshot.Problem
	Folders  []*lookup.Folder
	InTrash  bool
}

func showEntries(request *request) (err error) {
	l := entryList{Results: results{request: request}, InTrash: request.Query("status") == "trash"}
	l.inCollection, err = request.inCollection()
	if err != nil {
		return err
	}
	slug := l.Collection.Slug
	switch {
	case l.InTrash:
		err = l.list("content_list_trashed", entries.TrashInput{Collection: slug, Fields: titleFields(l.Collection), Paging: l.paging()})
	case l.Query("q") != "":
		err = l.Results.search(l.listing())
	default:
		err = l.list("content_list", l.listing())
	}
	if err != nil {
		return err
	}
	if !l.InTrash {
		l.Folders = lookup.Folders(l.View, lookup.Scope{Collection: slug, Locale: l.Query("locale")}, l.Query("folder"))
	}
	return l.render("entries", l.Collection.DisplayLabel(), l)
}

func (l *entryList) list(tool string, in any) error {
	page, err := call[entries.Page](l.client, tool, in)
	for _, item := range page.Items {
		l.Results.Rows = append(l.Results.Rows, entryRow{Item: item, Title: l.Title(item)})
	}
	l.Results.Next, l.Total, l.Problems = page.NextCursor, page.Total, page.Problems
	return err
}

func (l entryList) listing() entries.ListInput {
	in := entries.ListInput{
		Collection: l.Collection.Slug, Status: snapshot.Status(l.Query("status")), Locale: l.Query("locale"), Term: l.Query("term"),
		OrderBy: cmp.Or(l.Query("order"), "updatedAt"), Fields: titleFields(l.Collection), Paging: l.paging(), Format: asMarkdown,
	}
	if in.OrderBy == "title" {
		in.Order = "asc"
	}
	if in.Status == snapshot.StatusScheduled { // a live entry whose edits are scheduled has the status published
		in.Status, in.Where = "", in.Where.With("scheduledAt", value.Object{{Key: "exists", Value: true}})
	}
	if folder := l.Query("folder"); folder != "" { // "0" is the character after "/"
		in.Where = in.Where.With("slug", value.Object{{Key: "gte", Value: folder + "/"}, {Key: "lt", Value: folder + "0"}})
	}
	return in
}

// Taxonomies are those that the list can be filtered by.
func (l entryList) Taxonomies() []*vocabulary.Taxonomy {
	return slices.DeleteFunc(slices.Clone(vocabulary.Of(l.View.Snapshot).All), func(t *vocabulary.Taxonomy) bool {
		return !appliesTo(t, l.Collection) || len(t.Terms(l.View.Snapshot).All) == 0 || !l.May("console_choices")
	})
}

func appliesTo(t *vocabulary.Taxonomy, c *schema.Collection) bool {
	return t.KeyIn(c) != "" && (len(t.Collections) == 0 || slices.Contains(t.Collections, c.Slug))
}

// TermLabel names the term that the list is filtered by.
func (l entryList) TermLabel() string {
	name, slug, _ := strings.Cut(l.Query("term"), ":")
	if t := vocabulary.Of(l.View.Snapshot).Named(name); t != nil {
		if term := t.Terms(l.View.Snapshot).Resolve(slug, l.View.Config.Locales.Default); term != nil {
			return lookup.TermLabel(term)
		}
	}
	return l.Query("term")
}

// folderTree is some folders of a list's page.
type folderTree struct {
	*request
	Folders []*lookup.Folder
}

// Tree is for the template that calls itself on each level of folders.
func (v *request) Tree(folders []*lookup.Folder) folderTree { return folderTree{v, folders} }
