// Package value holds users' own data as Galley passes it around: the JSON
// data model, with key order and the spelling of numbers kept.
//
// A value is nil, a bool, a string, a [Number], a []any or an [Object].
// Values are shared between snapshots, so none is ever changed in place.
package value

import "slices"

// Member is one key of an Object with its value.
type Member struct {
	Key   string
	Value any
}

// Object is a mapping in the order it was written. Keys are unique.
type Object []Member

func (o Object) index(key string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Key == key })
}

// Get returns the value of key, and whether the key is there.
func (o Object) Get(key string) (any, bool) {
	if i := o.index(key); i >= 0 {
		return o[i].Value, true
	}
	return nil, false
}

// At returns the value of key, or nil.
func (o Object) At(key string) any {
	v, _ := o.Get(key)
	return v
}

// Has reports whether key is there, even if its value is nil.
func (o Object) Has(key string) bool { return o.index(key) >= 0 }

// String returns the value of key if it is a string, and "" otherwise.
func (o Object) String(key string) string {
	s, _ := o.At(key).(string)
	return s
}

// Object returns the value of key if it is an Object, and nil otherwise.
func (o Object) Object(key string) Object {
	inner, _ := o.At(key).(Object)
	return inner
}

// List returns the value of key if it is a list, and nil otherwise.
func (o Object) List(key string) []any {
	list, _ := o.At(key).([]any)
	return list
}

// With returns a copy of o in which key has the value v. A new key goes last.
func (o Object) With(key string, v any) Object {
	next := append(make(Object, 0, len(o)+1), o...)
	if i := o.index(key); i >= 0 {
		next[i].Value = v
		return next
	}
	return append(next, Member{key, v})
}

// Without returns o less key.
func (o Object) Without(key string) Object {
	i := o.index(key)
	if i < 0 {
		return o
	}
	return append(slices.Clone(o[:i]), o[i+1:]...)
}

// AsList returns a list as it is, nothing for nil, and any other value as a list of one.
func AsList(v any) []any {
	if list, isList := v.([]any); isList || v == nil {
		return list
	}
	return []any{v}
}

// MapTexts returns a value with change applied to each text in it.
func MapTexts(v any, change func(string) string) any {
	switch v := v.(type) {
	case string:
		return change(v)
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = MapTexts(v[i], change)
		}
		return list
	case Object:
		object := make(Object, len(v))
		for i, m := range v {
			object[i] = Member{m.Key, MapTexts(m.Value, change)}
		}
		return object
	}
	return v
}

// Changes returns the members of now that was lacks or has another value for, and the keys that only was has.
func Changes(was, now Object) (set Object, removed []string) {
	inWas, inNow := NewIndex(was), NewIndex(now)
	for _, m := range now {
		if old, there := inWas.Get(m.Key); !there || !Equal(old, m.Value) {
			set = append(set, m)
		}
	}
	for _, m := range was {
		if !inNow.Has(m.Key) {
			removed = append(removed, m.Key)
		}
	}
	return set, removed
}

// Equal reports whether two values mean the same. Key order and the spelling
// of numbers (1.0 and 1) do not count.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		b, ok := b.(Object)
		return ok && equalObjects(a, b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case Number:
		b, ok := b.(Number)
		return ok && (a == b || a.Compare(b) == 0)
	default:
		return a == b
	}
}

func equalObjects(a, b Object) bool {
	if len(a) != len(b) {
		return false
	}
	var byKey map[string]int // built once the orders differ
	for i, m := range a {
		at := i
		if b[i].Key != m.Key {
			if byKey == nil {
				byKey = make(map[string]int, len(b))
				for j, other := range b {
					byKey[other.Key] = j
				}
			}
			var found bool
			at, found = byKey[m.Key]
			if !found {
				return false
			}
		}
		if !Equal(m.Value, b[at].Value) {
			return false
		}
	}
	return true
}

// Size is roughly the bytes of a value as JSON.
func Size(v any) int {
	size := len(`"",`)
	switch v := v.(type) {
	case string:
		size += len(v)
	case []any:
		for _, item := range v {
			size += Size(item)
		}
	case Object:
		for _, m := range v {
			size += len(m.Key) + Size(m.Value)
		}
	}
	return size
}
