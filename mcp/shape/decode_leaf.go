package shape

import (
	"errors"
	"math"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/schema/value"
)

// expect calls next if the coming value is of jsonType, and reports it
// otherwise. Some clients send an object or array as a string of JSON; where
// one of those is expected, next reads from that string.
func (d *decoder) expect(in *jsontext.Decoder, jsonType string, next func(*jsontext.Decoder) error) error {
	got := typeOf(in.PeekKind())
	if jsonType == "" || got == jsonType || got == "number" && jsonType == "integer" {
		return next(in)
	}
	raw, err := in.ReadValue()
	if err != nil {
		return err
	}
	if got == "string" && (jsonType == "object" || jsonType == "array") {
		text, err := jsontext.AppendUnquote(nil, raw)
		if inner := jsontext.Value(text); err == nil && typeOf(inner.Kind()) == jsonType && inner.IsValid() {
			return d.read(inner, next)
		}
	}
	d.report(schema.IssueInvalidType, "must be of type %s, not %s", jsonType, got)
	return nil
}

func typeOf(kind jsontext.Kind) string {
	switch kind {
	case '"':
		return "string"
	case '0':
		return "number"
	case 't', 'f':
		return "boolean"
	case '{':
		return "object"
	case '[':
		return "array"
	default:
		return "null"
	}
}

func (d *decoder) scalar(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	token, err := in.ReadToken()
	if err != nil {
		return err
	}
	switch s.form {
	case formBoolean:
		into.SetBool(token.Bool())
	case formString:
		into.SetString(token.String())
		d.checkString(&s.rules, into.String())
	default:
		d.number(token.String(), s, into)
	}
	return nil
}

func (d *decoder) number(digits string, s *Shape, into reflect.Value) {
	n, _ := strconv.ParseFloat(digits, 64) // out of range gives ±Inf, which setNumber refuses
	if s.form == formInteger && n != math.Trunc(n) {
		d.report(schema.IssueInvalidType, "must be a whole number")
		return
	}
	before := len(d.issues)
	d.checkBounds(&s.rules, n, "be")
	if s.form == formInteger && math.Abs(n) < 1<<53 {
		digits = strconv.FormatInt(int64(n), 10) // 1.0 and 1e2 are integers too
	}
	if !setNumber(into, digits) && len(d.issues) == before {
		d.report(schema.IssueInvalidValue, "is out of range")
	}
}

// setNumber reports whether the number fits.
func setNumber(into reflect.Value, digits string) bool {
	switch bits := into.Type().Bits(); {
	case into.CanInt():
		n, err := strconv.ParseInt(digits, 10, bits)
		into.SetInt(n)
		return err == nil
	case into.CanUint():
		n, err := strconv.ParseUint(digits, 10, bits)
		into.SetUint(n)
		return err == nil
	default:
		n, err := strconv.ParseFloat(digits, bits)
		into.SetFloat(n)
		return err == nil
	}
}

func fillData(in *jsontext.Decoder, into reflect.Value) error {
	data, err := value.Decode(in)
	if err != nil || data == nil {
		return err
	}
	if into.Type() == anyType {
		into = into.Field(0)
	}
	into.Set(reflect.ValueOf(data))
	return nil
}

// raw makes no copy, since a call in a batch may hold a whole upload.
func (d *decoder) raw(in *jsontext.Decoder, into reflect.Value) error {
	raw, err := in.ReadValue()
	if err == nil {
		end := int(in.InputOffset())
		into.SetBytes(d.text[end-len(raw) : end : end])
	}
	return err
}

// opaque leaves a value to the JSON library or to the type's own methods.
func (d *decoder) opaque(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	raw, err := in.ReadValue()
	if err != nil {
		return err
	}
	err = json.Unmarshal(raw, into.Addr().Interface(), json.RejectUnknownMembers(true))
	switch {
	case err == nil:
	case s.goType == timeType:
		d.report(schema.IssueInvalidFormat, "must be an RFC 3339 time, such as 2027-01-31T09:00:00Z")
	default:
		d.report(schema.IssueInvalidValue, "is not valid: %v", cause(err))
	}
	return nil
}

// cause strips the JSON library's wrapping, which names Go types.
func cause(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.Err != nil {
		return semantic.Err
	}
	return err
}
