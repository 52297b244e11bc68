package gitindex

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/odb"
)

func TestMergingInPlaceGivesWhatEncodingAnewDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	x, model := Empty(""), map[string]Entry{}
	for round := range 2000 {
		changes := map[string]Entry{}
		for range random.IntN(12) {
			path := strings.Repeat(string(rune('a'+random.IntN(6))), 1+5*random.IntN(4))
			model[path] = Entry{File: odb.File{Hash: odb.Hash{byte(random.IntN(3))}}} // the zero hash removes it
			changes[path] = model[path]
		}
		x.merge(changes)
		var want []byte
		var starts []uint32
		for _, path := range slices.Sorted(maps.Keys(model)) {
			if !model[path].Hash.IsZero() {
				starts, want = append(starts, uint32(headerSize+len(want))), append(want, encode(path, model[path])...)
			}
		}
		if !bytes.Equal(x.data[headerSize:], want) || !slices.Equal(x.starts, starts) {
			t.Fatalf("round %d: entries start at %v, want %v", round, x.starts, starts)
		}
	}
}
