package richtext

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// visibleForm finds the text for a draft that reads back right and is closest
// to what was there: its old bytes, those with the edit made, or a new spelling.
func (w *writer) visibleForm(d draft, at position) (written, bool) {
	next := written{draft: d, at: at}
	if d.caution == opaque {
		return next, false
	}
	if d.origin >= 0 {
		old := w.old[d.origin]
		kept := at.withMarkerOf(old)
		if text := w.previous[old.start:old.end]; d.isUnchanged && d.caution < respelled && (w.isUndisturbed(d, kept) || w.readsAs(d.blocks, text, kept)) {
			return written{d, kept, text, true}, true
		}
		if at.continuesList() && at.sibling.symbol == kept.around[kept.around.innermostItem()].symbol {
			next.at = kept
		}
		if d.caution < respelled && old.annotated == 0 {
			if edited, ok := w.splice(next, old, kept); ok {
				return edited, true
			}
		}
	}
	next.text = w.respell(d.blocks, next.at)
	return next, next.text != ""
}

// respell returns the shortest new text for blocks, or "" if none reads back right.
func (w *writer) respell(blocks []value.Object, at position) string {
	var best string
	for _, spelling := range []spelling{natural, escaped, unmarked} {
		body, ok := renderer{spelling, w.definitions}.render(blocks)
		if !ok || spelling == unmarked && best != "" {
			continue
		}
		if text, ok := w.withExtras(blocks, body, at); ok && (best == "" || len(text) < len(best)) {
			best = text
		}
		if best != "" && !strings.Contains(best, extrasComment) {
			break
		}
	}
	return best
}

// isUndisturbed reports whether an unchanged draft stands where it stood, so that it needs no check.
func (w *writer) isUndisturbed(d draft, at position) bool {
	return w.follows(d) && (w.last.isVerbatim || w.last.blocks == nil) && at.around.margin() == w.old[d.origin].around.margin()
}

// splice makes the edit in the old text: as it stands, at the position kept,
// or failing that with new markers and margins.
func (w *writer) splice(next written, old passage, kept position) (written, bool) {
	r := renderer{natural, w.definitions}
	before, wasVisible := r.render(old.blocks)
	after, isVisible := r.render(next.blocks)
	if !wasVisible || !isVisible {
		return next, false
	}
	for text := range splices(unixLines(w.previous[old.start:old.end]), before, after) {
		if w.readsAs(next.blocks, text, kept) {
			return written{draft: next.draft, at: kept, text: text}, true
		}
	}
	for body := range splices(old.body(w.previous), before, after) {
		next.text = next.at.around.wrap(body, next.at.opens)
		if w.readsAs(next.blocks, next.text, next.at) {
			return next, true
		}
	}
	return next, false
}

// withExtras returns body in its containers, with a comment for each block that it shows only in part.
func (w *writer) withExtras(blocks []value.Object, body string, at position) (string, bool) {
	text := at.around.wrap(body, at.opens)
	shown := w.readBack(text, at)
	if len(shown) != len(blocks) {
		return "", false
	}
	var comments strings.Builder
	for i, block := range blocks {
		if sameBlock(shown[i], block) {
			continue
		}
		x := findExtras(shown[i], block)
		x.Part = i
		if typeOf(block) != typeBlock {
			x.For = typeOf(block)
		}
		comment, err := encodeComment(extrasComment, x)
		if err != nil {
			return "", false
		}
		comments.WriteString("\n" + comment)
	}
	if comments.Len() == 0 {
		return text, true
	}
	text = at.around.wrap(body+comments.String(), at.opens)
	return text, w.readsAs(blocks, text, at)
}

func (w *writer) readsAs(blocks []value.Object, text string, at position) bool {
	return slices.EqualFunc(blocks, w.readBack(text, at), sameBlock)
}

// readBack returns the blocks that text gives when it follows what has been written.
func (w *writer) readBack(text string, at position) []value.Object {
	var lead string
	if len(w.open) > 0 {
		lead = w.open.standIn() + at.around[:at.shared].blankLine()
	}
	passages := read(lead+text+"\n", w.definitions)
	return blocksOf(slices.DeleteFunc(passages, func(p passage) bool { return p.start < len(lead) }))
}
