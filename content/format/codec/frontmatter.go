package codec

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/format/codec/internal/jsonfile"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

const (
	// MaxFileBytes is the size of the largest file that is read.
	MaxFileBytes   = 32 << 20
	maxMatterBytes = 8 << 20

	byteOrderMark = "\uFEFF"
	lineSpace     = " \t\r\n"
)

// layout says where the parts of a source are. Without front matter, all three
// offsets are at the start of the text.
type layout struct {
	matterStart, matterEnd, bodyStart int
	crlf                              bool // the first line ends in CRLF
	isData                            bool // the file is all fields
}

func (l layout) eol() string {
	if l.crlf {
		return "\r\n"
	}
	return "\n"
}

// split returns the document for source with everything but its fields.
func split(source string, data Syntax) (*Document, error) {
	if err := checkText(source); err != nil {
		return nil, err
	}
	start := len(source) - len(strings.TrimPrefix(source, byteOrderMark))
	d := &Document{source: TextOf(source), Fields: value.Object{}, Syntax: data}
	d.layout = layout{start, start, start, strings.HasSuffix(lineAt(source, 0), "\r\n"), data != ""}
	if data != "" {
		d.layout.matterEnd, d.layout.bodyStart = len(source), len(source)
	} else if err := d.findFrontMatter(); err != nil {
		return nil, err
	}
	if len(d.matter()) > maxMatterBytes {
		return nil, &SyntaxError{1, fmt.Sprintf("the fields take more than %d MiB", maxMatterBytes>>20)}
	}
	return d, nil
}

func checkText(source string) error {
	const reason = "the file is not UTF-8 text; save it as UTF-8"
	if len(source) > MaxFileBytes {
		return &SyntaxError{1, fmt.Sprintf("the file is larger than %d MiB", MaxFileBytes>>20)}
	}
	if strings.Contains(source[:min(len(source), 2)], "\x00") { // UTF-16 without its mark is valid UTF-8
		return &SyntaxError{1, reason}
	}
	if utf8.ValidString(source) {
		return nil
	}
	number := 1
	for line := range strings.Lines(source) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return &SyntaxError{number, reason}
}

// lineAt returns the rest of the line from at on, with its line end.
func lineAt(source string, at int) string {
	return source[at:min(tree.LineEnd(source, at)+1, len(source))]
}

// jsonOpening tells an object from a shortcode, a Liquid tag or an MDX expression.
var jsonOpening = regexp.MustCompile(`^\{\s*(?:\}|"(?:[^"\\\n]|\\.)*"\s*:)`)

// With lone CRs, front matter would pass for a body, and a draft for a live page.
var fenceBeforeCR = regexp.MustCompile(`^\r*(?:\+\+\+|---[a-z]*)[ \t]*\r`)

const loneCR = "lines end in a lone CR; save the file with LF or CRLF line ends"

func (d *Document) findFrontMatter() error {
	start := d.layout.matterStart
	text := d.Source()[start:]
	if strings.HasPrefix(text, "{") && jsonOpening.MatchString(text) {
		return d.findJSON(start)
	}
	// Hugo, Zola and Astro allow blank lines above the opening fence.
	fenceStart := start + tree.LineStart(text, len(text)-len(strings.TrimLeft(text, lineSpace)))
	opening := lineAt(d.Source(), fenceStart)
	fence := strings.TrimRight(opening, lineSpace)
	language, dashed := strings.CutPrefix(fence, "---")
	var syntax Syntax
	switch {
	case fence == "+++":
		syntax = TOML
	case fence == "---":
		syntax = YAML
	case fenceBeforeCR.MatchString(fence):
		return &SyntaxError{1, loneCR}
	case dashed && (language == "js" || language == "javascript"):
		return &SyntaxError{1, "front matter in JavaScript cannot be read; use YAML, TOML or JSON"}
	case dashed && syntaxNamed(language) != "": // as Eleventy writes it
		syntax, fence = syntaxNamed(language), "---"
	default:
		return nil
	}
	at := fenceStart + len(opening)
	for line := range strings.Lines(d.Source()[at:]) {
		if closing := strings.TrimRight(line, lineSpace); closing == fence || syntax == YAML && closing == "..." {
			d.Syntax = syntax
			d.layout.matterStart, d.layout.matterEnd, d.layout.bodyStart = fenceStart+len(opening), at, at+len(line)
			return nil
		}
		at += len(line)
	}
	if fenceStart > start {
		return nil // a rule, in a body that starts with blank lines
	}
	return &SyntaxError{1, "the front matter is never closed; end it with a line of " + fence}
}

func (d *Document) findJSON(start int) error {
	length, err := jsonfile.Length(d.Source()[start:])
	if err != nil {
		return syntaxError(err, JSON, d.Source(), 1)
	}
	if rest := lineAt(d.Source(), start+length); strings.Trim(rest, lineSpace) == "" {
		end := start + length + len(rest)
		d.Syntax, d.layout.matterEnd, d.layout.bodyStart = JSON, end, end
	} else if strings.HasPrefix(strings.TrimLeft(rest, " \t"), "\r") {
		return &SyntaxError{1, loneCR}
	}
	return nil
}
