package grep

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// edit is a replacement in one entry.
type edit struct {
	entry         *snapshot.Entry
	before, after *codec.Document
	// isLive is set if before is the live text, and inDraft if a draft then has further matches.
	isLive, inDraft bool
	count, skipped  int
	// lookups are the links that have kept a match.
	lookups []string
	err     error
}

// textIn returns the edited text as a later view has it, in which its links have followed its headings.
func (ed *edit) textIn(v *core.View) *codec.Document {
	e := v.Entry(ed.entry.ID)
	switch {
	case e == nil || e.FileRevision() == ed.entry.FileRevision() && e.DraftRevision() == ed.entry.DraftRevision():
		return ed.after // a dry run in which nothing had to follow
	case ed.isLive:
		return cmp.Or(e.File, ed.after)
	}
	return cmp.Or(e.Working, ed.after)
}

// editOf returns nil for an entry without a match.
func (p *Plan) editOf(v *core.View, e *snapshot.Entry) *edit {
	f := p.finder
	if e.Problem != nil {
		if len(f.hits(v, e)) == 0 {
			return nil
		}
		return &edit{entry: e, err: e.Problem.Fault()}
	}
	ed := &edit{entry: e, before: e.Working}
	if p.in.Status == snapshot.StatusPublished && e.Live() != nil {
		ed.before, ed.isLive = e.Live(), true
		ed.inDraft = e.Draft != nil && slices.ContainsFunc(f.hits(v, e), func(h hit) bool { return h.isDraft })
	}
	prose := sync.OnceValue(func() map[fieldText]bool { return proseIn(v, v.Collection(e.Collection), ed.before) })
	var err error
	ed.after, err = markup.MapTexts(ed.before, func(key, text string) string {
		if f.Field != "" && !f.names(v, e, key) {
			return text
		}
		all := 0
		for range f.matches(text) {
			all++
		}
		ed.skipped += all
		if all == 0 || f.Field == "" && key != "" && !prose()[fieldText{key, text}] {
			return text
		}
		return p.replaceIn(ed, text)
	})
	ed.err = cmp.Or(ed.err, core.Explain(e.Path, err))
	if ed.err == nil && !value.Equal(ed.before.Fields, ed.after.Fields) {
		ed.after = p.inOwnLines(ed)
	}
	if ed.count+ed.skipped == 0 && !ed.inDraft {
		return nil
	}
	return ed
}

// inOwnLines returns the edited text with the front matter's own line breaks,
// if that means the same. The codec writes a folded value anew, on one line.
func (p *Plan) inOwnLines(ed *edit) *codec.Document {
	split := func(doc *codec.Document) (matter []string, body string) {
		lines := strings.SplitAfterN(doc.Source(), "\n", markup.BodyLine(doc))
		return lines[:len(lines)-1], lines[len(lines)-1]
	}
	matter, _ := split(ed.before)
	written, body := split(ed.after)
	kept := map[string]bool{}
	for _, line := range written {
		kept[line] = true
	}
	for i, line := range matter {
		if !kept[line] {
			matter[i] = p.replaceIn(&edit{entry: ed.entry}, line)
		}
	}
	doc, err := codec.Parse(ed.entry.Path, strings.Join(matter, "")+body)
	if err != nil || doc.Body() != ed.after.Body() || !value.Equal(doc.Fields, ed.after.Fields) {
		return ed.after
	}
	return doc
}

func (p *Plan) replaceIn(ed *edit, text string) string {
	var edits []markup.Edit
	size, lookups := len(text), p.lookupsIn(ed.entry, text)
	for m := range p.finder.found(ed.entry.Path, text) {
		for len(lookups) > 0 && lookups[0].End <= m.start() {
			lookups = lookups[1:]
		}
		if len(lookups) > 0 && lookups[0].Start < m.end() {
			ed.lookups = append(ed.lookups, strings.Clone(lookups[0].In(text)))
			continue
		}
		edit := markup.Edit{Span: markup.Span{Start: m.start(), End: m.end()}, Text: p.in.Replacement}
		if p.in.Regex {
			edit.Text = string(p.finder.re.ExpandString(nil, p.in.Replacement, text[m.base:], m.groups))
		}
		if p.in.KeepCase {
			edit.Text = inCaseOf(edit.In(text), edit.Text)
		}
		ed.skipped--
		if edit.Text != edit.In(text) {
			ed.count, edits = ed.count+1, append(edits, edit)
		}
		size += len(edit.Text) - len(edit.In(text))
		if size > core.MaxFileBytes {
			ed.err = fault.New(fault.TooLarge, "The text would be longer than %d bytes.", core.MaxFileBytes)
			return text
		}
	}
	if len(edits) > 0 && strings.Contains(text, "]:") {
		edits = markup.Scan(p.finder.dialect(ed.entry.Path), text).KeepLabels(edits)
	}
	return markup.Splice(text, edits)
}

// machineKeys hold texts that a generator reads, and no visitor.
var machineKeys = strings.Fields("id slug url path permalink layout template type kind translationkey lang locale image icon")

// fieldText is a text, with the top-level key that holds it.
type fieldText struct{ key, text string }

// proseIn returns the texts among a document's fields that hold words for readers.
func proseIn(v *core.View, c *schema.Collection, doc *codec.Document) map[fieldText]bool {
	prose := map[fieldText]bool{}
	for _, m := range doc.Fields {
		// This mapper cannot fail.
		_, _ = c.MapValues(value.Object{m}, v.BlockType, func(_ string, f *schema.Field, held any) (any, error) {
			if text, isText := held.(string); isText && !slices.Contains(machineKeys, strings.ToLower(f.Slug)) && !markup.IsPath(text) {
				prose[fieldText{m.Key, text}] = true
			}
			return held, nil
		}, schema.TypeString, schema.TypeText, schema.TypeMarkdown, schema.TypePortableText)
	}
	return prose
}

var groupReference = regexp.MustCompile(`\$(?:\$|\{(\w+)\}|(\w+))`)

// checkGroups refuses a group that the pattern lacks, which would silently stand for nothing.
func (p *pattern) checkGroups(replacement string) error {
	for _, ref := range groupReference.FindAllStringSubmatch(replacement, -1) {
		name := ref[1] + ref[2]
		if n, err := strconv.Atoi(name); name != "" && p.re.SubexpIndex(name) < 0 && (err != nil || n > p.re.NumSubexp()) {
			return fault.New(fault.Validation,
				"replacement names the group %q, which the pattern does not have. Write ${1} before a letter or digit, and $$ for a dollar sign.",
				name)
		}
	}
	return nil
}
