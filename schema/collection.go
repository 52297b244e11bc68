// Package schema says what content may look like and where it lives:
// collections, fields, block types, validation, path templates and inference.
// It does no I/O.
//
// Definitions are stored as their json tags say and are edited by hand, so
// every default is a zero value that a method resolves.
package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// Collection is a set of entries that share fields and a path template.
type Collection struct {
	// Slug comes from the name of the file that holds the definition.
	Slug          string `json:"-"`
	Label         string `json:"label,omitzero"`
	LabelSingular string `json:"labelSingular,omitzero"`
	Description   string `json:"description,omitzero"`
	Icon          string `json:"icon,omitzero"`
	Group         string `json:"group,omitzero"`

	// Path is the path template of live entries; see [ParseTemplate].
	Path string `json:"path"`
	// Exclude lists what Path matches but the collection does not hold: paths of
	// files or folders, or patterns such as "_*" for a name at any depth.
	Exclude []string `json:"exclude,omitzero"`
	// Bundles gives each new entry a folder, where Path allows either form.
	Bundles bool `json:"bundles,omitzero"`
	// Syntax is that of new files' front matter. Empty means YAML.
	Syntax Syntax `json:"syntax,omitzero"`
	// Body is the slug of the field stored as the file's body, if any.
	Body     string   `json:"body,omitzero"`
	DraftKey DraftKey `json:"draftKey,omitzero"`
	// SEOKey and BylinesKey replace the keys seo and bylines, and may take over a field.
	SEOKey     string `json:"seoKey,omitzero"`
	BylinesKey string `json:"bylinesKey,omitzero"`
	// TermFields are fields that hold the terms of a taxonomy, and stay fields.
	TermFields []string `json:"termFields,omitzero"`

	// Supports is drafts and revisions when nil, and nothing when empty.
	Supports []Feature `json:"supports,omitzero"`
	// HasSEO follows Supports when nil.
	HasSEO     *bool  `json:"hasSeo,omitzero"`
	TitleField string `json:"titleField,omitzero"`
	DateField  string `json:"dateField,omitzero"`
	URLPattern string `json:"urlPattern,omitzero"`
	// RedirectKey lists a page's former URLs, where that is not the generator's usual key.
	RedirectKey string `json:"redirectKey,omitzero"`
	// ASCIISlugs keeps other letters out of the slugs that are made from titles.
	ASCIISlugs bool `json:"asciiSlugs,omitzero"`

	Routable    *bool `json:"routable,omitzero"`
	Hidden      bool  `json:"hidden,omitzero"`
	EditLocking *bool `json:"editLocking,omitzero"`

	CommentsEnabled          bool   `json:"commentsEnabled,omitzero"`
	CommentsModeration       string `json:"commentsModeration,omitzero"`
	CommentsClosedAfterDays  *int   `json:"commentsClosedAfterDays,omitzero"`
	CommentsAutoApproveUsers *bool  `json:"commentsAutoApproveUsers,omitzero"`

	Fields []Field `json:"fields,omitempty"`
}

// Syntax is a notation for front matter.
type Syntax string

// The notations for front matter.
const (
	SyntaxYAML Syntax = "yaml"
	SyntaxTOML Syntax = "toml"
	SyntaxJSON Syntax = "json"
)

// DraftKey is the front matter key by which a site marks its own drafts.
// It is empty if the site has none.
type DraftKey string

// The keys that generators use.
const (
	KeyDraft     DraftKey = "draft"     // true marks a draft
	KeyPublished DraftKey = "published" // false marks a draft
)

// Value returns what the key holds in a file that is, or is not, a draft.
func (k DraftKey) Value(draft bool) bool { return draft == (k == KeyDraft) }

// Feature is something that a collection supports.
type Feature string

