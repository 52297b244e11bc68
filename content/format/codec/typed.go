package codec

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// Unmarshal reads the fields of a file into the struct that into points to, by
// its json tags. Unknown keys are ignored. A fault in the file is a
// *SyntaxError that names the key.
func Unmarshal(path, source string, into any) error {
	d, err := Parse(path, source)
	if err != nil {
		return err
	}
	return d.decode(into)
}

// Marshal splices the struct from into previous, which is "" for a new file.
// Comments stay, and so does every key whose meaning has not changed: those
// that the struct does not know, and zero values that someone spelled out. It
// fails with a *SyntaxError if previous cannot be read into the struct's type.
func Marshal(path, previous string, from any) (string, error) {
	d, err := Parse(path, previous)
	if err != nil {
		return "", err
	}
	fields, err := encode(from)
	if err != nil {
		return "", err
	}
	if len(d.Fields) > 0 {
		known, err := d.knownTo(reflect.TypeOf(from))
		if err != nil {
			return "", err
		}
		fields = keepUnknownMembers(d.Fields, known, fields)
	}
	next, err := d.become(fields, Edit{})
	if err != nil {
		return "", err
	}
	return next.Source(), nil
}

// convert fills one value from another by way of JSON. Neither side can repeat a name.
func convert(from, into any) error {
	text := scratch.Get().(*bytes.Buffer)
	text.Reset()
	if text.Cap() < maxScratchBytes {
		defer scratch.Put(text)
	}
	if err := json.MarshalWrite(text, from, converting); err != nil {
		return err
	}
	return json.Unmarshal(text.Bytes(), into, converting)
}

const maxScratchBytes = 64 << 10

var (
	scratch    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	converting = json.JoinOptions(json.Deterministic(true), jsontext.AllowDuplicateNames(true))
)

func encode(from any) (fields value.Object, err error) {
	err = convert(from, &fields)
	return fields, err
}

func (d *Document) decode(into any) error {
	err := convert(&d.Fields, into)
	if cause, ok := errors.AsType[*json.SemanticError](err); ok {
		return d.explain(cause)
	}
	return err
}

// knownTo returns the fields as they come out of a round trip through t.
func (d *Document) knownTo(t reflect.Type) (value.Object, error) {
	into := reflect.New(t).Interface()
	if err := d.decode(into); err != nil {
		return nil, err
	}
	return encode(into)
}

// keepUnknown returns want with what written has and known lacks. known is
// written as the struct saw it.
func keepUnknown(written, known, want any) any {
	if value.Equal(known, want) {
		return written
	}
	switch want := want.(type) {
	case value.Object:
		w, _ := written.(value.Object)
		k, _ := known.(value.Object)
		return keepUnknownMembers(w, k, want)
	case []any:
		w, _ := written.([]any)
		k, _ := known.([]any)
		if len(w) != len(k) {
			return want
		}
		return keepUnknownItems(w, k, want)
	default:
		return want
	}
}

func keepUnknownMembers(written, known, want value.Object) value.Object {
	inWritten, inKnown, inWant := value.NewIndex(written), value.NewIndex(known), value.NewIndex(want)
	kept := make(value.Object, 0, len(want))
	for _, m := range want {
		if w, ok := inWritten.Get(m.Key); ok {
			m.Value = keepUnknown(w, lookUp(inKnown, m.Key), m.Value)
		}
		kept = append(kept, m)
	}
	for _, m := range written {
		if !inKnown.Has(m.Key) && !inWant.Has(m.Key) {
			kept = append(kept, m)
		}
	}
	return kept
}

func keepUnknownItems(written, known, want []any) []any {
	kept := make([]any, len(want))
	for i, step := range tree.Align(known, want) {
		kept[i] = step.Value
		if step.From != tree.New {
			kept[i] = keepUnknown(written[step.From], known[step.From], step.Value)
		}
	}
	return kept
}

// explain turns an error of the JSON decoder into one about the file.
func (d *Document) explain(cause *json.SemanticError) error {
	text, file, _ := d.read() // it was read before
	node, at, path := &file.Root, 0, ""
	for token := range cause.JSONPointer.Tokens() {
		path = within(path, token)
		index, _ := strconv.Atoi(token) // only lists look at it
		if entry := node.Child(token, index); entry != nil {
			node, at = &entry.Node, entry.Lead
		}
	}
	reason := "expected " + describe(cause.GoType) + ", found " + value.Kind(node.Value)
	if cause.Err != nil {
		reason = fmt.Sprintf("expected %s: %v", describe(cause.GoType), cause.Err)
	}
	return &SyntaxError{d.firstLine() - 1 + tree.LineNumber(text, at), path + ": " + reason}
}

// describe names a Go type for someone who edits files.
func describe(t reflect.Type) string {
	if t == nil {
		return "another value"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t == reflect.TypeFor[time.Time]():
		return "a time like 2006-01-02T15:04:05Z"
	case t.Kind() == reflect.Slice && t != reflect.TypeFor[value.Object]():
		return "a list"
	default:
		return "keys with values"
	}
}
