package codec_test

import (
	"errors"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// reshape changes every scalar in v and adds to every list and object.
func reshape(v any) any {
	switch v := v.(type) {
	case value.Object:
		var next value.Object
		for _, m := range v {
			next = append(next, value.Member{Key: m.Key, Value: reshape(m.Value)})
		}
		return next.With("added", "x\ny\n")
	case []any:
		var next []any
		for _, item := range v {
			next = append(next, reshape(item))
		}
		return append(next, "added")
	default:
		return "changed"
	}
}

func FuzzAnyFileIsEditedRightOrRefused(f *testing.F) {
	for _, head := range smallPages {
		f.Add(head + "Body\n")
	}
	f.Add("---\n? a\n: &x !t [b: 1, {c, d: }]\ne: |+2\n   f\n\ng: *x\nh:\n- - 'i\n    j'\n-\n  <<: {k: >}\n---\n")
	f.Add("---\na: &x\n  b: >-\n    c\n\n    d\n  # e\nf:\n  <<: *x\n  g: [h: 1, \"i\\\"\", ]\n---\n")
	f.Add("+++\na.b = [ # c\n {d.e = 1}, ]\n[[f.g]]\nh = '''\n# i'''\n[j]\n[f.g.k]\n+++\n")
	f.Add("---\n? a\n:: 1\nb: ! []\nc: &x 1\nd: *x\n---\n")
	f.Fuzz(func(t *testing.T, source string) {
		d, err := codec.Parse("a.md", source)
		if err != nil {
			if cause, ok := errors.AsType[*codec.SyntaxError](err); !ok || cause.Line < 1 {
				t.Fatalf("got %#v", err)
			}
			return
		}
		want := reshape(d.Fields).(value.Object)
		next, err := d.Apply(codec.Edit{Set: want})
		if _, refused := errors.AsType[*codec.EditError](err); refused {
			return
		}
		if next = parse(t, "a.md", next.Source()); !value.Equal(next.Fields, want) || next.Body() != d.Body() {
			t.Fatalf("got %q", next.Source())
		}
	})
}
