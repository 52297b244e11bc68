package shape

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema"
)

// Decode fills the struct that into points to, which must be of the shape's
// type, from the members of all the JSON objects. Two objects may give the same
// field only if they agree; an empty or null one gives none. The error is a
// *fault.Error, with [Issues] as its details unless the JSON is malformed or too
// large. A jsontext.Value in the struct shares the memory of its object.
func (s *Shape) Decode(into any, objects ...[]byte) error {
	d := &decoder{path: make([]string, 0, 4)}
	target := reflect.ValueOf(into).Elem()
	var given fieldSet
	isObject := true
	for _, object := range objects {
		if len(object) == 0 {
			continue
		}
		if err := CheckSize(object); err != nil {
			return err
		}
		err := d.read(object, func(in *jsontext.Decoder) error {
			if in.PeekKind() == 'n' {
				return in.SkipValue()
			}
			isObject = false
			return d.expect(in, "object", func(in *jsontext.Decoder) error {
				isObject = true
				return d.members(in, s.record, target, &given)
			})
		})
		if err != nil {
			return fault.New(fault.InvalidJSON, "The arguments are not valid JSON (%v).", cause(err))
		}
	}
	if isObject {
		d.requireFields(s.record, given)
	}
	return d.fault()
}

// decoder collects all that is wrong with the arguments. Its methods consume
// one value each, and return an error only for malformed JSON.
type decoder struct {
	// text is the JSON that is being read.
	text   []byte
	path   []string
	issues []schema.Issue
}

type readFunc func(*jsontext.Decoder) error

func (f readFunc) UnmarshalJSONFrom(in *jsontext.Decoder) error { return f(in) }

// read goes through json.Unmarshal for its pooled decoders and its check for trailing text.
func (d *decoder) read(data []byte, f readFunc) error {
	outer := d.text
	d.text = data
	defer func() { d.text = outer }()
	return json.Unmarshal(data, &f)
}

func (d *decoder) push(segment string) { d.path = append(d.path, segment) }
func (d *decoder) pop()                { d.path = d.path[:len(d.path)-1] }

func (d *decoder) value(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	switch s.form {
	case formPointer:
		if in.PeekKind() == 'n' {
			return in.SkipValue()
		}
		into.Set(reflect.New(s.inner.goType))
		return d.value(in, s.inner, into.Elem())
	case formOpt:
		into.Field(optSet).SetBool(true)
		if in.PeekKind() == 'n' {
			into.Field(optNull).SetBool(true)
			return in.SkipValue()
		}
		return d.value(in, s.inner, into.Field(optValue))
	default:
		return d.expect(in, s.jsonType, func(in *jsontext.Decoder) error { return d.fill(in, s, into) })
	}
}

// fill reads a value that is known to be of the right JSON type.
func (d *decoder) fill(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	switch s.form {
	case formStruct:
		var given fieldSet
		err := d.members(in, s.record, into, &given)
		d.requireFields(s.record, given)
		return err
	case formList:
		return d.list(in, s, into)
	case formMap:
		return d.dictionary(in, s, into)
	case formData:
		return fillData(in, into)
	case formRaw:
		return d.raw(in, into)
	case formCustom:
		return d.opaque(in, s, into)
	default:
		return d.scalar(in, s, into)
	}
}

func (d *decoder) list(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	into.Set(reflect.MakeSlice(s.goType, 0, 0)) // an empty list is not an absent one
	for i := 0; in.PeekKind() != ']'; i++ {
		into.Grow(1)
		into.SetLen(i + 1)
		d.push(strconv.Itoa(i))
		if err := d.value(in, s.inner, into.Index(i)); err != nil {
			return err
		}
		d.pop()
	}
	d.checkBounds(&s.rules, float64(into.Len()), "have a length of")
	_, err := in.ReadToken()
	return err
}

// Issues is the details of the validation fault that Decode returns.
type Issues struct {
	Issues []schema.Issue `json:"issues"`
}

// maxIssues keeps the reply to a long list of bad items short.
const maxIssues = 20

// report records an issue at the current path. The format continues a
// sentence whose subject is the argument.
func (d *decoder) report(code schema.IssueCode, format string, args ...any) {
	if len(d.issues) == maxIssues {
		return
	}
	path, subject := strings.Join(d.path, "."), "The arguments"
	if len(d.path) > 0 {
		subject = fmt.Sprintf("Argument %.200q", path)
	}
	d.issues = append(d.issues, schema.Issue{Path: path, Code: code, Message: subject + " " + fmt.Sprintf(format, args...) + "."})
}

func (d *decoder) reportUnknown(r *record) {
	if len(r.fields) == 0 {
		d.report(schema.IssueUnknownField, "is unknown; none is taken here")
		return
	}
	d.report(schema.IssueUnknownField, "is unknown; the valid ones are %s", strings.Join(r.names(), ", "))
}

func (d *decoder) fault() error {
	if len(d.issues) == 0 {
		return nil
	}
	messages := make([]string, len(d.issues))
	for i, issue := range d.issues {
		messages[i] = issue.Message
	}
	return fault.New(fault.Validation, "%s", strings.Join(messages, " ")).With(Issues{d.issues})
}
