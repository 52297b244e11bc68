package sorted

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// depthOf fails unless a node keeps the rules of its type.
func depthOf[T Ordered[T]](t *testing.T, n *node[T]) int {
	t.Helper()
	if count := len(n.items) + len(n.children); count == 0 || count > width {
		t.Fatalf("a node is %d wide", count)
	}
	if n.size != len(n.items)+sizeOf(n.children) || n.first.Compare(Set[T]{n}.At(0)) != 0 {
		t.Fatalf("a node of %d from %v does not describe its items", n.size, n.first)
	}
	depth := 0
	for i, child := range n.children {
		below := depthOf(t, child) + 1
		if i > 0 && below != depth {
			t.Fatalf("child %d is not as deep as its neighbour", i)
		}
		depth = below
	}
	return depth
}

func requireSame(t *testing.T, random *rand.Rand, m Map[int], model map[string]int) {
	t.Helper()
	var want []Item[int]
	for _, key := range slices.Sorted(maps.Keys(model)) {
		want = append(want, Item[int]{key, model[key]})
	}
	if got := slices.Collect(m.All()); !slices.Equal(got, want) || m.Len() != len(want) {
		t.Fatalf("%d items %v, want %v", m.Len(), got, want)
	}
	if len(want) > 0 {
		depthOf(t, m.root)
	}
	for range 20 {
		key := keyOf(random.IntN(keys))
		before, _ := slices.BinarySearchFunc(want, Item[int]{Key: key}, Item[int].Compare)
		if m.Get(key) != model[key] || m.Before(Item[int]{Key: key}) != before {
			t.Fatalf("%s has %d at %d, want %d at %d", key, m.Get(key), m.Before(Item[int]{Key: key}), model[key], before)
		}
		to := before + random.IntN(len(want)-before+1)
		if got := slices.Collect(m.Range(before, to)); !slices.Equal(got, want[before:to]) {
			t.Fatalf("from %d to %d are %v", before, to, got)
		}
		backward := slices.Collect(m.Backward(before))
		if slices.Reverse(backward); !slices.Equal(backward, want[:before]) {
			t.Fatalf("before %d are %v", before, backward)
		}
	}
}

const keys = 3000

func keyOf(n int) string { return fmt.Sprintf("%04d", n) }

func TestMapsAgreeWithAModelAndKeepTheirPast(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		versions, models := []Map[int]{{}}, []map[string]int{{}}
		for round := range 60 {
			draft, model := Edit(versions[round], 0), maps.Clone(models[round])
			// Batches of any size, scattered or in one stretch, that mostly add or mostly remove.
			size, first, stretch, removing := 1<<random.IntN(13), random.IntN(keys), 1+random.IntN(keys), random.Float64()
			for range size {
				key := keyOf((first + random.IntN(stretch)) % keys)
				if draft.Get(key) != model[key] {
					t.Fatalf("a draft has %d for %s, want %d", draft.Get(key), key, model[key])
				}
				if random.Float64() < 1.5*removing {
					draft.Delete(key)
					delete(model, key)
				} else {
					model[key] = 1 + random.IntN(1000)
					draft.Set(key, model[key])
				}
			}
			versions, models = append(versions, draft.Done()), append(models, model)
		}
		for i, m := range versions {
			requireSame(t, random, m, models[i])
		}
	}
}

func TestPairsTellATextFromItsContinuations(t *testing.T) {
	pairs := Pairs{Set[Pair]{}.Changed(nil, []Pair{{"ab", "3"}, {"a", "2"}, {"b", "4"}, {"a", "1"}, {"a", "2"}})}
	pairs.Set = pairs.Changed([]Pair{{"a", "1"}, {"b", "4"}, {"c", "5"}}, []Pair{{"a", "1"}})
	with, under := slices.Collect(pairs.With("a")), slices.Collect(pairs.Under("a"))
	if !slices.Equal(with, []string{"1", "2"}) || !slices.Equal(under, []string{"1", "2", "3"}) || pairs.Len() != 3 {
		t.Errorf("with a: %v, under a: %v, of %d", with, under, pairs.Len())
	}
}
