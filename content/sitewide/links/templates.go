package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
)

// computedID stands for the ids that a template works out, and the headings that it writes.
const computedID = ""

var (
	spelledID = regexp.MustCompile(`\sid=["']?([\w.:-]+)["'\s>]`)
	makesIDs  = regexp.MustCompile(`\sid=["']?[\w-]*\{|<h[1-6]\b|<Heading\b|(?m:^(\s*#{1,6}|:) )|RenderShortcodes|\.Content\b`)
)

type templateIDsIndex struct{}

func idsInTemplate(s *snapshot.Snapshot, file string) (ids []string) {
	if schema.IsMarkdown(file) && !strings.Contains(file, "shortcodes/") || core.KindOf(s, file) == core.DataKind {
		return nil
	}
	text, _ := snapshot.Text(s.State, s.State.Latest(file)) // what cannot be read gives no id
	if !strings.Contains(text, "<") && !strings.Contains(text, "{{") {
		return nil
	}
	for _, match := range spelledID.FindAllStringSubmatch(text, -1) {
		ids = append(ids, strings.Clone(match[1]))
	}
	if makesIDs.MatchString(text) {
		ids = append(ids, computedID)
	}
	return ids
}

// templatesMayGive reports whether one of the site's templates spells an id
// out, or one that a page calls by name makes ids of its own.
func (s *Site) templatesMayGive(id string, calls []string) bool {
	for file, ids := range core.FromSources(s.Snapshot, templateIDsIndex{}, idsInTemplate) {
		if slices.Contains(ids, id) || slices.Contains(ids, computedID) && slices.Contains(calls, stemOf(file)) {
			return true
		}
	}
	return false
}

type snippetLabelsIndex struct{}

func labelsInSnippet(s *snapshot.Snapshot, file string) (keys []string) {
	if !schema.IsMarkdown(file) {
		return nil
	}
	text, _ := snapshot.Text(s.State, s.State.Latest(file)) // what cannot be read defines nothing
	for _, label := range markup.Scan(s.Generator.Dialect(file), text).Labels {
		if label.Role == markup.Definition {
			keys = append(keys, strings.Clone(markup.LabelKey(label.In(text))))
		}
	}
	return keys
}

// snippetsDefine reports whether a Markdown file that is no page defines a label. A setting may append it to every page.
func (s *Site) snippetsDefine(label string) bool {
	for _, keys := range core.FromSources(s.Snapshot, snippetLabelsIndex{}, labelsInSnippet) {
		if slices.Contains(keys, markup.LabelKey(label)) {
			return true
		}
	}
	return false
}
