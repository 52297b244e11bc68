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
	// idAttribute has an id that is spelled out, or else the start of one that is worked out.
	idAttribute = regexp.MustCompile(`id=["']?(?:([\w.:-]+)["'\s>]|[\w-]*\{)`)
	// Each of these starts with fixed text, which a search skips to. One expression for all would try every byte.
	writesHeadings = []*regexp.Regexp{
		regexp.MustCompile(`<(?:h[1-6]|Heading)\b`), regexp.MustCompile(`\n(?:\s*#{1,6}|:) `),
		regexp.MustCompile(`RenderShortcodes`), regexp.MustCompile(`\.Content\b`),
	}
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
	text = "\n" + text
	for _, at := range idAttribute.FindAllStringSubmatchIndex(text, -1) {
		switch {
		case !strings.Contains(" \t\r\n\f", text[at[0]-1:at[0]]):
		case at[2] < 0:
			ids = append(ids, computedID)
		default:
			ids = append(ids, strings.Clone(text[at[2]:at[3]]))
		}
	}
	if slices.ContainsFunc(writesHeadings, func(sign *regexp.Regexp) bool { return sign.MatchString(text) }) {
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
