package emdash

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

func (c *conversion) putBlockTypes(tx *core.Tx) error {
	versions := groupBy(c.blockVersions, func(v *blockVersion) string { return v.BlockTypeID })
	for _, b := range c.blockTypes {
		definition := b.Definition
		definition.Slug, definition.Versions = b.Slug, nil
		for _, v := range versions[b.ID] {
			version := schema.BlockVersion{Version: v.Definition.Version}
			for _, f := range v.Definition.Fields {
				version.Fields = append(version.Fields, c.fitting(&v.row, f))
			}
			definition.Versions = append(definition.Versions, version)
		}
		delete(versions, b.ID)
		slices.SortFunc(definition.Versions, func(a, b schema.BlockVersion) int { return a.Version - b.Version })
		if !c.refuse(&b.row, definition.Check()) {
			c.refuse(&b.row, core.PutYAML(tx, snapshot.BlockTypesDir+"/"+b.Slug+".yaml", &definition))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(versions)) {
		c.dangles(&versions[id][0].row, "block type")
	}
	return nil
}

// fitting returns a field without its defaults spelled out, and without what Galley cannot enforce.
func (c *conversion) fitting(r *row, f schema.Field) schema.Field {
	if !slices.Contains(schema.FieldTypes(), f.Type) {
		c.found.Blockers.Add(r.issue(parcel.FieldTypeUnknown, "has a field of the type %.40q, which Galley does not know", f.Type))
		f.Type = schema.TypeJSON
	}
	unsay(&f.Translatable, true)
	if _, err := regexp.Compile(f.Rules().Pattern); err != nil {
		rules := *f.Validation
		rules.Pattern, f.Validation = "", &rules
		c.setAside(r, "has a pattern that is not RE2 and will not be enforced")
	}
	if f.DefaultValue.Value != nil && f.Check() != nil {
		f.DefaultValue = value.Any{}
		c.setAside(r, "has a default that does not fit and will not be applied")
	}
	return f
}

// unsay keeps a default out of the file.
func unsay[T comparable](setting **T, byDefault T) {
	if *setting != nil && **setting == byDefault {
		*setting = nil
	}
}

func (c *conversion) putCollections(tx *core.Tx) error {
	fields, taken := groupBy(c.fields, func(f *field) string { return f.CollectionID }), map[string]bool{}
	for _, from := range c.collections {
		to := plainCollection(from, tx.Config.Folders.Content)
		slices.SortStableFunc(fields[from.ID], func(a, b *field) int { return cmp.Compare(a.SortOrder, b.SortOrder) })
		for _, f := range fields[from.ID] {
			to.Fields = append(to.Fields, c.fitting(&f.row, f.Definition))
			if to.Body == "" && f.Definition.Type == schema.TypePortableText {
				to.Body = f.Definition.Slug
			}
		}
		delete(fields, from.ID)
		if to.SEO() && to.KeyOfSEO() == "" {
			to.SEOKey = "seo_settings"
		}
		if taken[to.Slug] {
			c.found.Blockers.Add(from.issue(parcel.DuplicateID, "has the slug of another"))
		} else if taken[to.Slug] = true; !c.refuse(&from.row, to.Check()) {
			c.refuse(&from.row, core.PutYAML(tx, config.CollectionPath(to.Slug), to))
		}
	}
	for _, id := range slices.Sorted(maps.Keys(fields)) {
		c.dangles(&fields[id][0].row, "collection")
	}
	return nil
}

// plainCollection takes only what EmDash defines, so that a package cannot say where files go.
func plainCollection(from *collection, folder string) *schema.Collection {
	d := from.Definition
	to := &schema.Collection{
		Slug: from.Slug, Label: d.Label, LabelSingular: d.LabelSingular, Description: d.Description, Icon: d.Icon, Group: from.NavGroup,
		Path: path.Join(folder, from.Slug, "{slug}.md"), Supports: append([]schema.Feature{}, d.Supports...), HasSEO: d.HasSEO,
		TitleField: d.TitleField, DateField: d.DateField, URLPattern: d.URLPattern, Routable: d.Routable, Hidden: d.Hidden, EditLocking: d.EditLocking,
		CommentsEnabled: d.CommentsEnabled, CommentsClosedAfterDays: d.CommentsClosedAfterDays, CommentsAutoApproveUsers: d.CommentsAutoApproveUsers,
	}
	defaults := new(schema.Collection).Comments()
	if d.CommentsModeration != defaults.Moderation {
		to.CommentsModeration = d.CommentsModeration
	}
	unsay(&to.HasSEO, to.Has(schema.FeatureSEO))
	unsay(&to.Routable, true)
	unsay(&to.EditLocking, true)
	unsay(&to.CommentsClosedAfterDays, defaults.ClosedAfterDays)
	unsay(&to.CommentsAutoApproveUsers, defaults.AutoApproveUsers)
	return to
}
