package adopt

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/schema"
)

// skipUnclaimed lists the Markdown that is in no collection. A folder with no
// page in it is listed once.
func (s *site) skipUnclaimed(groups []*group) {
	var claimed generator.Paths
	for _, g := range groups {
		for _, p := range g.pages {
			claimed = append(claimed, p.file)
		}
	}
	slices.Sort(claimed)
	for _, file := range s.Paths {
		if !schema.IsMarkdown(file) || claimed.Has(file) || !s.concerns(file) {
			continue
		}
		skip := Skip{Path: widestWithout(claimed, file)}
		skip.Reason = whySkipped(skip.Path)
		s.skipped = append(s.skipped, skip)
	}
}

func whySkipped(file string) string {
	switch name := path.Base(file); {
	case name == "_drafts":
		return "drafts, which are not live: move one to _posts to make it an entry"
	case generator.Machinery[name] != "":
		return generator.Machinery[name] + ", not pages"
	case generator.ProjectFile.MatchString(name):
		return "about the repository, not a page"
	case isHidden(file):
		return "hidden, so not a page"
	case strings.Contains("/"+file, "/_posts/"):
		return "not built: start a post's name with its date, as in 2026-03-02-title.md"
	default:
		return "not where the site is built from: to edit it, add a collection whose path covers it"
	}
}
