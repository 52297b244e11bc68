package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/lines"
	"github.com/galley-cms/galley/schema/value"
)

// Align says which old item each wanted item comes from: one with the same id
// or value if there is one, or else the likest of those it takes the place of.
func Align(old, want []any) []Step {
	key := IdentityKey(old, want)
	a, b := Identities(old, key), Identities(want, key)
	hunks := lines.Diff(a, b)

	steps := make([]Step, len(want))
	left := map[string][]int{} // old items that are not in their place, by identity
	i, j := 0, 0
	for _, h := range append(hunks, lines.Hunk{Start: len(a), End: len(a), NewStart: len(b), NewEnd: len(b)}) {
		for ; j < h.NewStart; i, j = i+1, j+1 {
			steps[j] = Step{From: i, Value: want[j]}
		}
		for ; i < h.End; i++ {
			left[a[i]] = append(left[a[i]], i)
		}
		for ; j < h.NewEnd; j++ {
			steps[j] = Step{From: New, Value: want[j]}
		}
	}
	for j := range steps {
		if same := left[b[j]]; steps[j].From == New && len(same) > 0 {
			steps[j].From, steps[j].Moved, left[b[j]] = same[0], true, same[1:]
		}
	}
	kept := Kept(steps, len(old))
	for _, h := range hunks {
		var gone []int
		var added []*Step
		for i := h.Start; i < h.End; i++ {
			if !kept[i] {
				gone = append(gone, i)
			}
		}
		for j := h.NewStart; j < h.NewEnd; j++ {
			if steps[j].From == New {
				added = append(added, &steps[j])
			}
		}
		pair(old, gone, added)
	}
	return steps
}

// pair takes added items for edits of the items that went from the same place.
func pair(old []any, gone []int, added []*Step) {
	const searchLimit = 1024 // pairs; keeps long lists linear
	best, bestGone, bestAdded := 0, 0, 0
	if len(gone)*len(added) <= searchLimit {
		for i, from := range gone {
			for j, step := range added {
				if n := likeness(old[from], step.Value); n > best {
					best, bestGone, bestAdded = n, i, j
				}
			}
		}
	}
	if best == 0 {
		for i := range min(len(gone), len(added)) {
			added[i].From = gone[i]
		}
		return
	}
	added[bestAdded].From = gone[bestGone]
	pair(old, gone[:bestGone], added[:bestAdded])
	pair(old, gone[bestGone+1:], added[bestAdded+1:])
}

// likeness counts the members that two objects share.
func likeness(a, b any) int {
	x, _ := a.(value.Object)
	y, _ := b.(value.Object)
	index, shared := value.NewIndex(y), 0
	for _, m := range x {
		if v, ok := index.Get(m.Key); ok && value.Equal(v, m.Value) {
			shared++
		}
	}
	return shared
}

// IdentityKey returns the key that tells the items of each list apart, or "".
func IdentityKey(lists ...[]any) string {
	for _, key := range []string{"_key", "id", "uid"} {
		if !slices.ContainsFunc(lists, func(list []any) bool { return !identifies(key, list) }) {
			return key
		}
	}
	return ""
}

func identifies(key string, list []any) bool {
	seen := map[any]bool{}
	for _, item := range list {
		object, _ := item.(value.Object)
		id := object.At(key)
		if id == nil || !IsScalar(id) || seen[id] {
			return false
		}
		seen[id] = true
	}
	return true
}

// Identities returns a text for each item that stands for its value of key, or
// for the whole item if key is "".
func Identities(list []any, key string) []string {
	identities := make([]string, len(list))
	for i, item := range list {
		if object, ok := item.(value.Object); ok && key != "" {
			item, _ = object.Get(key)
		}
		identities[i] = string(appendFingerprint(nil, item))
	}
	return identities
}

func appendFingerprint(out []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return append(append(strconv.AppendInt(out, int64(len(v)), 10), '"'), v...)
	case value.Object:
		out = append(out, '{')
		for _, m := range slices.SortedFunc(slices.Values(v), func(a, b value.Member) int { return strings.Compare(a.Key, b.Key) }) {
			out = appendFingerprint(appendFingerprint(out, m.Key), m.Value)
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = appendFingerprint(out, item)
		}
		return append(out, ']')
	default:
		return append(append(out, Spell(v)...), ',')
	}
}

// Spell writes null, a boolean or a number as JSON does.
func Spell(v any) string {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case value.Number:
		return string(v)
	default:
		return "null"
	}
}
