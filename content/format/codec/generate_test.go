package codec_test

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/schema/value"
)

var awkward = []string{
	"a", "b c", " ", "\n", "\n", "\t", "\r", "#", ": ", "- ", "'", `"`, `\`, ",", "[", "}", "&", "*", "!", "|", "?", "%", ".", "_",
	"---", "+++", "...", "no", "null", "<<", "1", "0x", "e3", "2026-03-01", "é", "🚀", "\u00a0", "\u0085", "\u2028", "\uFEFF", "\x00",
}

func drawText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(awkward), 0, 5).Draw(t, "text"), "")
}

func drawKey(t *rapid.T) string {
	if rapid.IntRange(0, 4).Draw(t, "odd key") == 4 {
		return drawText(t)
	}
	return rapid.SampledFrom([]string{"a", "b", "c", "d", "id"}).Draw(t, "key")
}

// drawValue draws any value that all syntaxes can hold, and null if nullable.
func drawValue(t *rapid.T, depth int, nullable bool) any {
	switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
	case kind <= 1 && depth > 0:
		return drawObject(t, depth-1, nullable)
	case kind <= 3 && depth > 0:
		list := []any{}
		for range rapid.IntRange(0, 4).Draw(t, "items") {
			if kind == 2 {
				list = append(list, drawObject(t, depth-1, nullable))
			} else {
				list = append(list, drawValue(t, depth-1, nullable))
			}
		}
		return list
	case kind == 4:
		return rapid.SampledFrom([]any{true, false, value.Int(0), value.Int(-7), value.Number("1.50"), value.Number("2.5e+3")}).Draw(t, "scalar")
	case kind == 5 && nullable:
		return nil
	case kind == 6:
		return rapid.SampledFrom([]string{"p", "q", "one two", "one\ntwo\n"}).Draw(t, "word")
	default:
		return drawText(t)
	}
}

func drawObject(t *rapid.T, depth int, nullable bool) value.Object {
	o := value.Object{}
	for range rapid.IntRange(0, 4).Draw(t, "members") {
		o = o.With(drawKey(t), drawValue(t, depth, nullable))
	}
	return o
}

// mutate returns v with one part of it set, added, removed or moved.
func mutate(t *rapid.T, v any, nullable bool) any {
	action := rapid.SampledFrom([]string{"descend", "descend", "add", "remove", "move", "replace"}).Draw(t, "action")
	switch v := v.(type) {
	case value.Object:
		if action == "add" || len(v) == 0 {
			return v.With(drawKey(t), drawValue(t, 2, nullable))
		}
		if m := rapid.SampledFrom(v).Draw(t, "member"); action == "remove" {
			return v.Without(m.Key)
		} else if action != "replace" {
			return v.With(m.Key, mutate(t, m.Value, nullable))
		}
	case []any:
		list, at := slices.Clone(v), rapid.IntRange(0, len(v)).Draw(t, "index")
		switch {
		case action == "add" || at == len(v):
			return slices.Insert(list, at, drawValue(t, 2, nullable))
		case action == "remove":
			return slices.Delete(list, at, at+1)
		case action == "move":
			return slices.Insert(slices.Delete(list, at, at+1), rapid.IntRange(0, len(v)-1).Draw(t, "to"), v[at])
		case action == "descend":
			list[at] = mutate(t, v[at], nullable)
			return list
		}
	}
	return drawValue(t, 2, nullable)
}
