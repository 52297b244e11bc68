package snapshot

import (
	"strings"
	"time"

	"github.com/galley-cms/galley/content/format/codec"
)

// Envelope is the file of a draft or a trashed entry: a YAML header, the
// entry's text, and for a draft of a live entry the text that it started from.
//
//	path: content/posts/hello.md
//	%%%% text
//	(the draft, byte for byte, and one more line end)
//	%%%% base
//	(the live file, likewise)
//
// The marks grow longer until neither text has a line that starts with them.
type Envelope struct {
	EnvelopeHeader
	Text, Base codec.Text
	HasBase    bool
}

// EnvelopeHeader is what an Envelope says about its text.
type EnvelopeHeader struct {
	// Path is the entry's file when the envelope was written.
	Path string `json:"path"`
	// MoveTo and Slug are a rename that waits for publishing.
	MoveTo    string    `json:"moveTo,omitzero"`
	Slug      string    `json:"slug,omitzero"`
	DeletedAt time.Time `json:"deletedAt,omitzero"`
}

const (
	shortestMark = "%%%%"
	headerName   = "header.yaml" // tells the codec the syntax
)

// Encode returns the envelope's file.
func (e *Envelope) Encode() (string, error) {
	header, err := codec.Marshal(headerName, "", &e.EnvelopeHeader)
	mark, text, base := shortestMark, e.Text.String(), e.Base.String()
	for startsLine(text, mark) || startsLine(base, mark) {
		mark += mark
	}
	if !e.HasBase {
		return header + mark + " text\n" + text + "\n", err
	}
	return header + mark + " text\n" + text + "\n" + mark + " base\n" + base + "\n", err
}

// Equal reports whether two envelopes, either of which may be nil, say the same.
func (e *Envelope) Equal(other *Envelope) bool {
	if e == other || e == nil || other == nil {
		return e == other
	}
	return e.EnvelopeHeader == other.EnvelopeHeader && e.HasBase == other.HasBase && e.Text.Equal(other.Text) && e.Base.Equal(other.Base)
}

func startsLine(text, mark string) bool {
	return strings.HasPrefix(text, mark) || strings.Contains(text, "\n"+mark)
}

// ParseEnvelope reads an envelope's file, also if Git has converted its line ends.
func ParseEnvelope(file string) (*Envelope, error) { return parseEnvelope(codec.TextOf(file)) }

func parseEnvelope(file codec.Text) (*Envelope, error) {
	header, rest, _ := strings.Cut(file.String(), "\n"+shortestMark)
	line, rest, _ := strings.Cut(rest, "\n")
	longer, name, _ := strings.Cut(line, " ")
	lineEnd, isText := strings.CutPrefix(name+"\n", "text")
	if !isText {
		return nil, &codec.SyntaxError{Line: strings.Count(header, "\n") + 1, Reason: "the line \"" + shortestMark + " text\" is missing"}
	}
	start, rest := file.Len()-len(rest), strings.TrimSuffix(rest, lineEnd)
	text, base, hasBase := strings.Cut(rest, lineEnd+shortestMark+longer+" base"+lineEnd)
	file = file.Release().Slice(start, start+len(rest))
	e := &Envelope{Text: file.Slice(0, len(text)), Base: file.Slice(len(rest)-len(base), len(rest)), HasBase: hasBase}
	return e, codec.Unmarshal(headerName, header+"\n", &e.EnvelopeHeader)
}
