// Package shape derives two things from a Go type and its struct tags: a JSON
// Schema, and a strict decoder that accepts what the schema describes.
//
//	json:"name"           a required field; with omitzero, an optional one
//	json:",embed"         the fields of this struct belong to its parent
//	doc:"..."             the description
//	enum:"a,b"            the strings allowed; on a list or map, of its items
//	pattern:"^[a-z]+$"    likewise
//	min:"1" max:"100"     bounds of a number, or of the length of a string or list
//	type:"object"         a jsontext.Value that must hold an object
//
// Null for an optional field means absent, unless the field is a [value.Opt].
// A type or tag that makes no sense is a programming error, and panics.
package shape

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema/value"
)

// Described is a type with JSON methods of its own that names the plain type
// whose JSON looks the same. Without it, its schema says "any value".
type Described interface{ DescribedBy() reflect.Type }

// form is how a Go value is filled from JSON.
type form int

const (
	formString form = iota
	formInteger
	formNumber
	formBoolean
	formList
	formMap
	formStruct
	formPointer
	formOpt
	formData   // users' own data: any, value.Any, value.Object or value.Number
	formRaw    // jsontext.Value
	formCustom // a type that the JSON library or its own methods decode
)

// Shape is the plan for one Go type. It is safe for concurrent use.
type Shape struct {
	goType reflect.Type
	form   form
	// jsonType is a JSON Schema type, or "" for any value.
	jsonType string
	// inner is the item of a list or map, the target of a pointer or Opt, or
	// what describes a custom type.
	inner  *Shape
	record *record
	rules  rules
}

// Input returns the shape of t as Decode reads it.
func Input(t reflect.Type) *Shape {
	return newPlanner(false, reflect.TypeFor[json.UnmarshalerFrom](), reflect.TypeFor[json.Unmarshaler]()).plan(t)
}

// Output returns the shape of t as the JSON library writes it.
func Output(t reflect.Type) *Shape {
	return newPlanner(true, reflect.TypeFor[json.MarshalerTo](), reflect.TypeFor[json.Marshaler]()).plan(t)
}

type planner struct {
	output      bool
	jsonMethods []reflect.Type
	// records are shared, which is what lets a struct hold itself.
	records map[reflect.Type]*record
}

func newPlanner(output bool, jsonMethods ...reflect.Type) *planner {
	return &planner{output: output, jsonMethods: jsonMethods, records: map[reflect.Type]*record{}}
}

var (
	timeType   = reflect.TypeFor[time.Time]()
	anyType    = reflect.TypeFor[value.Any]()
	knownTypes = map[reflect.Type]Shape{
		reflect.TypeFor[any]():            {form: formData},
		anyType:                           {form: formData},
		reflect.TypeFor[value.Object]():   {form: formData, jsonType: "object"},
		reflect.TypeFor[value.Number]():   {form: formData, jsonType: "number"},
		reflect.TypeFor[jsontext.Value](): {form: formRaw},
		reflect.TypeFor[[]byte]():         {form: formCustom, jsonType: "string"},
		timeType:                          {form: formCustom, jsonType: "string"},
	}
)

// plan returns a new Shape each time, so that a field's tags can be set on it.
func (p *planner) plan(t reflect.Type) *Shape {
	s, known := knownTypes[t]
	switch {
	case known:
	case t.Kind() == reflect.Pointer:
		s = wrapping(formPointer, p.plan(t.Elem()))
	case t.PkgPath() == anyType.PkgPath() && strings.HasPrefix(t.Name(), "Opt["):
		s = wrapping(formOpt, p.plan(t.Field(optValue).Type))
	case slices.ContainsFunc(p.jsonMethods, reflect.PointerTo(t).Implements):
		s = Shape{form: formCustom}
		if described, ok := reflect.TypeAssert[Described](reflect.New(t)); ok {
			s = wrapping(formCustom, p.plan(described.DescribedBy()))
		}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		s = Shape{form: formCustom, jsonType: "string"}
	default:
		s = p.planKind(t)
	}
	s.goType = t
	return &s
}

// The positions of value.Opt's fields.
const optSet, optNull, optValue = 0, 1, 2

func wrapping(f form, inner *Shape) Shape {
	return Shape{form: f, jsonType: inner.jsonType, inner: inner}
}

func (p *planner) planKind(t reflect.Type) Shape {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return Shape{form: formString, jsonType: "string"}
	case t.Kind() == reflect.Bool:
		return Shape{form: formBoolean, jsonType: "boolean"}
	case zero.CanInt(), zero.CanUint():
		return Shape{form: formInteger, jsonType: "integer"}
	case zero.CanFloat():
		return Shape{form: formNumber, jsonType: "number"}
	case t.Kind() == reflect.Slice:
		return Shape{form: formList, jsonType: "array", inner: p.plan(t.Elem())}
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		return Shape{form: formMap, jsonType: "object", inner: p.plan(t.Elem())}
	case t.Kind() == reflect.Struct:
		return Shape{form: formStruct, jsonType: "object", record: p.record(t)}
	case t.Kind() == reflect.Interface && (p.output || t.NumMethod() == 0):
		return Shape{form: formData}
	}
	panic(fmt.Sprintf("shape: %s has no JSON form", t))
}

// IsStruct reports whether the shape is of a plain struct, as Decode and FromText need.
func (s *Shape) IsStruct() bool { return s.form == formStruct }

// Has reports whether a struct has a field of that name.
func (s *Shape) Has(name string) bool {
	_, has := s.record.byName[name]
	return has
}

// target looks through pointers and Opts.
func (s *Shape) target() *Shape {
	for s.form == formPointer || s.form == formOpt {
		s = s.inner
	}
	return s
}
