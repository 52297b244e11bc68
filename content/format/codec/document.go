// Package codec reads content files and splices edits into them. It is the only
// code in Galley that knows the syntax of YAML, TOML and JSON files.
//
// An edit changes the bytes of the values that it names, and no others.
package codec

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Document is a file that has been read. It never changes and holds no parse tree.
type Document struct {
	// Fields has dates and times as strings, exactly as written.
	Fields value.Object
	// Syntax is "" for a file with a body and no front matter.
	Syntax Syntax

	source Text
	layout layout
	odd    *oddities // nil for most files
}

type oddities struct {
	repeated  []RepeatedKey
	spellings value.Object // of top-level scalars that are not spelled as in JSON
}

func (d *Document) oddities() oddities {
	if d.odd == nil {
		return oddities{}
	}
	return *d.odd
}

func (d *Document) setOddities(repeated []RepeatedKey, spellings value.Object) {
	if len(repeated)+len(spellings) > 0 {
		d.odd = &oddities{repeated, spellings}
	}
}

// Unparsed returns a Document that is all body, for a file that Parse refuses.
func Unparsed(source string) *Document { return &Document{source: TextOf(source)} }

// Source returns the whole file.
func (d *Document) Source() string { return d.source.String() }

// Size is the length of Source, which it does not load.
func (d *Document) Size() int { return d.source.Len() }

// SameSource reports whether two documents have the same Source.
func (d *Document) SameSource(other *Document) bool {
	return d == other || d.source.Equal(other.source)
}

// Is reports whether text is the Source.
func (d *Document) Is(text Text) bool { return d.source.Equal(text) }

// HasBody reports whether Body is not empty, without loading it.
func (d *Document) HasBody() bool { return d.layout.bodyStart < d.Size() }

// Body returns everything after the front matter's last line. If the file's
// first line ends in CRLF, it has LF line ends all the same.
func (d *Document) Body() string {
	body := d.source.Slice(d.layout.bodyStart, d.Size()).String()
	if d.layout.crlf {
		return lines.ToLF(body)
	}
	return body
}

// RepeatedKey is a key that its object already had. The last one counts.
type RepeatedKey struct {
	Key  string
	Line int
}

// Repeated lists the file's repeated keys.
func (d *Document) Repeated() []RepeatedKey { return d.oddities().repeated }

// Parse reads a file, whose kind is told by the extension of path. A new file
// is the empty source. The error is a *SyntaxError.
func Parse(path, source string) (*Document, error) { return ParseText(path, TextOf(source)) }

// ParseText is Parse for a Text, which the Document keeps released.
func ParseText(path string, source Text) (*Document, error) {
	syntax := dataSyntax(path)
	if syntax == "" && !HasBody(path) {
		return nil, &SyntaxError{1, "the file's extension is not that of Markdown, HTML, YAML, TOML or JSON"}
	}
	return parseText(source, syntax)
}

// parse reads a data file of the given syntax, or a file with a body if that is "".
func parse(source string, data Syntax) (*Document, error) { return parseText(TextOf(source), data) }

func parseText(source Text, data Syntax) (*Document, error) {
	d, err := split(source.String(), data)
	if err == nil && d.Syntax != "" {
		err = d.readFields(source.load != nil)
	}
	if err != nil {
		return nil, err
	}
	d.source = source.Release()
	return d, nil
}

// readFields gives the fields their own memory if detach is set, and that of the source otherwise.
func (d *Document) readFields(detach bool) error {
	matter := d.matter()
	if detach {
		matter = strings.Clone(matter)
	}
	text, file, err := d.readMatter(matter)
	if err != nil {
		return err
	}
	switch root := file.Root.Value.(type) {
	case value.Object:
		d.Fields = root
	case nil:
	default:
		line := d.firstLine() - 1 + tree.LineNumber(text, file.Root.Start)
		return &SyntaxError{line, "expected keys with values, found a bare " + value.Kind(root)}
	}
	d.setOddities(d.repeatsIn(text, file.Repeats), spellingsIn(text, file.Root.Entries))
	return nil
}

// matter returns the part of the source that holds the fields.
func (d *Document) matter() string { return d.Source()[d.layout.matterStart:d.layout.matterEnd] }

// firstLine is the line of the file on which its matter starts.
func (d *Document) firstLine() int { return tree.LineNumber(d.Source(), d.layout.matterStart) }

// read parses the matter. The places in file refer to text.
func (d *Document) read() (text string, file tree.File, err error) { return d.readMatter(d.matter()) }

func (d *Document) readMatter(matter string) (text string, file tree.File, err error) {
	text = lines.ToLF(matter)
	file, err = d.Syntax.read(text)
	if err != nil {
		return "", file, syntaxError(err, d.Syntax, text, d.firstLine())
	}
	return text, file, nil
}

func spellingsIn(text string, entries []tree.Entry) (spellings value.Object) {
	for i := range entries {
		e := &entries[i]
		if spelling := text[e.Start:e.End]; isSpelled(e.Value) && e.Style == tree.Bare && !e.Shadowed && spelling != tree.Spell(e.Value) {
			spellings = append(spellings, value.Member{Key: e.Key, Value: spelling})
		}
	}
	return spellings
}

func (d *Document) repeatsIn(text string, repeats []tree.Repeat) (keys []RepeatedKey) {
	slices.SortFunc(repeats, func(a, b tree.Repeat) int { return a.Offset - b.Offset })
	line, counted := d.firstLine(), 0
	for _, r := range repeats {
		line, counted = line+strings.Count(text[counted:r.Offset], "\n"), r.Offset
		keys = append(keys, RepeatedKey{r.Key, line})
	}
	return keys
}

func isSpelled(v any) bool {
	switch v.(type) {
	case bool, value.Number:
		return true
	default:
		return false
	}
}

// Text returns a top-level number or boolean as it is written (1.10, 0x1F,
// True), for fields that hold strings. It reports false for any other value.
func (d *Document) Text(key string) (string, bool) {
	v := d.Fields.At(key)
	if !isSpelled(v) {
		return "", false
	}
	if spelling := d.oddities().spellings.String(key); spelling != "" {
		return spelling, true
	}
	return tree.Spell(v), true
}
