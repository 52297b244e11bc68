package shape

import (
	"reflect"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/schema"
)

// eachMember reads an object, and calls member to read each value.
func (d *decoder) eachMember(in *jsontext.Decoder, member func(name string) error) error {
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	for in.PeekKind() != '}' {
		token, err := in.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		d.push(name)
		if err := member(name); err != nil {
			return err
		}
		d.pop()
	}
	_, err := in.ReadToken()
	return err
}

func (d *decoder) dictionary(in *jsontext.Decoder, s *Shape, into reflect.Value) error {
	into.Set(reflect.MakeMap(s.goType))
	return d.eachMember(in, func(name string) error {
		item := reflect.New(s.inner.goType).Elem()
		err := d.value(in, s.inner, item)
		into.SetMapIndex(reflect.ValueOf(name).Convert(s.goType.Key()), item)
		return err
	})
}

func (d *decoder) members(in *jsontext.Decoder, r *record, into reflect.Value, given *fieldSet) error {
	return d.eachMember(in, func(name string) error {
		i, known := r.byName[name]
		if !known {
			d.reportUnknown(r)
			return in.SkipValue()
		}
		f := &r.fields[i]
		switch {
		case in.PeekKind() == 'n' && !f.required && f.shape.form != formOpt:
			return in.SkipValue()
		case *given&(1<<i) != 0:
			return d.repeated(in, f.shape, into.FieldByIndex(f.index))
		default:
			*given |= 1 << i
			return d.value(in, f.shape, into.FieldByIndex(f.index))
		}
	})
}

// repeated reads a field that an earlier object gave. Dropping either value in
// silence would answer a question that was not asked.
func (d *decoder) repeated(in *jsontext.Decoder, s *Shape, first reflect.Value) error {
	second := reflect.New(s.goType).Elem()
	err := d.value(in, s, second)
	if !reflect.DeepEqual(first.Interface(), second.Interface()) {
		d.report(schema.IssueInvalidValue, "is given twice, with different values; give it in one place")
	}
	return err
}

func (d *decoder) requireFields(r *record, given fieldSet) {
	for i := range r.fields {
		if f := &r.fields[i]; f.required && given&(1<<i) == 0 {
			d.push(f.name)
			d.report(schema.IssueRequired, "is required")
			d.pop()
		}
	}
}
