package console

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/console/form"
)

// DateKey is the field that dates an entry, or "".
func (e editor) DateKey() string {
	if f := e.Collection.Field(e.Collection.DateField); f != nil && f.Type == schema.TypeDatetime {
		return f.Slug
	}
	return e.demands().DateKey
}

// dated gives a new entry the present time as its date, unless it has or inherits one.
func (e editor) dated(data value.Object) value.Object {
	key, demands := e.DateKey(), e.demands()
	if key == "" || data.At(key) != nil || key == demands.DateKey && !demands.WantsDate() {
		return data
	}
	return data.With(key, entries.NewDate(e.View, e.Site.Now()))
}

func (e editor) demands() generator.Demands {
	page := generator.Page{Path: e.Collection.Path, Collection: e.Collection}
	if entry := e.View.Entry(e.Item.ID); entry != nil {
		page = snapshot.WithText(e.View.Page(entry), entry.Working)
	}
	return e.View.Generator.Demands(page)
}

// addDemandedDate gives date boxes to a date that the generator demands, whatever the schema makes of it.
func (e *editor) addDemandedDate() {
	demands, fields := e.demands(), e.Fields
	if demands.DateKey == "" {
		return
	}
	date := form.Dates(demands.DateKey, e.Item.Data.At(demands.DateKey))
	date.Always = demands.WantsDate()           // saving it takes its quotes off
	date.Required = date.IsSet() || date.Always // else it is inherited
	isDate := func(c *form.Control) bool { return c.Key == date.Key }
	fields.Folded = slices.DeleteFunc(fields.Folded, isDate)
	if at := slices.IndexFunc(fields.Children, isDate); at >= 0 {
		date.Label, fields.Children[at] = fields.Children[at].Label, date
	} else {
		fields.Children = append(fields.Children, date)
	}
}
