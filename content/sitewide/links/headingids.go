package links

import (
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
)

// HeadingIDs returns the id of each of an entry's headings, by its generator's rule or else by the usual one.
func (s *Site) HeadingIDs(e *snapshot.Entry, headings []markup.Heading) []string {
	if ids := s.Generator.Anchors(s.Page(e), headings); ids != nil {
		return ids
	}
	return usualIDs(headings)
}
