// Package constraint checks values against a JSON Schema that a site has written.
package constraint

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/galley-cms/galley/schema/value"
)

// Schema is a compiled JSON Schema. It is safe on any goroutine.
type Schema struct{ compiled *jsonschema.Schema }

// Compile takes draft 2020-12 unless $schema names another. Formats are
// enforced, patterns are RE2, and $ref reaches nothing outside the definition.
func Compile(definition value.Object) (*Schema, error) {
	const location = "urn:galley:schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(location, plain(definition)); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	if invalid, is := errors.AsType[*jsonschema.SchemaValidationError](err); is {
		if found := breaches(invalid.Err); len(found) > 0 {
			return nil, errors.New(found[0].Pointer() + ": " + found[0].Message)
		}
	}
	if err != nil {
		return nil, err
	}
	return &Schema{compiled}, nil
}

// Breach is one way in which a value fails a schema.
type Breach struct {
	// Path leads to the value; it is empty for the whole.
	Path    []string
	Keyword string
	// Members are those that are missing or not allowed, if that is the breach.
	Members []string
	// Message may quote the value.
	Message string
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer is Path as a JSON Pointer, but "/" for the whole.
func (b Breach) Pointer() string {
	tokens := make([]string, len(b.Path))
	for i, token := range b.Path {
		tokens[i] = pointerEscapes.Replace(token)
	}
	return "/" + strings.Join(tokens, "/")
}

// Check returns the breaches in the order of their paths.
func (s *Schema) Check(v any) []Breach {
	found := breaches(s.compiled.Validate(plain(v)))
	slices.SortStableFunc(found, func(a, b Breach) int { return slices.Compare(a.Path, b.Path) })
	return found
}

var english = message.NewPrinter(language.English)

func breaches(err error) (found []Breach) {
	e, is := errors.AsType[*jsonschema.ValidationError](err)
	if !is {
		return nil
	}
	b := Breach{Path: e.InstanceLocation, Keyword: "not"} // the one keyword that the library leaves unnamed
	switch cause := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, inner := range e.Causes {
			found = append(found, breaches(inner)...)
		}
		return found
	case *kind.Required:
		b.Members = cause.Missing
	case *kind.AdditionalProperties:
		b.Members = cause.Properties
	}
	if keywords := e.ErrorKind.KeywordPath(); len(keywords) > 0 {
		b.Keyword = keywords[0]
	}
	b.Message = e.ErrorKind.LocalizedString(english)
	return []Breach{b}
}

// plain returns a value in the types that the validator takes.
func plain(v any) any {
	switch v := v.(type) {
	case value.Number:
		return json.Number(v)
	case value.Object:
		members := make(map[string]any, len(v))
		for _, m := range v {
			members[m.Key] = plain(m.Value)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	}
	return v
}

// Portable says what [Unportable] looks for, in a message.
const Portable = "Values may not hold a list directly in a list, U+0000, ill-formed Unicode, or a number beyond 1e-130 to 1e126 in size or 200 digits."

// Unportable returns the dotted path of the first value that not every store
// and signer can hold. Call it before Check, whose arithmetic it bounds.
func Unportable(path string, v any) (at string, found bool) {
	below := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	switch v := v.(type) {
	case string:
		return path, strings.ContainsRune(v, 0) || !utf8.ValidString(v)
	case value.Number:
		digits, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		size, isZero := math.Abs(v.Float()), strings.Trim(digits, "-0.") == ""
		return path, len(digits) > 200 || len(exponent) > 4 || !isZero && (size < 1e-130 || size > 1e126)
	case value.Object:
		for _, m := range v {
			at, found = Unportable(below(m.Key), m.Key)
			if !found {
				at, found = Unportable(below(m.Key), m.Value)
			}
			if found {
				return at, true
			}
		}
	case []any:
		for i, item := range v {
			if _, nested := item.([]any); nested {
				return below(strconv.Itoa(i)), true
			}
			at, found = Unportable(below(strconv.Itoa(i)), item)
			if found {
				return at, true
			}
		}
	}
	return "", false
}
