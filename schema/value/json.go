package value

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Any is a struct field that holds one value of any kind. A plain `any` field
// would be decoded into maps and floats, losing key order and digits.
type Any struct{ Value any }

// IsZero reports whether the value is null or was never set.
func (a Any) IsZero() bool { return a.Value == nil }

// MarshalJSONTo implements [json.MarshalerTo].
func (a Any) MarshalJSONTo(enc *jsontext.Encoder) error { return Encode(enc, a.Value) }

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (a *Any) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	a.Value, err = Decode(dec)
	return err
}

// MarshalJSONTo implements [json.MarshalerTo].
func (n Number) MarshalJSONTo(enc *jsontext.Encoder) error { return enc.WriteValue(jsontext.Value(n)) }

// MarshalJSONTo implements [json.MarshalerTo]. A nil Object is {}.
func (o Object) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, m := range o {
		if err := enc.WriteToken(jsontext.String(m.Key)); err != nil {
			return err
		}
		if err := Encode(enc, m.Value); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom]. Null gives a nil Object.
func (o *Object) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	v, err := Decode(dec)
	if err != nil {
		return err
	}
	object, ok := v.(Object)
	if !ok && v != nil {
		return fmt.Errorf("want an object, got %s", Kind(v))
	}
	*o = object
	return nil
}

// Encode writes a value.
func Encode(enc *jsontext.Encoder, v any) error {
	switch v := v.(type) {
	case string:
		return enc.WriteToken(jsontext.String(v))
	case Object:
		return v.MarshalJSONTo(enc)
	case []any:
		return encodeList(enc, v)
	default:
		return json.MarshalEncode(enc, v)
	}
}

func encodeList(enc *jsontext.Encoder, list []any) error {
	if err := enc.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for _, item := range list {
		if err := Encode(enc, item); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndArray)
}

// Decode reads the next value.
func Decode(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return decodeObject(dec)
	case '[':
		return decodeList(dec)
	case '"':
		return token.String(), nil
	case '0':
		return Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

func decodeObject(dec *jsontext.Decoder) (Object, error) {
	object := Object{}
	for dec.PeekKind() != '}' {
		name, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		m := Member{Key: name.String()}
		m.Value, err = Decode(dec)
		if err != nil {
			return nil, err
		}
		object = append(object, m)
	}
	_, err := dec.ReadToken()
	return object, err
}

func decodeList(dec *jsontext.Decoder) ([]any, error) {
	list := []any{}
	for dec.PeekKind() != ']' {
		item, err := Decode(dec)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := dec.ReadToken()
	return list, err
}

// Kind names the JSON type of a value, for messages.
func Kind(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case Number:
		return "number"
	case []any:
		return "array"
	default:
		return "object"
	}
}
