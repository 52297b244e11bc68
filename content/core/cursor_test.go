package core_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
)

func TestCursorsLeadThroughAListOnce(t *testing.T) {
	all := []int{1, 2, 3, 4}
	var pages [][]int
	for cursor := ""; len(pages) == 0 || cursor != ""; {
		after, err := core.DecodeCursor[int](cursor)
		if err != nil {
			t.Fatal(err)
		}
		var page []int
		page, cursor, err = core.CutPage(all[after:], 2, func(n int) int { return n })
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page)
	}
	if len(pages) != 2 || !slices.Equal(slices.Concat(pages...), all) {
		t.Errorf("got %v", pages)
	}
	if _, err := core.DecodeCursor[int]("made up"); !fault.Is(err, fault.InvalidCursor) {
		t.Errorf("got %v", err)
	}
}
