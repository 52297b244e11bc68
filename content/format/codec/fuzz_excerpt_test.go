package codec_test

import (
	"math/rand/v2"
	"testing"

	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/schema/value"
)

// ApplyToTree does not read the whole file back, so here that is done for it, after a person has typed anything anywhere.
func FuzzApplyToTree(f *testing.F) {
	f.Add(uint8(1), uint16(0), "# top\n")
	f.Add(uint8(2), uint16(900), "\n")
	f.Add(uint8(3), uint16(2000), " ")
	f.Fuzz(func(t *testing.T, seed uint8, at uint16, typed string) {
		trees := &forest{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		root := trees.node(2)
		text, err := codec.Marshal("a.yaml", "", &value.Object{{Key: "root", Value: root}})
		if err != nil {
			t.Fatal(err)
		}
		cut := int(at) % (len(text) + 1)
		d, err := codec.Parse("a.yaml", text[:cut]+typed+text[cut:])
		if err != nil {
			return
		}
		set := value.Object{{Key: "root", Value: trees.change(root)}}
		if next, err := d.ApplyToTree(set); err == nil && !value.Equal(parse(t, "a.yaml", next.Source()).Fields, d.Fields.With("root", set[0].Value)) {
			t.Fatalf("the edit does not read back:\n%s", codec.Diff("a", "a", d.Source(), next.Source()))
		}
	})
}
