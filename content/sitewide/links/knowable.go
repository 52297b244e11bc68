package links

import (
	"path"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/taxonomies/vocabulary"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
)

// IsKnowable reports whether the repository would show the target of a link, if there were one.
func (s *Site) IsKnowable(from *snapshot.Entry, link Link) bool {
	target := s.split(link.Form, link.Target).path
	switch link.Form {
	case markup.HugoRef, markup.JekyllPost, markup.DocumentID:
		return true
	case markup.JekyllLink:
		return s.Generator.Links.ByPostName
	case markup.Embedded:
		return path.Ext(target) != "" && !strings.Contains(target, "$")
	case markup.Guessed:
		return link.Target == target && path.Ext(target) != "" && strings.HasPrefix(target, ".")
	case markup.Named, markup.Wiki, markup.Snippet:
		return false
	}
	below := strings.TrimPrefix(strings.TrimPrefix(target, s.Generator.BasePath+"/"), "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(below, from.Locale+"/"), "/")
	switch extension := path.Ext(target); {
	case schema.IsMarkdown(target):
		return true
	case !strings.ContainsAny(target, "/."): // a word that a link hook gives a meaning
		return false
	case extension == ".xml", extension == ".json", first == "", first == "tags", first == "categories":
		// The generator makes these.
		return false
	}
	return vocabulary.Of(s.Snapshot).Named(first) == nil && s.urlOf(from) != ""
}
