package export

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/format/richtext"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema"
)

// setting is all that the HTML of one text takes from the rest of the site.
type setting struct {
	// Edits turn the Markdown into what is rendered, and the Page's anchors count the bytes of that.
	Edits []markup.Edit
	Page  richtext.Page
}

func (t setting) render(markdown string) (string, error) {
	return richtext.ToPageHTML(markup.Splice(markdown, t.Edits), t.Page)
}

// referred is what an entry's fields lead to.
type referred struct {
	assets []Asset
	// settings has each text's, by its place in the data.
	settings map[string]setting
	// unrendered is likewise that of each [RichText] that has any.
	unrendered map[string][]string
}

func (r *referred) addAsset(address string, file *history.Revision) {
	if file != nil && !slices.ContainsFunc(r.assets, func(a Asset) bool { return a.Src == address }) {
		r.assets = append(r.assets, Asset{address, assetFile(file), file})
	}
}

// scanned is one text of an entry.
type scanned struct {
	place, markdown string
	outline         *markup.Outline
	headings        []markup.Heading
}

func (s *site) referredBy(e *snapshot.Entry) referred {
	found := referred{settings: map[string]setting{}, unrendered: map[string][]string{}}
	c := s.Collection(e.Collection)
	dialect := s.Generator.Dialect(e.Path)
	var texts []scanned
	_, _ = c.MapValues(entries.Stored(c, e.Live()), s.BlockType, func(place string, f *schema.Field, v any) (any, error) { // this mapper cannot fail
		if f.Type == schema.TypeImage || f.Type == schema.TypeFile {
			address := entries.MediaAddress(v)
			found.addAsset(address, s.assetAt(e, address))
			return v, nil
		}
		text := scanned{place: place, markdown: markdownIn(v)}
		text.outline = markup.Scan(dialect, text.markdown)
		text.headings = text.outline.Headings()
		if place == c.Body { // It comes first, so that its headings have the ids that links to them expect.
			texts = slices.Insert(texts, 0, text)
		} else {
			texts = append(texts, text)
		}
		return v, nil
	}, schema.TypeImage, schema.TypeFile, schema.TypeMarkdown, schema.TypePortableText)

	var headings []markup.Heading
	for _, text := range texts {
		headings = append(headings, text.headings...)
	}
	ids := s.resolver.HeadingIDs(e, headings)
	for i, text := range texts {
		edits := inOrder(append(s.linkEdits(e, text, &found), attributeEdits(text)...))
		page := richtext.Page{Anchors: anchorsOf(text.headings, ids, edits), DefinitionLists: dialect.DefinitionLists}
		if i > 0 { // so that the texts can be shown on one page
			page.FootnotePrefix = fmt.Sprintf("t%d-", i)
		}
		if tags := unrenderedIn(text, dialect, edits); len(tags) > 0 {
			found.unrendered[text.place] = tags
		}
		found.settings[text.place] = setting{edits, page}
		ids = ids[len(text.headings):]
	}
	return found
}

// linkEdits respells the links of a text, and notes the files that they need.
func (s *site) linkEdits(e *snapshot.Entry, text scanned, found *referred) (edits []markup.Edit) {
	for _, link := range text.outline.Links {
		written := text.markdown[link.Start:link.End]
		to := s.destinationOf(e, link.Form, written)
		found.addAsset(markup.Unescape(written), to.asset)
		span, isAddress := spanOfAddress(link, text.outline)
		if isAddress && to.path != "" {
			edits = append(edits, markup.Edit{Span: span, Text: s.spell(to, written)})
		}
	}
	return edits
}

// spanOfAddress returns the text that stands for a URL: the link's own, or the whole tag that makes one of it.
func spanOfAddress(link markup.Link, outline *markup.Outline) (_ markup.Span, isAddress bool) {
	switch link.Form {
	case markup.Plain, markup.Embedded:
		return link.Span, true
	case markup.HugoRef, markup.JekyllLink, markup.JekyllPost:
		var tag *markup.Span
		for _, region := range outline.Regions {
			isAround := region.Kind == markup.Tag && region.Start <= link.Start && link.End <= region.End
			if isAround && (tag == nil || region.Start > tag.Start) {
				tag = &region.Span
			}
		}
		if tag != nil {
			return *tag, true
		}
	}
	return markup.Span{}, false
}

// templateTag is how a shortcode or a Liquid tag starts, and component how one of MDX's does.
var templateTag, component = regexp.MustCompile(`^\{[{%]`), regexp.MustCompile(`^<[A-Z]`)

// unrenderedIn returns the tags of a text that only the site's generator can render, once each.
func unrenderedIn(text scanned, dialect markup.Dialect, edits []markup.Edit) (tags []string) {
	seen, respelled := map[string]bool{}, map[markup.Span]bool{}
	for _, edit := range edits {
		respelled[edit.Span] = true
	}
	for _, region := range text.outline.Regions {
		tag := text.markdown[region.Start:region.End]
		isTheSites := templateTag.MatchString(tag) || dialect.Syntax == markup.MDX && component.MatchString(tag)
		if region.Kind == markup.Tag && isTheSites && !respelled[region.Span] && !seen[tag] {
			seen[tag], tags = true, append(tags, tag)
		}
	}
	return tags
}

var headingAttributes = regexp.MustCompile(`^[ \t]*\\?\{[^}\n]*\}`)

// attributeEdits remove the {#id} after a heading, which would show as text.
func attributeEdits(text scanned) (edits []markup.Edit) {
	for _, heading := range text.headings {
		if length := len(headingAttributes.FindString(text.markdown[heading.End:])); length > 0 {
			edits = append(edits, markup.Edit{Span: markup.Span{Start: heading.End, End: heading.End + length}})
		}
	}
	return edits
}

// inOrder sorts edits, and drops any that overlaps an earlier one.
func inOrder(edits []markup.Edit) (apart []markup.Edit) {
	slices.SortStableFunc(edits, func(a, b markup.Edit) int { return a.Start - b.Start })
	for _, edit := range edits {
		if len(apart) == 0 || apart[len(apart)-1].End <= edit.Start {
			apart = append(apart, edit)
		}
	}
	return apart
}

// anchorsOf places each heading's id in the text as the edits leave it.
func anchorsOf(headings []markup.Heading, ids []string, edits []markup.Edit) (anchors []richtext.Anchor) {
	shift := 0
	for i, heading := range headings {
		for ; len(edits) > 0 && edits[0].End <= heading.Start; edits = edits[1:] {
			shift += len(edits[0].Text) - (edits[0].End - edits[0].Start)
		}
		if ids[i] != "" {
			anchors = append(anchors, richtext.Anchor{At: heading.Start + shift, ID: ids[i]})
		}
	}
	return anchors
}
