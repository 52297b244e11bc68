package compare

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/worddiff"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/schema/value"
)

// FrontMatter is the Name of a field that holds the text above the body, as it is written.
const FrontMatter = "(front matter)"

// Text returns a value as a field shows it: a text as it is, and any other as JSON.
func Text(v any) string {
	if text, isText := v.(string); isText || v == nil {
		return text
	}
	return asJSON(v)
}

func asJSON(v any) string {
	text, _ := json.Marshal(value.Any{Value: v}) // values always marshal
	return string(text)
}

func fieldsBetween(part describe.Part, before, after value.Object) (fields []describe.Field) {
	for i, m := range slices.Concat(after, before) {
		was := before.At(m.Key)
		now, stays := after.Get(m.Key)
		isRepeat := i >= len(after) && stays
		if isRepeat || value.Equal(was, now) {
			continue
		}
		f := describe.Field{Part: part, Name: m.Key, Before: Text(was), After: Text(now)}
		if f.Before == f.After { // as with 1 and "1"
			f.Before, f.After = asJSON(was), asJSON(now)
		}
		fields = append(fields, f)
	}
	return fields
}

// withFrontMatter adds the front matter as it is written if it has changed in a
// way that the fields do not show, as a comment does. Either document may be nil.
func withFrontMatter(part describe.Part, fields []describe.Field, before, after *codec.Document) []describe.Field {
	if after == nil {
		return fields
	}
	was, now := frontMatterOf(before), frontMatterOf(after)
	if was == now {
		return fields
	}
	shown, body := wordCounts{}, after.Body()
	for _, f := range fields {
		if f.After != body || body == "" {
			shown.add(f.Name+" "+f.Before+" "+f.After, 1)
		}
	}
	changed := wordCounts{}
	changed.add(was, -1)
	changed.add(now, 1)
	for word, count := range changed {
		if count != 0 && shown[word] == 0 {
			return append(fields, describe.Field{Part: part, Name: FrontMatter, Before: was, After: now})
		}
	}
	return fields
}

func frontMatterOf(doc *codec.Document) string {
	if doc == nil {
		return ""
	}
	unix := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return strings.TrimSuffix(unix(doc.Source()), unix(doc.Body()))
}

type wordCounts map[string]int

func (w wordCounts) add(text string, each int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !worddiff.IsWordPart(r) && r < 0x80 }) {
		w[word] += each
	}
}

// Passages returns the two sides of a conflict as texts: the lines that clash, or else the whole values.
func Passages(c core.Conflict) []core.Passage {
	if c.Passages != nil {
		return c.Passages
	}
	return []core.Passage{{Change: Text(c.Change.Value), Live: Text(c.Live.Value)}}
}
