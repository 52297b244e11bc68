package wire

import (
	"slices"
	"testing"
)

func TestFramesEndAtTheFirstDamage(t *testing.T) {
	var w Writer
	var ends []int
	texts := []string{"one", "", "three"}
	for _, text := range texts {
		w.Frame(func() { w.Text(text) })
		ends = append(ends, len(w.Bytes))
	}
	read := func(data []byte) (got []string) {
		for frame := range Frames(data) {
			got = append(got, frame.Text())
		}
		return got
	}
	for at := range len(w.Bytes) + 1 {
		whole, _ := slices.BinarySearch(ends, at+1)
		flipped := append(slices.Clone(w.Bytes), 0)
		flipped[at] ^= 0x10
		if cut, damaged := read(w.Bytes[:at]), read(flipped); !slices.Equal(cut, texts[:whole]) || !slices.Equal(damaged, cut) {
			t.Errorf("at byte %d: cut gives %q and damaged %q, want %q", at, cut, damaged, texts[:whole])
		}
	}
}

func TestALengthPastTheFrameIsAnError(t *testing.T) {
	var w Writer
	w.Frame(func() { w.Int(1 << 40) })
	for frame := range Frames(w.Bytes) {
		if ReadList(frame, frame.Text); frame.Err != nil {
			return
		}
	}
	t.Error("no error")
}
