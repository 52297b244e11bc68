package codec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Edit is a change to a document. What it does not name stays as it is.
type Edit struct {
	// Set holds top-level keys with their whole new values; nil writes null.
	Set value.Object
	// Remove holds top-level keys. Set wins over it.
	Remove []string
	Body   *string
	// Syntax is that of front matter that has to be added; YAML if empty.
	Syntax Syntax
	// Dates names the top-level keys that hold dates. A new date there is
	// written without quotes, so that generators read it as a date.
	Dates []string
}

// Apply returns the document with e spliced in, or d itself if e changes
// nothing. The result is read back and compared with what was asked for. The
// error is an *EditError.
func (d *Document) Apply(e Edit) (*Document, error) {
	syntax := cmp.Or(d.Syntax, syntaxNamed(string(cmp.Or(e.Syntax, YAML))))
	if syntax == "" {
		return nil, &EditError{Reason: fmt.Sprintf("front matter cannot be written in %q; use yaml, toml or json", e.Syntax)}
	}
	fields, err := d.fieldsAfter(e, syntax)
	if err != nil {
		return nil, err
	}
	body, err := d.bodyAfter(e)
	if err != nil {
		return nil, err
	}
	if !value.Equal(fields, d.Fields) {
		return d.withFields(fields, body, syntax, setOf(e.Dates))
	}
	if body != d.Body() {
		return d.withBody(body, syntax)
	}
	return d, nil
}

// WithoutEmptyMatter returns the document without fences that hold nothing, unless its body would then be misread.
func (d *Document) WithoutEmptyMatter() *Document {
	if d.layout.isData || d.Syntax == "" || strings.TrimSpace(d.matter()) != "" {
		return d
	}
	bare, err := parse(d.Source()[d.layout.bodyStart:], "")
	if err != nil || bare.Syntax != "" {
		return d
	}
	return bare
}

// WithBareDates returns the document without quotes around the dates that a top-level key holds, itself or in
// a table. It returns d itself if there are none, or if its syntax cannot do without them.
func (d *Document) WithBareDates(key string) *Document {
	if !d.Fields.Has(key) {
		return d
	}
	text, file, _ := d.read() // it was read before
	matter := text
	for _, top := range slices.Backward(file.Root.Entries) {
		for _, e := range slices.Backward(append([]tree.Entry{top}, top.Entries...)) {
			date, _ := e.Value.(string)
			isQuoted := e.Style == tree.SingleQuoted || e.Style == tree.DoubleQuoted
			if top.Key == key && isQuoted && tree.StartsWithDate(date) {
				matter = matter[:e.Start] + date + matter[e.End:]
			}
		}
	}
	if matter == text {
		return d
	}
	source, at := d.Source(), d.layout
	matter = lines.RestoreEnds(d.matter(), matter, at.eol())
	next, err := parse(source[:at.matterStart]+matter+source[at.matterEnd:], d.dataSyntax())
	if d.checkResult(next, err, d.Fields, d.Body()) != nil {
		return d
	}
	return next
}

func (d *Document) fieldsAfter(e Edit, syntax Syntax) (value.Object, error) {
	if len(e.Set) == 0 && len(e.Remove) == 0 {
		return d.Fields, nil
	}
	old, set := value.NewIndex(d.Fields), value.NewIndex(e.Set)
	if err := checkValue(e.Set, syntax, 0); err != nil {
		return nil, err
	}
	removed := setOf(e.Remove)
	fields := make(value.Object, 0, len(d.Fields)+len(e.Set))
	for _, m := range d.Fields {
		if v, ok := set.Get(m.Key); ok {
			fields = append(fields, value.Member{Key: m.Key, Value: v})
		} else if !removed[m.Key] {
			fields = append(fields, m)
		}
	}
	for _, m := range e.Set {
		if !old.Has(m.Key) {
			fields = append(fields, m)
		}
	}
	return fields, nil
}

func setOf(keys []string) map[string]bool {
	set := make(map[string]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}

// bodyAfter returns the body as it will read back.
func (d *Document) bodyAfter(e Edit) (string, error) {
	switch {
	case e.Body == nil || *e.Body == d.Body():
		return d.Body(), nil
	case d.layout.isData:
		return "", &EditError{Reason: "a " + strings.ToUpper(string(d.Syntax)) + " file has no body"}
	case !utf8.ValidString(*e.Body):
		return "", &EditError{Reason: "the body is not valid UTF-8"}
	case d.layout.crlf:
		return lines.ToLF(*e.Body), nil
	default:
		return *e.Body, nil
	}
}

func (d *Document) withFields(fields value.Object, body string, syntax Syntax, dates map[string]bool) (*Document, error) {
	matter, err := syntax.edit(lines.ToLF(d.matter()), fields, dates)
	if err != nil {
		return nil, &EditError{Reason: "the file cannot be edited: " + err.Error()}
	}
	eol, fence := d.layout.eol(), ""
	if d.Syntax == "" {
		fence = syntax.fence(eol)
	}
	head := d.Source()[:d.layout.matterStart] + fence + lines.RestoreEnds(d.matter(), matter, eol) +
		fence + d.Source()[d.layout.matterEnd:d.layout.bodyStart]
	next, err := parse(d.join(head, body), d.dataSyntax())
	if err := d.checkResult(next, err, fields, body); err != nil {
		return nil, err
	}
	return next, nil
}

// withBody reads the fields anew rather than share d's, whose strings would keep
// the old source in memory.
func (d *Document) withBody(body string, syntax Syntax) (*Document, error) {
	next, err := parse(d.join(d.Source()[:d.layout.bodyStart], body), "")
	if err = d.checkResult(next, err, d.Fields, body); err == nil {
		return next, nil
	}
	if d.Syntax == "" {
		// The body would be misread at the top of a file. Empty front matter shields it.
		return d.withFields(d.Fields, body, syntax, nil)
	}
	return nil, err
}

// join puts a body, as it is to read back, after the head of a file.
func (d *Document) join(head, body string) string {
	written := d.Source()[d.layout.bodyStart:]
	if body != d.Body() && d.layout.crlf {
		written = lines.RestoreEnds(written, body, "\r\n")
	} else if body != d.Body() {
		written = body
	}
	if written != "" && strings.TrimPrefix(head, byteOrderMark) != "" && !strings.HasSuffix(head, "\n") {
		head += d.layout.eol()
	}
	return head + written
}

func (d *Document) dataSyntax() Syntax {
	if d.layout.isData {
		return d.Syntax
	}
	return ""
}
