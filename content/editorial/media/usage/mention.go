package usage

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// mention is a text that may name a media file. Whether it does is settled when
// someone asks, so the index does not change with the library.
type mention struct {
	// name is the last part of target, folded.
	name string
	// source is an entry's id, or the path of another file.
	source string
	state  State
	// field is a dotted path, or "" for the body.
	field  string
	target string
}

func (a mention) Compare(b mention) int {
	if a.name != b.name {
		return strings.Compare(a.name, b.name)
	}
	return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.state, b.state), cmp.Compare(a.field, b.field), cmp.Compare(a.target, b.target))
}

func nameIn(target string) string { return schema.FoldName(path.Base(target)) }

// maxTarget is more than the longest path, escaped, behind an origin.
const maxTarget = 4096

// finder gathers the mentions in the documents of one source. It goes by what
// texts say and not by the schema, which hand-written files need not follow.
type finder struct {
	source  string
	dialect markup.Dialect
	state   State
	found   []mention
}

// text is one version of a source.
type text struct {
	doc   *codec.Document
	state State
}

func mentionsIn(source string, dialect markup.Dialect, texts ...text) []mention {
	f := finder{source: source, dialect: dialect}
	for _, t := range texts {
		f.state = t.state
		f.value("", t.doc.Fields)
		f.markup("", t.doc.Body())
	}
	return f.found
}

func (f *finder) value(field string, v any) {
	switch v := v.(type) {
	case string:
		f.add(field, v)
		f.markup(field, v)
	case []any:
		for i, item := range v {
			f.value(field+"."+strconv.Itoa(i), item)
		}
	case value.Object:
		for _, m := range v {
			f.value(strings.TrimPrefix(field+"."+m.Key, "."), m.Value)
		}
	}
}

func (f *finder) markup(field, text string) {
	for _, address := range markup.Addresses(f.dialect, text) {
		f.add(field, address)
	}
}

func (f *finder) add(field, written string) {
	if len(written) > maxTarget || strings.Contains(written, "\n") {
		return
	}
	for _, target := range slices.Compact([]string{written, media.PathIn(written)}) {
		isPath := strings.Contains(target, "/") && !strings.HasSuffix(target, "/")
		if isPath || len(target) == ulid.EncodedSize || len(path.Ext(target)) > 1 {
			target = strings.Clone(target) // or the index would keep the whole text in memory
			f.found = append(f.found, mention{nameIn(target), f.source, f.state, field, target})
		}
	}
}
