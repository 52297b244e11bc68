package codec_test

import (
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

func TestMergeValuesSettlesEachClashAlone(t *testing.T) {
	const base, ours, theirs = "a\n\nb\n\nc\n\nd", "A1\n\nb\n\nc\n\nD1", "A2\n\nB\n\nc\n\nD2"
	for name, c := range map[string]struct {
		base, ours, theirs any
		sides              []codec.Side
		want               any
	}{
		"ours":      {base, ours, theirs, []codec.Side{codec.Ours, codec.Ours}, "A1\n\nB\n\nc\n\nD1"},
		"mixed":     {base, ours, theirs, []codec.Side{codec.Theirs, codec.Ours}, "A2\n\nB\n\nc\n\nD1"},
		"both":      {base, ours, theirs, []codec.Side{codec.Both, codec.Both}, "A1\nA2\n\nB\n\nc\n\nD1\nD2"},
		"one line":  {"a", "b", "c", []codec.Side{codec.Theirs}, "c"},
		"removed":   {"a", nil, "c", []codec.Side{codec.Ours}, nil},
		"no clash":  {[]any{"p"}, []any{"p", "o"}, []any{"t", "p"}, nil, []any{"t", "p", "o"}},
		"the order": {[]any{"p", "q", "r"}, []any{"q", "p", "r"}, []any{"p", "r", "q"}, []codec.Side{codec.Theirs}, []any{"p", "r", "q"}},
	} {
		asked := 0
		got := codec.MergeValues(c.base, c.ours, c.theirs, func(codec.Dispute) codec.Side {
			asked++
			return c.sides[asked-1]
		})
		if !value.Equal(got, c.want) || asked != len(c.sides) {
			t.Errorf("%s: got %q after %d questions, want %q", name, got, asked, c.want)
		}
	}
}
