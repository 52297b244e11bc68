package console

import (
	"fmt"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/documents"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// A list shows maxFacts values of each document, cut to maxFactLength characters.
const maxFacts, maxFactLength = 4, 80

type documentList struct {
	*request
	Collections []documents.Named
	Collection  documents.Info
	documents.Listing
}

func showDocuments(v *request) (err error) {
	t := documentList{request: v}
	t.Collections, err = call[[]documents.Named](v.client, "list_collections", none{})
	if err != nil {
		return err
	}
	in := documents.In{Collection: v.r.PathValue("collection")}
	if in.Collection == "" && len(t.Collections) > 0 {
		in.Collection = t.Collections[0].Name
	}
	if in.Collection != "" {
		t.Collection, err = call[documents.Info](v.client, "get_collection", in)
		if err != nil {
			return err
		}
		t.Listing, err = call[documents.Listing](v.client, "list_documents", documents.ListInput{In: in, PageToken: v.Query("cursor")})
		if err != nil {
			return err
		}
	}
	return v.render("documents", "Documents", t)
}

// MayWrite reports whether the person may make and change a collection's documents.
func (v *request) MayWrite(collection string) bool {
	return v.Person.May(access.DocumentsWrite, collection)
}

// MayDelete reports whether the person may delete a collection's documents.
func (v *request) MayDelete(collection string) bool {
	return v.Person.May(access.DocumentsDelete, collection)
}

// Title is what to call a document.
func (t documentList) Title(d documents.Document) string { return documentTitle(t.Collection, d) }

// Facts are the first of a document's values that are not its title.
func (t documentList) Facts(d documents.Document) (facts []form.Option) {
	title := t.Title(d)
	for _, c := range propertiesOf(t.Collection, d.Data) {
		if text, _ := readable(c.Value); text != "" && excerpt(text, maxFactLength) != title && len(facts) < maxFacts {
			facts = append(facts, form.Option{Label: c.Label, Value: excerpt(text, maxFactLength)})
		}
	}
	return facts
}

// documentTitle is the first text of a document, or else its id.
func documentTitle(collection documents.Info, d documents.Document) string {
	for _, c := range propertiesOf(collection, d.Data) {
		if text, _ := c.Value.(string); text != "" {
			return excerpt(text, maxFactLength)
		}
	}
	return d.ID
}

// excerpt cuts a text to a number of characters.
func excerpt(text string, length int) string {
	if short := fmt.Sprintf("%.*s", length, text); short != text {
		return short + "…"
	}
	return text
}

// propertiesOf leaves out the primary key, which is the document's id.
func propertiesOf(c documents.Info, data any) []*form.Control {
	return slices.DeleteFunc(form.Properties(c.Schema, data), func(control *form.Control) bool { return control.Key == c.PrimaryKey.Key })
}

// showDocument takes the id from the query, since it may be any text. Without one it shows a new document.
func showDocument(v *request) error {
	ref := documents.Ref{In: documents.In{Collection: v.r.PathValue("collection")}, ID: v.Query("id")}
	collection, err := call[documents.Info](v.client, "get_collection", ref.In)
	if err != nil {
		return err
	}
	var data any // nil for a new one
	title, kind := "New document", form.Object
	if ref.ID != "" {
		document, err := call[documents.Document](v.client, "get_document", ref)
		if err != nil {
			return err
		}
		title, kind, data = documentTitle(collection, document), form.Patch, document.Data
	}
	fields := form.Group(kind, "data", "", nil, func(value.Object) []*form.Control { return propertiesOf(collection, data) }).Must()
	for _, c := range fields.Children {
		// An unticked box or an empty list shows a value that the document must have, and lacks.
		c.Always = c.Required && !c.IsSet() && (c.Kind == form.Boolean || c.Kind == form.List)
	}
	return v.render("document", title, struct {
		*request
		documents.Ref
		Title  string
		Fields *form.Control
	}{v, ref, title, fields})
}
