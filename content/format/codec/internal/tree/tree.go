// Package tree is what the YAML, TOML and JSON editors share: values with the
// places where they are written, and the plan that turns one value into another.
// All texts have LF line ends.
package tree

import (
	"fmt"

	"github.com/galley-cms/galley/schema/value"
)

// MaxDepth is how deeply lists and objects may nest.
const MaxDepth = 200

// TooDeep is the reason given when MaxDepth is passed.
var TooDeep = fmt.Sprintf("values are nested more than %d deep", MaxDepth)

// Style is the way a value is written.
type Style uint8

// The styles of all three syntaxes.
const (
	Bare         Style = iota // a scalar without quotes
	SingleQuoted              // in TOML, tripled too
	DoubleQuoted              // likewise
	Literal                   // YAML's |
	Folded                    // YAML's >
	Bracketed                 // [a, b] or {a: b}
	Block                     // a list or object laid out in lines
	Opaque                    // replaced whole when it changes, like an alias
)

// Node is a value that is written at text[Start:End].
type Node struct {
	Value      any
	Start, End int
	Style      Style
	Entries    []Entry // of a list or object, as written
	// Tag is the YAML tag that is spelled out on the value or on its key, or "".
	Tag string
}

// Entry is an item of a list or a member of an object.
type Entry struct {
	Key  string
	Lead int // where its key, dash or anchor starts
	Mark int // just after its colon or dash; 0 if it has neither
	// Shadowed entries are overruled by a later one with the same key.
	Shadowed bool
	// Inherits marks YAML's "<<", which is not itself a member.
	Inherits bool
	Node
}

// File is a text that has been read.
type File struct {
	Root    Node
	Repeats []Repeat
}

// Repeat is a key that was already used in its object.
type Repeat struct {
	Key    string
	Offset int
}

// Error is a fault in a text. Line counts from 1.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Object returns the members of entries. Of a repeated key the last counts; the
// others are marked as shadowed, and the repeat is noted in f.
func (f *File) Object(entries []Entry) value.Object {
	object := make(value.Object, 0, len(entries))
	places := make(map[string]struct{ member, entry int })
	for i := range entries {
		e := &entries[i]
		if e.Inherits {
			continue
		}
		place, repeated := places[e.Key]
		if repeated {
			entries[place.entry].Shadowed = true
			object[place.member].Value = e.Value
			f.Repeats = append(f.Repeats, Repeat{e.Key, e.Lead})
		} else {
			place.member = len(object)
			object = append(object, value.Member{Key: e.Key, Value: e.Value})
		}
		place.entry = i
		places[e.Key] = place
	}
	return object
}

// List returns the items of entries.
func List(entries []Entry) []any {
	list := make([]any, len(entries))
	for i := range entries {
		list[i] = entries[i].Value
	}
	return list
}

// Size is the number of items or members in v; it is 0 for a scalar.
func Size(v any) int {
	switch v := v.(type) {
	case value.Object:
		return len(v)
	case []any:
		return len(v)
	default:
		return 0
	}
}

// IsScalar reports whether v is neither a list nor an object.
func IsScalar(v any) bool {
	switch v.(type) {
	case value.Object, []any:
		return false
	default:
		return true
	}
}

// SameKind reports whether a and b have the same JSON type.
func SameKind(a, b any) bool { return value.Kind(a) == value.Kind(b) }
