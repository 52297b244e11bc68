// Package collections reads and changes the definitions of collections and their fields.
package collections

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Info is a collection as tools return it.
type Info struct {
	ID                       string           `json:"id"`
	Slug                     string           `json:"slug"`
	Label                    string           `json:"label"`
	LabelSingular            string           `json:"labelSingular,omitzero"`
	Description              string           `json:"description,omitzero"`
	Icon                     string           `json:"icon,omitzero"`
	Group                    string           `json:"group,omitzero"`
	Path                     string           `json:"path" doc:"Where its files are."`
	BodyField                string           `json:"bodyField,omitzero" doc:"The field stored below the front matter."`
	Supports                 []schema.Feature `json:"supports"`
	Source                   string           `json:"source"`
	HasSEO                   bool             `json:"hasSeo"`
	SEOKey                   string           `json:"seoKey,omitzero"`
	BylinesKey               string           `json:"bylinesKey,omitzero"`
	TitleField               string           `json:"titleField,omitzero"`
	DateField                string           `json:"dateField,omitzero"`
	URLPattern               string           `json:"urlPattern,omitzero"`
	Routable                 bool             `json:"routable"`
	Hidden                   bool             `json:"hidden"`
	CommentsEnabled          bool             `json:"commentsEnabled"`
	CommentsModeration       string           `json:"commentsModeration"`
	CommentsClosedAfterDays  int              `json:"commentsClosedAfterDays"`
	CommentsAutoApproveUsers bool             `json:"commentsAutoApproveUsers"`
	EditLocking              bool             `json:"editLocking"`
	CreatedAt                core.Time        `json:"createdAt"`
	UpdatedAt                core.Time        `json:"updatedAt"`
}

// FieldInfo is a field as tools return it.
type FieldInfo struct {
	ID           string             `json:"id"`
	CollectionID string             `json:"collectionId"`
	Slug         string             `json:"slug"`
	Label        string             `json:"label"`
	Type         schema.FieldType   `json:"type"`
	ColumnType   string             `json:"columnType"`
	Required     bool               `json:"required"`
	Unique       bool               `json:"unique"`
	DefaultValue value.Any          `json:"defaultValue,omitzero"`
	Validation   *schema.Validation `json:"validation,omitzero"`
	Widget       string             `json:"widget,omitzero"`
	Options      value.Object       `json:"options,omitzero"`
	SortOrder    int                `json:"sortOrder"`
	Searchable   bool               `json:"searchable"`
	Indexed      bool               `json:"indexed"`
	Translatable bool               `json:"translatable"`
	CreatedAt    core.Time          `json:"createdAt" doc:"That of its collection."`

	BlockTypes           []BlockTypeInfo `json:"blockTypes,omitzero" doc:"Those that a blocks field may hold."`
	BlockTypeFingerprint string          `json:"blockTypeFingerprint,omitzero"`
}

func infoOf(v *core.View, c *schema.Collection) Info {
	last := v.State.Latest(config.CollectionPath(c.Slug))
	comments := c.Comments()
	return Info{
		ID: access.DeriveID("collection", c.Slug), Slug: c.Slug, Label: c.DisplayLabel(), LabelSingular: c.LabelSingular,
		Description: c.Description, Icon: c.Icon, Group: c.Group, Path: c.Path, BodyField: c.Body, Supports: c.Features(), Source: "manual",
		HasSEO: c.SEO(), SEOKey: c.SEOKey, BylinesKey: c.BylinesKey, TitleField: c.TitleField, DateField: c.DateField, URLPattern: c.URLPattern, Routable: c.IsRoutable(), Hidden: c.Hidden,
		CommentsEnabled: comments.Enabled, CommentsModeration: comments.Moderation, CommentsClosedAfterDays: comments.ClosedAfterDays,
		CommentsAutoApproveUsers: comments.AutoApproveUsers, EditLocking: c.LocksEdits(),
		CreatedAt: core.TimeOf(snapshot.Born(last)), UpdatedAt: core.TimeOf(last.Commit.Time),
	}
}

// Listing is all collections, without their fields.
type Listing struct {
	Items []Info `json:"items"`
}

// List returns the collections by slug.
func List(v *core.View, _ struct{}) (Listing, error) {
	var all Listing
	for _, c := range v.Collections {
		all.Items = append(all.Items, infoOf(v, c))
	}
	return all, nil
}

// Name names a collection.
type Name struct {
	Slug string `json:"slug"`
}

// Detail is a collection with its fields.
type Detail struct {
	Info   `json:",embed"`
	Fields []FieldInfo `json:"fields"`
}

// Get returns a collection with its fields.
func Get(v *core.View, in Name) (Detail, error) {
	c, err := v.NeedCollection(in.Slug, fault.NotFound)
	if err != nil {
		return Detail{}, err
	}
	detail := Detail{Info: infoOf(v, c)}
	for i, f := range c.Fields {
		detail.Fields = append(detail.Fields, FieldInfo{
			ID: access.DeriveID("field", c.Slug, f.Slug), CollectionID: detail.ID, Slug: f.Slug, Label: f.DisplayLabel(),
			Type: f.Type, ColumnType: f.Type.ColumnType(), Required: f.Required, Unique: f.Unique, DefaultValue: f.DefaultValue,
			Validation: f.Validation, Widget: f.Widget, Options: f.Options, SortOrder: i, Searchable: f.Searchable, Indexed: f.Indexed,
			Translatable: f.IsTranslatable(), CreatedAt: detail.CreatedAt,
		})
		if f.Type == schema.TypeBlocks {
			detail.Fields[i].describeBlocks(v, f.Rules())
		}
	}
	return detail, nil
}

// FieldListing is the fields of a collection.
type FieldListing struct {
	Items []FieldInfo `json:"items"`
}

// ListFields returns a collection's fields, in order.
func ListFields(v *core.View, in Name) (FieldListing, error) {
	detail, err := Get(v, in)
	return FieldListing{detail.Fields}, err
}

// GetField returns one field.
func GetField(v *core.View, in FieldName) (Updated[FieldInfo], error) {
	return updated(fieldReply(in.Collection, in.FieldSlug))(v)
}
