package tree

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/schema/value"
)

func row(id, text string) any {
	return value.Object{{Key: "id", Value: id}, {Key: "text", Value: text}}
}

func sources(steps []Step) (from []int) {
	for _, step := range steps {
		from = append(from, step.From)
	}
	return from
}

func TestAlignFindsWhereEachItemComesFrom(t *testing.T) {
	for _, c := range []struct {
		name      string
		old, want []any
		from      []int
	}{
		{"moved", []any{"a", "b", "c"}, []any{"c", "a", "b"}, []int{2, 0, 1}},
		{"added", []any{"a", "b"}, []any{"a", "x", "b"}, []int{0, New, 1}},
		{"removed", []any{"a", "b", "c"}, []any{"a", "c"}, []int{0, 2}},
		{"replaced", []any{"a", "b", "c"}, []any{"a", "x", "c"}, []int{0, 1, 2}},
		{"moved and edited, by id", []any{row("1", "a"), row("2", "b")}, []any{row("2", "x"), row("1", "a")}, []int{1, 0}},
	} {
		if got := sources(Align(c.old, c.want)); !slices.Equal(got, c.from) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.from)
		}
	}
}

func TestPlanKeepsTheOrderOfMembers(t *testing.T) {
	entries := []Entry{{Key: "a", Node: Node{Value: "1"}}, {Key: "b", Node: Node{Value: "2"}}, {Key: "c", Node: Node{Value: "3"}}}
	node := &Node{Value: new(File).Object(entries), Entries: entries}
	steps := Plan(node, value.Object{{Key: "new", Value: "4"}, {Key: "c", Value: "3"}, {Key: "a", Value: "5"}})
	if got := sources(steps); !slices.Equal(got, []int{0, 2, New}) || !slices.Equal(Kept(steps, 3), []bool{true, false, true}) {
		t.Errorf("got %+v", steps)
	}
}

func TestTheLastOfARepeatedKeyCounts(t *testing.T) {
	var file File
	entries := []Entry{{Key: "a", Node: Node{Value: "first"}}, {Key: "a", Lead: 9, Node: Node{Value: "last"}}}
	object := file.Object(entries)
	if len(object) != 1 || object.String("a") != "last" || !entries[0].Shadowed || !slices.Equal(file.Repeats, []Repeat{{"a", 9}}) {
		t.Errorf("got %v, with repeats %v", object, file.Repeats)
	}
}

func TestQuoteEscapesWhatNoSyntaxPrints(t *testing.T) {
	if got := Quote("é \"a\"\\\n\x00"); got != `"é \"a\"\\\n\u0000"` {
		t.Errorf("got %s", got)
	}
}
