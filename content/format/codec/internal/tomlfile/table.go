package tomlfile

import (
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

type span struct{ start, end int }

// statement is the whole lines of a header, or of a key and its value.
type statement struct {
	span
	isHeader bool
}

// origin is what brought a table about.
type origin uint8

const (
	implied origin = iota // a in [a.b]
	headed                // [a], [[a]], or the top of the text
	dotted                // a in a.b = 1
)

// table is a table that is not inline. Its statements may be scattered.
type table struct {
	origin     origin
	members    []*member
	byKey      map[string]*member
	statements []statement // with those of the tables within it
	start, end int         // of the statements; start is set for tables that a header made
	lastLine   span        // a new key goes after this
	value      value.Object
}

// member holds a value after "=", or one table, or an array of tables.
type member struct {
	tree.Entry
	lines   []span // of the value; several if the key is repeated
	tables  []*table
	isArray bool
}

// member returns the member with the given key, adding it if it is new.
func (t *table) member(key string, lead int) (m *member, isNew bool) {
	m = t.byKey[key]
	if m != nil {
		return m, false
	}
	if t.byKey == nil {
		t.byKey = map[string]*member{}
	}
	m = &member{Entry: tree.Entry{Key: key, Lead: lead}}
	t.byKey[key], t.members = m, append(t.members, m)
	return m, true
}

// finish works out the values of t and of the tables within it.
func (t *table) finish() tree.Node {
	entries := make([]tree.Entry, len(t.members))
	t.value = make(value.Object, len(t.members))
	for i, m := range t.members {
		if m.isArray {
			items := make([]tree.Entry, len(m.tables))
			for j, item := range m.tables {
				items[j] = tree.Entry{Lead: item.start, Node: item.finish()}
			}
			m.Node = tree.Node{Value: tree.List(items), Style: tree.Block, Entries: items}
		} else if m.tables != nil {
			m.Node = m.tables[0].finish()
		}
		entries[i], t.value[i] = m.Entry, value.Member{Key: m.Key, Value: m.Value}
	}
	return tree.Node{Value: t.value, Style: tree.Block, Entries: entries}
}
