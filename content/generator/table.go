package generator

import (
	"strings"

	"github.com/galley-cms/galley/content/generator/script"
	"github.com/galley-cms/galley/schema/value"
)

// Table is part of a generator's settings. Keys are looked up without regard
// to case, as Hugo does, and a value of the wrong kind counts as unset.
type Table value.Object

// Get returns a key's value, or nil.
func (t Table) Get(key string) any {
	for _, m := range t {
		if len(m.Key) == len(key) && strings.EqualFold(m.Key, key) {
			return m.Value
		}
	}
	return nil
}

// Spelling returns a key as the table has it.
func (t Table) Spelling(key string) string {
	for _, m := range t {
		if strings.EqualFold(m.Key, key) {
			return m.Key
		}
	}
	return key
}

// Text returns a key's string, or the digits of its number.
func (t Table) Text(key string) string { return TextOf(t.Get(key)) }

// Computed returns the first of the keys whose value only running a script would give, or "".
func (t Table) Computed(keys ...string) string {
	for _, key := range keys {
		v := t.Get(key)
		if v == nil {
			v = t.Get(script.Spread)
		}
		if script.IsComputed(v) {
			return key
		}
	}
	return ""
}

// Over returns the table with what it lacks, at any depth, taken from under.
func (t Table) Over(under Table) Table {
	merged := make(Table, 0, len(t)+len(under))
	for _, m := range t {
		if inner := TableOf(m.Value); inner != nil {
			m.Value = value.Object(inner.Over(under.Table(m.Key)))
		}
		merged = append(merged, m)
	}
	for _, m := range under {
		if t.Get(m.Key) == nil {
			merged = append(merged, m)
		}
	}
	return merged
}

// Table returns the table under a path of keys.
func (t Table) Table(keys ...string) Table {
	for _, key := range keys {
		t = TableOf(t.Get(key))
	}
	return t
}

// Tables returns a lone table, or those of a list.
func (t Table) Tables(key string) []Table {
	var tables []Table
	for _, item := range value.AsList(t.Get(key)) {
		if object, isTable := item.(value.Object); isTable {
			tables = append(tables, Table(object))
		}
	}
	return tables
}

// Names returns a lone string, the strings of a list, or the keys of a table.
func (t Table) Names(key string) []string {
	var names []string
	for _, m := range t.Table(key) {
		names = append(names, m.Key)
	}
	for _, item := range value.AsList(t.Get(key)) {
		if name, isText := item.(string); isText {
			names = append(names, name)
		}
	}
	return names
}

// TextOf returns a string, or the digits of a number; "" for any other value.
func TextOf(v any) string {
	if number, isNumber := v.(value.Number); isNumber {
		return string(number)
	}
	text, _ := v.(string)
	return text
}

// TableOf returns an object as a table, and nil for any other value.
func TableOf(v any) Table {
	object, _ := v.(value.Object)
	return Table(object)
}

// TextsOf is TextOf for each item of a list, or for a lone value.
func TextsOf(v any) (texts []string) {
	for _, item := range value.AsList(v) {
		texts = append(texts, TextOf(item))
	}
	return texts
}
