package export

import (
	"cmp"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/bylines/roster"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// Link stands for a live entry in lists, references and menus.
type Link struct {
	Collection  string     `json:"collection"`
	Slug        *string    `json:"slug"`
	Locale      string     `json:"locale"`
	Title       string     `json:"title"`
	URL         *string    `json:"url"`
	PublishedAt *core.Time `json:"publishedAt"`
	// File is the entry's own in the export.
	File string `json:"file"`
}

// Entry is a live entry. Its data is as the schema says, with [RichText], [Media] and [Link] for those types.
type Entry struct {
	Link `json:",embed"`
	// ID is left out unless the entry's record fixes it: any other depends on history.
	ID           string            `json:"id,omitzero"`
	Path         string            `json:"path"`
	Redirects    []string          `json:"redirects"`
	Data         value.Object      `json:"data"`
	SEO          *entries.SEO      `json:"seo,omitzero"`
	Taxonomies   map[string][]Term `json:"taxonomies"`
	Bylines      []Credit          `json:"bylines"`
	Translations []Link            `json:"translations"`
	Assets       []Asset           `json:"assets"`
}

// RichText is the value of a markdown or portableText field.
type RichText struct {
	Markdown string `json:"markdown"`
	HTML     string `json:"html"`
	// Unrendered are the shortcodes, template tags and components in it, whose output the HTML lacks.
	Unrendered []string `json:"unrendered,omitempty"`
}

// Credit is a byline on an entry.
type Credit struct {
	Byline `json:",embed"`
	Role   *string `json:"role"`
}

func (s *site) linkTo(e *snapshot.Entry, file string) Link {
	published := entries.PublishedOf(s.Snapshot, e)
	c := s.Collection(e.Collection)
	title := cmp.Or(c.Title(published.Stored), entries.Heading(c, e.Path, e.Live()))
	return Link{
		Collection: e.Collection, Slug: core.OrNull(e.Slug), Locale: e.Locale, Title: title,
		URL: core.OrNull(published.URL), PublishedAt: core.TimeOrNull(published.At), File: file,
	}
}

// entryOutput leaves rendering, which is most of the work, until the entry is known to have changed.
func (s *site) entryOutput(e *snapshot.Entry, found referred) output {
	return output{s.links[e].File, e.Path, func() ([]byte, func(io.Writer) error, error) {
		entry, texts := s.entry(e)
		entry.Assets = found.assets
		for place, text := range texts {
			text.Unrendered = found.unrendered[place]
		}
		inputs, err := encode([]any{entry, found.settings})
		return inputs, func(to io.Writer) (err error) {
			for place, text := range texts {
				text.HTML, err = found.settings[place].render(text.Markdown)
				if err != nil {
					return unreadable{err}
				}
			}
			file, err := encode(entry)
			if err == nil {
				_, err = to.Write(file)
			}
			return err
		}, err
	}}
}

// entry also returns the texts in its data by their place, which have no HTML yet.
func (s *site) entry(e *snapshot.Entry) (entry Entry, texts map[string]*RichText) {
	texts = map[string]*RichText{}
	published := entries.PublishedOf(s.Snapshot, e)
	entry = Entry{Link: s.links[e], Path: e.Path, Redirects: entries.Redirects(s.Snapshot, e), SEO: published.SEO, Taxonomies: map[string][]Term{}}
	if e.HasRecord() {
		entry.ID = e.ID
	}
	entry.Data, _ = s.Collection(e.Collection).MapValues(published.Stored, s.BlockType, func(place string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		switch f.Type {
		case schema.TypeReference:
			return s.references(f, v, e.Locale), nil
		case schema.TypeImage, schema.TypeFile:
			return s.mediaValue(e, v), nil
		}
		texts[place] = &RichText{Markdown: markdownIn(v)}
		return texts[place], nil
	}, schema.TypeReference, schema.TypeImage, schema.TypeFile, schema.TypeMarkdown, schema.TypePortableText)
	for taxonomy, names := range published.Taxonomies {
		terms := vocabulary.Of(s.Snapshot).Named(taxonomy).Terms(s.Snapshot)
		for _, name := range names {
			entry.Taxonomies[taxonomy] = append(entry.Taxonomies[taxonomy], termNamed(terms, name, e.Locale))
		}
	}
	for _, credit := range published.Bylines {
		entry.Bylines = append(entry.Bylines, Credit{s.byline(roster.Of(s.Snapshot).ByID(credit.Byline.ID)), credit.RoleLabel})
	}
	for _, other := range s.Translations(e.Group) {
		if link, isLive := s.links[other]; isLive && other != e {
			entry.Translations = append(entry.Translations, link)
		}
	}
	return entry, texts
}

// markdownIn takes what a person may have written for a text: blocks, or a bare number.
func markdownIn(stored any) string {
	switch v := stored.(type) {
	case string:
		return v
	case []any:
		if markdown, err := richtext.ToMarkdown(v, ""); err == nil {
			return markdown
		}
	}
	text, _ := json.Marshal(stored) // a value that was read encodes
	return string(text)
}

// references leaves out what is not live, so that not even its slug gets out.
func (s *site) references(f *schema.Field, stored any, locale string) any {
	refs, isList := stored.([]any)
	if !isList {
		refs = []any{stored}
	}
	links := []any{}
	for _, item := range refs {
		ref, _ := item.(string)
		if link, isLive := s.links[entries.Referent(s.Snapshot, f, ref, locale)]; isLive {
			links = append(links, link)
		}
	}
	switch {
	case f.Rules().Multiple:
		return links
	case len(links) == 0:
		return nil
	}
	return links[0]
}
