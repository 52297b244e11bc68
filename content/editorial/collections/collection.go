package collections

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Settings are what both creating and updating a collection can set.
type Settings struct {
	LabelSingular *string           `json:"labelSingular,omitzero"`
	Description   *string           `json:"description,omitzero"`
	Icon          *string           `json:"icon,omitzero" max:"64"`
	Supports      []schema.Feature  `json:"supports,omitzero" enum:"drafts,revisions,preview,scheduling,no-scheduling,search,seo" doc:"With drafts or revisions, as by default, edits of a live entry wait in a draft."`
	Routable      *bool             `json:"routable,omitzero" doc:"Entries have URLs, and so need slugs."`
	EditLocking   *bool             `json:"editLocking,omitzero"`
	Group         value.Opt[string] `json:"group,omitzero" max:"100"`
}

func (s Settings) applyTo(c *schema.Collection) {
	set(&c.LabelSingular, s.LabelSingular)
	set(&c.Description, s.Description)
	set(&c.Icon, s.Icon)
	s.Group.Apply(&c.Group)
	setUnlessDefault(&c.Routable, s.Routable, true)
	setUnlessDefault(&c.EditLocking, s.EditLocking, true)
	if s.Supports != nil {
		c.Supports = s.Supports
	}
}

func set[T any](field, sent *T) {
	if sent != nil {
		*field = *sent
	}
}

// setUnlessDefault keeps a default out of the file.
func setUnlessDefault[T comparable](field **T, sent *T, byDefault T) {
	if sent != nil && (*field != nil || *sent != byDefault) {
		*field = sent
	}
}

// CreateInput is a new collection, which has no fields yet.
type CreateInput struct {
	Slug     string `json:"slug" pattern:"^[a-z][a-z0-9_]*$"`
	Label    string `json:"label"`
	Path     string `json:"path,omitzero" doc:"Path template of its files; content/<slug>/{slug}.md if left out. End it in .yaml for entries without a body."`
	Settings `json:",embed"`
}

// Create defines a collection.
func Create(tx *core.Tx, in CreateInput) (core.Reply[Info], error) {
	if err := schema.CheckCollectionSlug(in.Slug); err != nil {
		return nil, err
	}
	if tx.State.Latest(config.CollectionPath(in.Slug)).Exists() {
		return nil, fault.New(fault.CollectionExists, "The collection %s exists already. Change it with schema_update_collection.", in.Slug)
	}
	c := &schema.Collection{Slug: in.Slug, Label: in.Label, Path: in.Path}
	c.Path = cmp.Or(c.Path, path.Join(tx.Config.Folders.Content, in.Slug, "{slug}.md"))
	in.applyTo(c)
	if err := save(tx, c); err != nil {
		return nil, err
	}
	tx.Describe("Create the collection " + c.Slug)
	return infoReply(c.Slug), checkPlace(tx, c)
}

// checkPlace keeps a new collection to the site's folders, and off other collections' files.
func checkPlace(tx *core.Tx, c *schema.Collection) error {
	template, err := c.Template()
	if err != nil {
		return err
	}
	folders, inRoot := tx.Config.Folders, template.Root()+"/x"
	if template.Root() == "" || (!snapshot.Inside(folders.Content, inRoot) && !snapshot.Inside(folders.Data, inRoot)) || (folders.Content == "." && !template.HasBody()) {
		return fault.New(fault.Validation, "path must lie in a folder of %s or %s.", folders.Content, folders.Data)
	}
	router, err := schema.NewRouter(append(slices.Clone(tx.Collections), c), tx.Config.Locales)
	if err != nil {
		return err
	}
	for _, other := range tx.Collections {
		if other.Path == c.Path {
			return fault.New(fault.Conflict, "The collection %s has that path already. Pass another `path`.", other.Slug)
		}
	}
	for e := range tx.Below(template.Root()) {
		if holder, _ := router.Route(e.Path); holder == c {
			return fault.New(fault.Conflict, "%s would take %s from the collection %s. Pass another `path`.", c.Path, e.Path, e.Collection)
		}
	}
	return nil
}

func infoReply(slug string) core.Reply[Info] {
	return func(v *core.View) (Info, error) {
		detail, err := Get(v, Name{slug})
		return detail.Info, err
	}
}

// edit returns a copy of a collection to change.
func edit(tx *core.Tx, slug string) (*schema.Collection, error) {
	c, err := tx.NeedCollection(slug, fault.CollectionNotFound)
	if err != nil {
		return nil, err
	}
	file := config.CollectionPath(slug)
	tx.RelyOn(file)
	changed := *c
	changed.Fields = slices.Clone(c.Fields)
	return &changed, tx.Broken[file].Fault()
}

func save(tx *core.Tx, c *schema.Collection) error {
	if err := c.Check(); err != nil {
		return err
	}
	return core.PutYAML(tx, config.CollectionPath(c.Slug), c)
}

