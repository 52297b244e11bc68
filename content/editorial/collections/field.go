package collections

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Rules are a field's validation as a caller sends it.
type Rules struct {
	schema.Validation `json:",embed"`
	// Required is another spelling of the field's own setting.
	Required *bool `json:"required,omitzero"`
}

// FieldSettings are what both creating and updating a field can set.
type FieldSettings struct {
	Required     *bool                `json:"required,omitzero"`
	Unique       *bool                `json:"unique,omitzero"`
	DefaultValue value.Opt[value.Any] `json:"defaultValue,omitzero"`
	Validation   value.Opt[Rules]     `json:"validation,omitzero"`
	Widget       *string              `json:"widget,omitzero"`
	Options      value.Object         `json:"options,omitzero" doc:"For a reference: {collection}."`
	Searchable   *bool                `json:"searchable,omitzero"`
	Indexed      *bool                `json:"indexed,omitzero"`
	Translatable *bool                `json:"translatable,omitzero" doc:"False gives all locales one value."`
}

func (s FieldSettings) applyTo(f *schema.Field) {
	set(&f.Required, s.Required)
	set(&f.Unique, s.Unique)
	s.DefaultValue.Apply(&f.DefaultValue)
	set(&f.Widget, s.Widget)
	set(&f.Searchable, s.Searchable)
	set(&f.Indexed, s.Indexed)
	setUnlessDefault(&f.Translatable, s.Translatable, true)
	if s.Options != nil {
		f.Options = s.Options
	}
	if rules, given := s.Validation.Get(); given {
		f.Validation = &rules.Validation
		set(&f.Required, cmp.Or(s.Required, rules.Required))
	} else if s.Validation.Null {
		f.Validation = nil
	}
}

// CreateFieldInput is a new field.
type CreateFieldInput struct {
	Collection    string           `json:"collection"`
	Slug          string           `json:"slug" doc:"The key in the entries' files."`
	Label         string           `json:"label"`
	Type          schema.FieldType `json:"type" enum:"string,text,slug,url,number,integer,boolean,datetime,select,multiSelect,markdown,portableText,image,file,reference,json,repeater,blocks" doc:"The first markdown or portableText field becomes the file's body."`
	FieldSettings `json:",embed"`
}

// CreateField adds a field to a collection. It changes no entry.
func CreateField(tx *core.Tx, in CreateFieldInput) (core.Reply[FieldInfo], error) {
	c, err := edit(tx, in.Collection)
	if err != nil {
		return nil, err
	}
	if err := schema.CheckNewFieldSlug(in.Slug); err != nil {
		return nil, err
	}
	if c.Field(in.Slug) != nil {
		return nil, fault.New(fault.FieldExists, "%s has a field %s already. Change it with schema_update_field.", c.Slug, in.Slug)
	}
	if entries.IsAside(tx.Snapshot, c, in.Slug) {
		for e := range tx.In(c.Slug) {
			if entries.Holds(e, in.Slug) {
				return nil, fault.New(fault.FieldExists, "%s keeps SEO, credits or terms under the key %s. Choose another slug, or give those another key.", e.Path, in.Slug)
			}
		}
	}
	f := schema.Field{Slug: in.Slug, Label: in.Label, Type: in.Type}
	in.applyTo(&f)
	if err := settleBlockTypes(&tx.View, &schema.Field{}, &f); err != nil {
		return nil, err
	}
	if template, _ := c.Template(); c.Body == "" && template.HasBody() && (f.Type == schema.TypeMarkdown || f.Type == schema.TypePortableText) {
		c.Body = f.Slug
	}
	c.Fields = append(c.Fields, f)
	if err := save(tx, c); err != nil {
		return nil, err
	}
	tx.Describe("Add the field " + f.Slug + " to " + c.Slug)
	// A new field may be required though no entry has it yet.
	return fieldReply(c.Slug, f.Slug), checkEntriesFit(tx, c, &schema.Field{Required: true}, &f)
}

func fieldReply(collection, slug string) core.Reply[FieldInfo] {
	return func(v *core.View) (FieldInfo, error) {
		detail, err := Get(v, Name{collection})
		if i := slices.IndexFunc(detail.Fields, func(f FieldInfo) bool { return f.Slug == slug }); i >= 0 {
			return detail.Fields[i], nil
		} else if err == nil {
			err = fieldNotFound(collection, slug)
		}
		return FieldInfo{}, err
	}
}

func fieldNotFound(collection, slug string) error {
	return fault.New(fault.FieldNotFound, "%s has no field %q. schema_get_collection lists its fields.", collection, slug)
}

// FieldName names a field.
type FieldName struct {
	Collection string `json:"collection"`
	FieldSlug  string `json:"fieldSlug"`
}

func editField(tx *core.Tx, name FieldName) (*schema.Collection, int, error) {
	c, err := edit(tx, name.Collection)
	if err != nil {
		return nil, 0, err
	}
	at := slices.IndexFunc(c.Fields, func(f schema.Field) bool { return f.Slug == name.FieldSlug })
	if at < 0 {
		return nil, 0, fieldNotFound(c.Slug, name.FieldSlug)
	}
	return c, at, nil
}

