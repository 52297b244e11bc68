package codec_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// forest makes and changes random trees of nodes with ids.
type forest struct {
	*rand.Rand
	serial int
}

var treeTexts = []string{"plain", "two\nlines", "- uid: n1\n# no comment\n", "kept\n\n", " a: #b", "", "R & D", "null"}

func (f *forest) node(depth int) value.Object {
	f.serial++
	values := value.Object{{Key: "text", Value: treeTexts[f.IntN(len(treeTexts))]}}
	if depth > 0 {
		items := []any{}
		for range 2 + f.IntN(4) {
			items = append(items, f.node(depth-1))
		}
		values = values.With("items", items)
	}
	return value.Object{{Key: "uid", Value: fmt.Sprint("n", f.serial)}, {Key: "values", Value: values}}
}

func (f *forest) change(node value.Object) value.Object {
	held := node.At("values")
	values := held.(value.Object)
	held, _ = values.Get("items")
	items, _ := held.([]any)
	items, i := slices.Clone(items), f.IntN(max(len(items), 1))
	switch choice := f.IntN(12); {
	case choice == 0 || choice > 3 && len(items) == 0:
		return node.With("values", values.With([]string{"text", "more"}[f.IntN(2)], treeTexts[f.IntN(len(treeTexts))]))
	case choice == 1 || len(items) == 0:
		items = slices.Insert(items, i, any(f.node(0)))
	case choice == 2:
		items = append(items[1:], items[0])
	case choice == 3 && len(items) > 2:
		items = slices.Delete(items, i, i+1)
	default:
		items[i] = f.change(items[i].(value.Object))
	}
	return node.With("values", values.With("items", items))
}

func TestApplyToTreeReadsBackAndKeepsTheRest(t *testing.T) {
	for name, restyle := range map[string]func(string) string{
		"as written": func(text string) string { return text },
		"comments": func(text string) string {
			return "# Top\n" + strings.NewReplacer("text: plain\n", "text: plain # note\n", "\n      - uid", "\n\n      # note\n      - uid").Replace(text)
		},
		"a comment at the margin": func(text string) string { return strings.ReplaceAll(text, "text: plain\n", "text: plain\n# note\n") },
		"CRLF":                    func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		f := &forest{Rand: rand.New(rand.NewPCG(1, 2))}
		text, err := codec.Marshal("a.yaml", "", &value.Object{{Key: "root", Value: f.node(3)}})
		if err != nil {
			t.Fatal(err)
		}
		d, err := codec.Parse("a.yaml", restyle(text))
		for step := 0; step < 100 && err == nil; step++ {
			root := d.Fields.At("root")
			set := value.Object{{Key: "root", Value: f.change(root.(value.Object))}}
			var next, reread *codec.Document
			if next, err = d.ApplyToTree(set); err == nil {
				reread, err = codec.Parse("a.yaml", next.Source())
			}
			slow, slowErr := d.Apply(codec.Edit{Set: set})
			if err != nil || slowErr != nil {
				t.Fatalf("%s, step %d: %v, %v", name, step, err, slowErr)
			}
			if !value.Equal(reread.Fields, set) || !value.Equal(next.Fields, set) || next.Source() != slow.Source() {
				t.Fatalf("%s, step %d:\n%s", name, step, codec.Diff("Apply", "ApplyToTree", slow.Source(), next.Source()))
			}
			d = next
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestApplyToTreeMindsAnchors(t *testing.T) {
	d, err := codec.Parse("a.yaml", "a:\n  b: &shared 1\npadding: "+strings.Repeat("a", 2000)+"\nc: *shared\n")
	if err != nil {
		t.Fatal(err)
	}
	if next, err := d.ApplyToTree(value.Object{{Key: "a", Value: value.Object{{Key: "b", Value: value.Int(2)}}}}); err == nil {
		t.Errorf("c has changed with b:\n%.30s", next.Source())
	}
}