// UpdateInput is a change to a collection. What it leaves out stays as it is.
type UpdateInput struct {
	Slug                     string  `json:"slug"`
	Label                    *string `json:"label,omitzero" min:"1"`
	Settings                 `json:",embed"`
	URLPattern               value.Opt[string] `json:"urlPattern,omitzero" doc:"Such as /blog/{year}/{slug}."`
	HasSEO                   *bool             `json:"hasSeo,omitzero"`
	SEOKey                   *string           `json:"seoKey,omitzero" doc:"Front matter key of SEO settings; seo by default."`
	BylinesKey               *string           `json:"bylinesKey,omitzero" doc:"Front matter key of credits; bylines by default."`
	TitleField               value.Opt[string] `json:"titleField,omitzero"`
	DateField                value.Opt[string] `json:"dateField,omitzero"`
	CommentsEnabled          *bool             `json:"commentsEnabled,omitzero"`
	CommentsModeration       *string           `json:"commentsModeration,omitzero" enum:"all,first_time,none"`
	CommentsClosedAfterDays  *int              `json:"commentsClosedAfterDays,omitzero" min:"0"`
	CommentsAutoApproveUsers *bool             `json:"commentsAutoApproveUsers,omitzero"`
}

// Updated wraps what an update returns.
type Updated[T any] struct {
	Item T `json:"item"`
}

func updated[T any](reply core.Reply[T]) core.Reply[Updated[T]] {
	return func(v *core.View) (Updated[T], error) {
		item, err := reply(v)
		return Updated[T]{item}, err
	}
}

// Update changes a collection's settings.
func Update(tx *core.Tx, in UpdateInput) (core.Reply[Updated[Info]], error) {
	c, err := edit(tx, in.Slug)
	if err != nil {
		return nil, err
	}
	in.applyTo(c)
	set(&c.Label, in.Label)
	in.URLPattern.Apply(&c.URLPattern)
	in.TitleField.Apply(&c.TitleField)
	in.DateField.Apply(&c.DateField)
	setUnlessDefault(&c.HasSEO, in.HasSEO, c.SEO())
	set(&c.CommentsEnabled, in.CommentsEnabled)
	set(&c.CommentsModeration, in.CommentsModeration)
	setUnlessDefault(&c.CommentsClosedAfterDays, in.CommentsClosedAfterDays, c.Comments().ClosedAfterDays)
	setUnlessDefault(&c.CommentsAutoApproveUsers, in.CommentsAutoApproveUsers, c.Comments().AutoApproveUsers)
	set(&c.SEOKey, in.SEOKey)
	set(&c.BylinesKey, in.BylinesKey)
	if err := save(tx, c); err != nil {
		return nil, err
	}
	tx.Describe("Update the collection " + c.Slug)
	was := tx.Collection(c.Slug)
	if err := moveKey(tx, was, c, in.SEOKey, (*schema.Collection).KeyOfSEO); err != nil {
		return nil, err
	}
	return updated(infoReply(c.Slug)), moveKey(tx, was, c, in.BylinesKey, (*schema.Collection).KeyOfBylines)
}

// moveKey moves entries' values to the key that a caller has sent for them, if any.
func moveKey(tx *core.Tx, was, c *schema.Collection, sent *string, keyOf func(*schema.Collection) string) error {
	if sent == nil || keyOf(was) == keyOf(c) {
		return nil
	}
	if keyOf(c) != "" {
		if err := schema.CheckNewFieldSlug(keyOf(c)); err != nil {
			return err
		}
	}
	if entries.IsAside(tx.Snapshot, was, keyOf(c)) {
		return fault.New(fault.Conflict, "The key %s holds SEO, credits or terms already. Choose another.", keyOf(c))
	}
	if keyOf(was) == "" {
		return nil
	}
	if err := entries.MoveKey(tx, was, keyOf(was), keyOf(c)); err != nil {
		return err
	}
	return tx.Refresh()
}

// DeleteInput names the collection to delete.
type DeleteInput struct {
	Slug  string `json:"slug"`
	Force bool   `json:"force,omitzero" doc:"Delete its entries too."`
}

// Deleted says what was deleted.
type Deleted struct {
	Deleted    string `json:"deleted"`
	Collection string `json:"collection,omitzero"`
}

// Delete removes a collection and, if forced, its entries, in one commit.
func Delete(tx *core.Tx, in DeleteInput) (core.Reply[Deleted], error) {
	c, err := edit(tx, in.Slug)
	if err != nil {
		return nil, err
	}
	for e := range tx.In(c.Slug) {
		if !in.Force {
			return nil, fault.New(fault.CollectionHasContent, "%s has entries, counting the trash. Pass force: true to delete them with it.", c.Slug)
		}
		if err := entries.Erase(tx, e); err != nil {
			return nil, err
		}
	}
	if err := taxonomies.Detach(tx, c.Slug); err != nil {
		return nil, err
	}
	tx.Describe("Delete the collection " + c.Slug)
	return core.Returns(Deleted{Deleted: c.Slug}), tx.Remove(config.CollectionPath(c.Slug))
}