// UpdateFieldInput is a change to a field. What it leaves out stays as it is.
type UpdateFieldInput struct {
	FieldName     `json:",embed"`
	Label         *string          `json:"label,omitzero" min:"1"`
	Type          schema.FieldType `json:"type,omitzero" enum:"string,text,slug,url,number,integer,boolean,datetime,select,multiSelect,markdown,portableText,image,file,reference,json,repeater,blocks" doc:"Only a change that every stored value survives."`
	SortOrder     *int             `json:"sortOrder,omitzero" min:"0"`
	FieldSettings `json:",embed"`
}

// UpdateField changes a field's definition, if the entries fit it.
func UpdateField(tx *core.Tx, in UpdateFieldInput) (core.Reply[Updated[FieldInfo]], error) {
	c, at, err := editField(tx, in.FieldName)
	if err != nil {
		return nil, err
	}
	was, f := c.Fields[at], c.Fields[at]
	if in.Type != "" {
		if err := f.Type.CheckChange(in.Type); err != nil {
			return nil, err
		}
		f.Type = in.Type
	}
	set(&f.Label, in.Label)
	in.applyTo(&f)
	if err := settleBlockTypes(&tx.View, &was, &f); err != nil {
		return nil, err
	}
	if was.IsTranslatable() && !f.IsTranslatable() {
		if err := checkTranslationsAgree(tx, c, f.Slug); err != nil {
			return nil, err
		}
	}
	c.Fields = slices.Delete(c.Fields, at, at+1)
	set(&at, in.SortOrder)
	c.Fields = slices.Insert(c.Fields, min(at, len(c.Fields)), f)
	if err := save(tx, c); err != nil {
		return nil, err
	}
	tx.Describe("Update the field " + f.Slug + " of " + c.Slug)
	return updated(fieldReply(c.Slug, f.Slug)), checkEntriesFit(tx, c, &was, &f)
}

// codeEntriesDoNotFit is the code for a rule that entries break.
const codeEntriesDoNotFit fault.Code = "FIELD_UPDATE_REQUIRES_MIGRATION"

// checkEntriesFit refuses to make a field required or unique while entries say otherwise.
func checkEntriesFit(tx *core.Tx, c *schema.Collection, was, f *schema.Field) error {
	nowRequired, nowUnique := f.Required && !was.Required, f.Unique && !was.Unique
	if !nowRequired && !nowUnique {
		return nil
	}
	holders := map[[2]string]*snapshot.Entry{}
	for e := range tx.In(c.Slug) {
		if e.Working == nil || e.Trashed != nil {
			continue
		}
		held := [2]string{e.Locale, entries.UniqueValue(c, e.Working, f.Slug)}
		switch {
		case held[1] == "" && nowRequired:
			return fault.New(codeEntriesDoNotFit, "%s cannot become required: %s has no value for it. Fill it in first.", f.Slug, e.Name())
		case held[1] != "" && nowUnique && holders[held] != nil:
			return fault.New(codeEntriesDoNotFit, "%s cannot be unique: %s and %s have the same value. Change one first.", f.Slug, holders[held].Name(), e.Name())
		}
		holders[held] = e
	}
	return nil
}

// checkTranslationsAgree refuses to give a field one value for all locales while they have several.
func checkTranslationsAgree(tx *core.Tx, c *schema.Collection, field string) error {
	first := map[string]*snapshot.Entry{}
	for e := range tx.In(c.Slug) {
		if e.Working == nil || e.Trashed != nil {
			continue
		}
		other := cmp.Or(first[e.Group], e)
		first[e.Group] = other
		if entries.UniqueValue(c, e.Working, field) != entries.UniqueValue(c, other.Working, field) {
			return fault.New(codeEntriesDoNotFit, "%s cannot be shared by all locales: %s and %s have different values. Make them the same first.", field, other.Path, e.Path)
		}
	}
	return nil
}

// DeleteField removes a field and its values from every entry, in one commit.
func DeleteField(tx *core.Tx, in FieldName) (core.Reply[Deleted], error) {
	c, at, err := editField(tx, in)
	if err != nil {
		return nil, err
	}
	if in.FieldSlug == string(c.DraftKey) {
		return nil, fault.New(fault.Validation, "%s marks the site's drafts, which would all go live without it.", in.FieldSlug)
	}
	for e := range tx.In(c.Slug) {
		if entries.IsAside(tx.Snapshot, c, in.FieldSlug) { // the values are no longer the field's
			break
		}
		if err := entries.Rewrite(tx, e, func(*codec.Document) (value.Object, error) { return value.Object{{Key: in.FieldSlug}}, nil }); err != nil {
			return nil, err
		}
	}
	c.Fields = slices.Delete(c.Fields, at, at+1)
	for _, role := range []*string{&c.Body, &c.TitleField, &c.DateField} {
		if *role == in.FieldSlug {
			*role = ""
		}
	}
	tx.Describe("Delete the field " + in.FieldSlug + " of " + c.Slug)
	return core.Returns(Deleted{in.FieldSlug, c.Slug}), save(tx, c)
}
