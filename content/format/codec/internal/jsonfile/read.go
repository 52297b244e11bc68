// Package jsonfile reads JSON and edits it in place.
package jsonfile

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

const blank = " \t\r\n"

// Read parses text. A blank text holds null.
func Read(text string) (tree.File, error) {
	if strings.Trim(text, blank) == "" {
		return tree.File{}, nil
	}
	r := newReader(text)
	root, err := r.node(0)
	if err != nil {
		return tree.File{}, err
	}
	if rest := strings.TrimLeft(text[root.End:], blank); rest != "" {
		return tree.File{}, r.errorAt(len(text)-len(rest), "unexpected text after the JSON value")
	}
	r.file.Root = root
	return r.file, nil
}

// Length returns the length of the value with which text begins.
func Length(text string) (int, error) {
	r := newReader(text)
	if err := r.decoder.SkipValue(); err != nil {
		return 0, r.explain(err)
	}
	return int(r.decoder.InputOffset()), nil
}

type reader struct {
	text    string
	decoder *jsontext.Decoder
	file    tree.File
}

func newReader(text string) *reader {
	return &reader{text: text, decoder: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
}

func (r *reader) node(depth int) (tree.Node, error) {
	n := tree.Node{Start: len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], blank+",:"))}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return n, r.explain(err)
	}
	n.End = int(r.decoder.InputOffset())
	switch token.Kind() {
	case '{', '[':
		err = r.entries(&n, token.Kind() == '{', depth)
	case '"':
		s := r.text[n.Start+1 : n.End-1]
		if strings.Contains(s, `\`) {
			s = token.String()
		}
		n.Value, n.Style = s, tree.DoubleQuoted
	case '0':
		n.Value = value.Number(r.text[n.Start:n.End])
	case 't', 'f':
		n.Value = token.Bool()
	}
	return n, err
}

func (r *reader) entries(n *tree.Node, isObject bool, depth int) error {
	if depth > tree.MaxDepth {
		return r.errorAt(n.Start, tree.TooDeep)
	}
	for kind := r.decoder.PeekKind(); kind != '}' && kind != ']'; kind = r.decoder.PeekKind() {
		first, err := r.node(depth + 1)
		e := tree.Entry{Lead: first.Start, Node: first}
		if isObject && err == nil {
			e.Key, _ = first.Value.(string)
			e.Mark = first.End + strings.IndexByte(r.text[first.End:], ':') + 1
			e.Node, err = r.node(depth + 1)
		}
		if err != nil {
			return err
		}
		n.Entries = append(n.Entries, e)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return r.explain(err)
	}
	n.End, n.Style = int(r.decoder.InputOffset()), tree.Bracketed
	if isObject {
		n.Value = r.file.Object(n.Entries)
	} else {
		n.Value = tree.List(n.Entries)
	}
	return nil
}

func (r *reader) explain(err error) error {
	syntactic, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.errorAt(len(strings.TrimRight(r.text, blank)), "the JSON ends before its last bracket or quote is closed")
	}
	return r.errorAt(int(syntactic.ByteOffset), syntactic.Err.Error())
}

func (r *reader) errorAt(offset int, reason string) error {
	return &tree.Error{Line: tree.LineNumber(r.text, offset), Reason: reason}
}
