package richtext

import (
	"math"
	"slices"
	"strconv"

	"github.com/galley-cms/galley/schema/value"
)

// canonical returns the form in which blocks are compared and which the reader
// builds: defaults filled in, mark definitions keyed by position, other keys empty.
func canonical(object value.Object) value.Object {
	keyed := make(value.Object, 0, len(object)+2)
	if typ, ok := object.Get("_type"); ok {
		keyed = append(keyed, member("_type", typ))
	}
	keyed = append(keyed, member("_key", ""))
	for _, m := range object {
		if m.Key != "_type" && m.Key != "_key" {
			keyed = append(keyed, m)
		}
	}
	keyed = mapList(withDefaults(keyed), partsKey(keyed), canonical)
	if !holdsSpans(keyed) {
		return keyed
	}
	renamed, position := map[string]string{}, 0
	keyed = mapList(keyed, "markDefs", func(def value.Object) value.Object {
		key := markDefKey(position)
		position++
		if old := def.String("_key"); renamed[old] == "" {
			renamed[old] = key
		}
		return def.With("_key", key)
	})
	return renameMarks(keyed, renamed)
}

func markDefKey(position int) string { return "-m" + strconv.Itoa(position) }

func withDefaults(object value.Object) value.Object {
	fill := func(key string, v any) {
		if !object.Has(key) {
			object = append(object, member(key, v))
		}
	}
	switch typeOf(object) {
	case typeBlock:
		fill("style", styleNormal)
		fill("markDefs", emptyList)
		if opensItem(object) {
			fill("level", value.Int(1))
		}
	case typeCell:
		fill("markDefs", emptyList)
		fill("isHeader", false)
	case typeSpan:
		fill("marks", emptyList)
	}
	return object
}

func renameMarks(holder value.Object, renamed map[string]string) value.Object {
	if len(renamed) == 0 {
		return holder
	}
	return mapList(holder, partsKey(holder), func(child value.Object) value.Object {
		marks := slices.Clone(child.List("marks"))
		if len(marks) == 0 {
			return child
		}
		for i, v := range marks {
			if mark, ok := v.(string); ok && renamed[mark] != "" {
				marks[i] = renamed[mark]
			}
		}
		return child.With("marks", marks)
	})
}

// withoutKeys drops the empty keys of the canonical form, which would only clutter a comment.
func withoutKeys(object value.Object) value.Object {
	return mapList(object.Without("_key"), partsKey(object), withoutKeys)
}

// assignKeys fills in the keys of canonical blocks, in place.
func assignKeys(blocks []value.Object) []any {
	keyed := make([]any, len(blocks))
	seen := make(map[uint64]int, len(blocks))
	for i, block := range blocks {
		sum := fingerprint(block) >> 16
		key := "k" + strconv.FormatUint(sum, 36)
		if repeats := seen[sum]; repeats > 0 {
			key += "_" + strconv.Itoa(repeats)
		}
		seen[sum]++
		stamp(block, key)
		keyed[i] = block
	}
	return keyed
}

func stamp(object value.Object, key string) {
	setKey(object, key)
	if defs := objectsAt(object, "markDefs"); len(defs) > 0 && holdsSpans(object) {
		renamed := make(map[string]string, len(defs))
		for _, def := range defs {
			old := def.String("_key")
			renamed[old] = key + old
			setKey(def, key+old)
		}
		copy(object, renameMarks(object, renamed))
	}
	if parts := partsKey(object); parts != "" {
		for i, item := range object.List(parts) {
			if part, ok := item.(value.Object); ok {
				stamp(part, key+"-"+strconv.Itoa(i))
			}
		}
	}
}

func setKey(object value.Object, key string) {
	for i := range object {
		if object[i].Key == "_key" {
			object[i].Value = key
			return
		}
	}
}

// The parameters of 64-bit FNV-1a.
const (
	hashBasis = 14695981039346656037
	hashPrime = 1099511628211
)

// fingerprint hashes an object so that those which are [value.Equal] agree.
func fingerprint(object value.Object) uint64 { return hashValue(hashBasis, object) }

func hashValue(sum uint64, v any) uint64 {
	switch v := v.(type) {
	case string:
		sum = hashText(sum, v)
	case value.Number:
		sum ^= math.Float64bits(v.Float())
	case bool:
		sum = hashText(sum, strconv.FormatBool(v))
	case []any:
		for _, item := range v {
			sum = hashValue(sum, item)
		}
	case value.Object:
		for _, m := range v {
			sum += hashValue(hashText(hashBasis, m.Key), m.Value)
		}
	}
	return (sum ^ sum>>32) * hashPrime
}

func hashText(sum uint64, text string) uint64 {
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * hashPrime
	}
	return sum
}
