package richtext

import (
	"cmp"
	"slices"

	"github.com/galley-cms/galley/schema/value"
)

// extras is the difference between a block and what its Markdown shows. Each
// part records what was visible, and lapses if a person has since changed that.
type extras struct {
	For  string `json:"for,omitzero"`  // the block's type, unless it is text
	Part int    `json:"part,omitzero"` // which block of a paragraph that images split

	Row    int `json:"row,omitzero"` // with Column, which cell of a table
	Column int `json:"column,omitzero"`

	// Set holds attributes, and Was the visible values they replace. One that is only in Was is removed.
	Set value.Object `json:"set,omitzero"`
	Was value.Object `json:"was,omitzero"`

	MarkDefs   []value.Object `json:"markDefs,omitzero"`
	KeepUnused bool           `json:"keepUnused,omitzero"` // MarkDefs had some that no span used
	Spans      []spanExtras   `json:"spans,omitzero"`
	Cells      []extras       `json:"cells,omitzero"`
}

func (x extras) blockType() string { return cmp.Or(x.For, typeBlock) }

// findExtras returns what turns shown into wanted. Some differences cannot be
// put as extras, so the caller checks the result by applying it.
func findExtras(shown, wanted value.Object) extras {
	var x extras
	for _, m := range wanted {
		if v, ok := shown.Get(m.Key); !isStructure(wanted, m.Key) && (!ok || !value.Equal(v, m.Value)) {
			x.Set = append(x.Set, m)
		}
	}
	for _, m := range shown {
		if v, ok := wanted.Get(m.Key); !isStructure(wanted, m.Key) && (!ok || !value.Equal(v, m.Value)) {
			x.Was = append(x.Was, m)
		}
	}
	switch {
	case typeOf(wanted) == typeTable:
		x.Cells = findCellExtras(shown, wanted)
	case holdsSpans(wanted):
		if !value.Equal(shown.List("markDefs"), wanted.List("markDefs")) {
			x.MarkDefs = objectsAt(wanted, "markDefs")
			x.KeepUnused = len(usedMarkDefs(wanted)) < len(x.MarkDefs)
			shown = withMarkDefs(shown, x.MarkDefs)
		}
		if parts := partsKey(wanted); !value.Equal(shown.List(parts), wanted.List(parts)) {
			x.Spans = findSpanExtras(objectsAt(shown, parts), objectsAt(wanted, parts))
		}
	}
	return x
}

// isStructure reports whether an attribute is beyond the reach of Set and Was.
func isStructure(object value.Object, key string) bool {
	return key == "_type" || key == "_key" || key != "" && key == partsKey(object) || key == "markDefs" && holdsSpans(object)
}

func findCellExtras(shown, wanted value.Object) []extras {
	var found []extras
	shownRows, wantedRows := objectsAt(shown, "rows"), objectsAt(wanted, "rows")
	for row := range min(len(shownRows), len(wantedRows)) {
		shownCells, wantedCells := objectsAt(shownRows[row], "cells"), objectsAt(wantedRows[row], "cells")
		for column := range min(len(shownCells), len(wantedCells)) {
			if !sameBlock(shownCells[column], wantedCells[column]) {
				x := findExtras(shownCells[column], wantedCells[column])
				x.Row, x.Column = row, column
				found = append(found, x)
			}
		}
	}
	return found
}

// apply returns shown with those extras that still fit it.
func (x extras) apply(shown value.Object) value.Object {
	block := x.applyAttributes(shown)
	if typeOf(block) == typeTable {
		return x.applyCells(block)
	}
	if !holdsSpans(block) {
		return block
	}
	if x.MarkDefs != nil {
		block = withMarkDefs(block, x.MarkDefs)
	}
	if x.Spans != nil {
		block = block.With(partsKey(block), applySpanExtras(block, x.Spans))
	}
	if x.MarkDefs != nil && !x.KeepUnused {
		block = block.With("markDefs", usedMarkDefs(block))
	}
	return block
}

func (x extras) applyAttributes(shown value.Object) value.Object {
	block := make(value.Object, 0, len(shown)+len(x.Set))
	for _, m := range shown {
		if was, ok := x.Was.Get(m.Key); !ok || isStructure(shown, m.Key) || !value.Equal(was, m.Value) {
			block = append(block, m)
		} else if v, ok := x.Set.Get(m.Key); ok {
			block = append(block, member(m.Key, v))
		}
	}
	wasShown := make(map[string]bool, len(x.Was))
	for _, m := range x.Was {
		wasShown[m.Key] = true
	}
	for _, m := range x.Set {
		if !shown.Has(m.Key) && !wasShown[m.Key] {
			block = append(block, m)
		}
	}
	return block
}

func (x extras) applyCells(table value.Object) value.Object {
	byPlace := make(map[[2]int]extras, len(x.Cells))
	for _, cell := range x.Cells {
		byPlace[[2]int{cell.Row, cell.Column}] = cell
	}
	place := [2]int{-1, 0}
	return mapList(table, "rows", func(row value.Object) value.Object {
		place = [2]int{place[0] + 1, -1}
		return mapList(row, "cells", func(cell value.Object) value.Object {
			place[1]++
			return byPlace[place].apply(cell)
		})
	})
}

// withMarkDefs gives holder the stored definitions. Each visible link takes the
// stored one with its target, or keeps its own.
func withMarkDefs(holder value.Object, stored []value.Object) value.Object {
	defs := make([]any, len(stored))
	keysByTarget := map[linkTarget][]string{}
	for i, def := range stored {
		defs[i] = def
		if target, ok := targetOf(def); ok {
			keysByTarget[target] = append(keysByTarget[target], def.String("_key"))
		}
	}
	renamed := map[string]string{}
	for _, def := range objectsAt(holder, "markDefs") {
		key := def.String("_key")
		target, _ := targetOf(def)
		if keys := keysByTarget[target]; len(keys) > 0 {
			renamed[key], keysByTarget[target] = keys[0], keys[min(1, len(keys)-1):]
		} else {
			renamed[key] = "-new" + key
			defs = append(defs, def.With("_key", renamed[key]))
		}
	}
	return renameMarks(holder.With("markDefs", defs), renamed)
}

// targetOf returns where a mark definition points, if it is a link.
func targetOf(def value.Object) (linkTarget, bool) {
	href, ok := attribute[string](def, "href")
	return linkTarget{href, def.String("title")}, ok && typeOf(def) == typeLink
}

func usedMarkDefs(holder value.Object) []any {
	used := map[string]bool{}
	for _, child := range objectsAt(holder, partsKey(holder)) {
		for _, mark := range marksOf(child) {
			used[mark] = true
		}
	}
	return slices.DeleteFunc(append([]any{}, holder.List("markDefs")...), func(item any) bool {
		def, _ := item.(value.Object)
		return !used[def.String("_key")]
	})
}
