package synth

import (
	"reflect"
	"testing"
)

func TestTheSeedAndTheNumberDecideAnEntry(t *testing.T) {
	spec, other := Spec{Entries: 10, Body: 300, Seed: 1}, Spec{Entries: 10, Body: 300, Seed: 2}
	first := spec.Entry(3)
	if !reflect.DeepEqual(first, spec.Entry(3)) || reflect.DeepEqual(first, spec.Entry(4)) || reflect.DeepEqual(first, other.Entry(3)) {
		t.Errorf("entry 3 is %+v", first)
	}
}

func TestEachRankHasAWordOfItsOwn(t *testing.T) {
	ranks := map[string]int{}
	for rank := range 5000 {
		if earlier, taken := ranks[Word(rank)]; taken {
			t.Fatalf("%d and %d are both %q", earlier, rank, Word(rank))
		}
		ranks[Word(rank)] = rank
	}
}
