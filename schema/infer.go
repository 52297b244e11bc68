package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// InferFields returns fields that every one of the objects fits, in the order
// that most of them use. Nothing is required and no rule is guessed: numbers
// may have fractions, lists take any text, and a key of mixed kinds is json.
func InferFields(objects []value.Object) []Field {
	keys := map[string]*keyUse{}
	var uses []*keyUse
	for _, object := range objects {
		for i, m := range object {
			use := keys[m.Key]
			if use == nil {
				use = &keyUse{key: m.Key, follows: map[string]int{}}
				keys[m.Key], uses = use, append(uses, use)
			}
			use.add(m.Value, object[max(0, i-orderWindow):i])
		}
	}
	var fields []Field
	for _, use := range usualOrder(uses) {
		if use.key != "" {
			fields = append(fields, Field{Slug: use.key, Type: cmp.Or(use.fieldType, TypeJSON)})
		}
	}
	return fields
}

// orderWindow is how many earlier keys of an object count towards a key's
// position. It keeps a file with thousands of keys from taking quadratic time.
const orderWindow = 32

type keyUse struct {
	key       string
	count     int
	fieldType FieldType // empty while every value has been null
	follows   map[string]int
}

func (u *keyUse) add(v any, earlier value.Object) {
	u.count++
	for _, m := range earlier {
		u.follows[m.Key]++
	}
	if v != nil {
		u.fieldType = widen(u.fieldType, typeOf(v))
	}
}

// usualOrder places keys from the commonest down, each where the most files agree with it.
func usualOrder(uses []*keyUse) []*keyUse {
	slices.SortStableFunc(uses, func(a, b *keyUse) int { return b.count - a.count })
	var ordered []*keyUse
	for _, use := range uses {
		best, bestVotes, votes := 0, 0, 0
		for i, placed := range ordered {
			votes += use.follows[placed.key] - placed.follows[use.key]
			if votes >= bestVotes {
				best, bestVotes = i+1, votes
			}
		}
		ordered = slices.Insert(ordered, best, use)
	}
	return ordered
}

func typeOf(v any) FieldType {
	switch v := v.(type) {
	case bool:
		return TypeBoolean
	case value.Number:
		return TypeNumber
	case string:
		if _, ok := ParseTime(v); ok {
			return TypeDatetime
		}
		if strings.Contains(v, "\n") {
			return TypeText
		}
		return TypeString
	case []any:
		if !slices.ContainsFunc(v, func(item any) bool { return value.Kind(item) != "string" }) {
			return TypeMultiSelect
		}
	}
	return TypeJSON
}

// widen returns the narrowest type that takes the values of both a and b.
func widen(a, b FieldType) FieldType {
	if a == "" || a == b {
		return b
	}
	texts := []FieldType{TypeDatetime, TypeString, TypeText}
	if i, j := slices.Index(texts, a), slices.Index(texts, b); i >= 0 && j >= 0 {
		return texts[max(i, j)]
	}
	return TypeJSON
}
