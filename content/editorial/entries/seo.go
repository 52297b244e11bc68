package entries

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// SEO is what an entry tells search engines.
type SEO struct {
	Title       *string `json:"title"`
	Description *string `json:"description"`
	Image       *string `json:"image"`
	Canonical   *string `json:"canonical"`
	NoIndex     bool    `json:"noIndex"`
}

func seoIn(stored any) *SEO {
	settings, _ := stored.(value.Object)
	text := func(key string) *string { return core.OrNull(settings.String(key)) }
	return &SEO{text("title"), text("description"), text("image"), text("canonical"), settings.At("noIndex") == true}
}

// SEOInput changes SEO settings; null clears one.
type SEOInput struct {
	Title       value.Opt[string] `json:"title,omitzero" max:"200"`
	Description value.Opt[string] `json:"description,omitzero" max:"500"`
	Image       value.Opt[string] `json:"image,omitzero"`
	Canonical   value.Opt[string] `json:"canonical,omitzero"`
	NoIndex     *bool             `json:"noIndex,omitzero"`
}

func (w valueWriter) seoPatch(doc *codec.Document, in SEOInput) (_ value.Object, issues []schema.Issue) {
	c := w.collection
	key := c.KeyOfSEO()
	was := held(doc, key)
	settings, isObject := was.(value.Object)
	switch {
	case !c.SEO():
		return nil, []schema.Issue{issueAt("seo", schema.IssueCustom, "is not enabled for %s: set hasSeo with schema_update_collection", c.Slug)}
	case key == "", was != nil && !isObject:
		return nil, []schema.Issue{issueAt("seo", schema.IssueCustom, "has no key of its own in %s: set seoKey with schema_update_collection", c.Slug)}
	}
	if url := in.Canonical.Value; url != "" && url != settings.String("canonical") && !schema.IsLink(url) {
		issues = append(issues, issueAt("seo.canonical", schema.IssueInvalidFormat, "must be an address such as https://example.org/page"))
	}
	if sent, had := in.Image.Value, settings.String("image"); sent != "" && sent != had {
		if file := media.Find(w.tx.Snapshot, sent); file != nil {
			in.Image.Value = w.referenceTo(file, had)
		} else if !w.isAddress(sent) {
			issues = append(issues, issueAt("seo.image", schema.IssueInvalidValue, "%v", errNoMedia(sent)))
		}
	}
	set := func(key string, sent value.Opt[string]) {
		if sent.Value != "" {
			settings = settings.With(key, sent.Value)
		} else if sent.Set && settings.String(key) != "" {
			settings = settings.Without(key)
		}
	}
	set("title", in.Title)
	set("description", in.Description)
	set("image", in.Image)
	set("canonical", in.Canonical)
	if in.NoIndex != nil && *in.NoIndex != seoIn(was).NoIndex {
		settings = settings.With("noIndex", true)
		if !*in.NoIndex {
			settings = settings.Without("noIndex")
		}
	}
	if len(settings) == 0 {
		return value.Object{{Key: key}}, issues
	}
	return value.Object{{Key: key, Value: settings}}, issues
}