// The features of a collection.
const (
	FeatureDrafts       Feature = "drafts"
	FeatureRevisions    Feature = "revisions"
	FeaturePreview      Feature = "preview"
	FeatureScheduling   Feature = "scheduling"
	FeatureNoScheduling Feature = "no-scheduling"
	FeatureSearch       Feature = "search"
	FeatureSEO          Feature = "seo"
)

// Field returns the field with the given slug, or nil.
func (c *Collection) Field(slug string) *Field { return fieldNamed(c.Fields, slug) }

// DisplayLabel returns the label, or one made from the slug.
func (c *Collection) DisplayLabel() string { return cmp.Or(c.Label, Humanize(c.Slug)) }

// Features returns Supports with its default applied.
func (c *Collection) Features() []Feature {
	if c.Supports == nil {
		return []Feature{FeatureDrafts, FeatureRevisions}
	}
	return c.Supports
}

// Has reports whether the collection supports a feature.
func (c *Collection) Has(f Feature) bool { return slices.Contains(c.Features(), f) }

// Stages reports whether edits wait in a draft until they are published.
func (c *Collection) Stages() bool { return c.Has(FeatureDrafts) || c.Has(FeatureRevisions) }

// SEO reports whether entries carry SEO settings.
func (c *Collection) SEO() bool { return orDefault(c.HasSEO, c.Has(FeatureSEO)) }

// IsRoutable reports whether entries have URLs, and so need slugs. The default is true.
func (c *Collection) IsRoutable() bool { return orDefault(c.Routable, true) }

// LocksEdits reports whether edit locks apply. The default is true.
func (c *Collection) LocksEdits() bool { return orDefault(c.EditLocking, true) }

// FrontMatter returns Syntax with its default applied.
func (c *Collection) FrontMatter() Syntax { return cmp.Or(c.Syntax, SyntaxYAML) }

// Comments are a collection's comment settings.
type Comments struct {
	Enabled          bool
	Moderation       string
	ClosedAfterDays  int
	AutoApproveUsers bool
}

// Comments returns the comment settings with their defaults applied.
func (c *Collection) Comments() Comments {
	return Comments{
		Enabled:          c.CommentsEnabled,
		Moderation:       cmp.Or(c.CommentsModeration, "first_time"),
		ClosedAfterDays:  orDefault(c.CommentsClosedAfterDays, 90),
		AutoApproveUsers: orDefault(c.CommentsAutoApproveUsers, true),
	}
}

// Title returns the text of the title field, else of "title", else of "name".
func (c *Collection) Title(data value.Object) string {
	for _, key := range c.TitleKeys() {
		v := data.At(key)
		if n, ok := v.(value.Number); ok { // title: 404
			return string(n)
		}
		if s, _ := v.(string); s != "" {
			return s
		}
	}
	return ""
}

// TitleKeys are where Title looks, in order.
func (c *Collection) TitleKeys() [3]string { return [...]string{c.TitleField, "title", "name"} }

// Slugify derives a slug from a title.
func (c *Collection) Slugify(title string) string {
	if c.ASCIISlugs {
		return SlugifyASCII(title)
	}
	return Slugify(title)
}

// IsDraft reports whether the site's own key marks these fields as a draft.
func (c *Collection) IsDraft(fields value.Object) bool {
	if c.DraftKey == "" {
		return false
	}
	v := fields.At(string(c.DraftKey))
	if text, isText := v.(string); isText { // Hugo takes "true", and Jekyll's YAML 1.1 takes no and off
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			v = true
		case "false", "no", "off":
			v = false
		}
	}
	return v == c.DraftKey.Value(true)
}

// Template returns the parsed Path, which matches nothing in Exclude.
func (c *Collection) Template() (Template, error) {
	t, err := ParseTemplate(c.Path)
	t.exclude = c.Exclude
	if t.translations != nil {
		t.translations.exclude = c.Exclude
	}
	return t, err
}

func orDefault[T any](set *T, otherwise T) T {
	if set == nil {
		return otherwise
	}
	return *set
}
