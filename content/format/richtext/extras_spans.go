package richtext

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/schema/value"
)

const (
	objectText   = "\ufffc" // stands for an inline object in a block's text
	anchorLength = 16
	maxSpans     = 500 // span extras in a block, since each may search all its text
)

// spanExtras describes one child of a block. It finds its place by quoting the
// text, so it outlives edits to other parts of the block.
type spanExtras struct {
	// Text is the text of the child. Without it, the child has none and comes After some.
	Text  string `json:"text,omitzero"`
	After string `json:"after,omitzero"`
	// Skip counts the occurrences to pass over, from where the previous extras ended.
	Skip int    `json:"skip,omitzero"`
	Was  string `json:"was,omitzero"` // the visible marks on Text
	// Child is the child, less a span's type and text. Without it, spans only part here.
	Child value.Object `json:"child,omitzero"`
}

func childText(child value.Object) string {
	if typeOf(child) == typeSpan {
		return child.String("text")
	}
	return objectText
}

// spanCutter deals out the children of a block, cut at offsets into their text.
type spanCutter struct {
	text     string
	offset   int
	children []value.Object
	midSpan  bool
}

func newSpanCutter(children []value.Object) *spanCutter {
	var text strings.Builder
	for _, child := range children {
		text.WriteString(childText(child))
	}
	return &spanCutter{text: text.String(), children: slices.Clone(children)}
}

func (c *spanCutter) cut(end int) []value.Object {
	var pieces []value.Object
	for c.offset < end && len(c.children) > 0 {
		child, room := c.children[0], end-c.offset
		text := childText(child)
		c.midSpan = len(text) > room && typeOf(child) == typeSpan
		if c.midSpan {
			c.children[0], child, text = child.With("text", text[room:]), child.With("text", text[:room]), text[:room]
		} else {
			c.children = c.children[1:]
		}
		pieces, c.offset = append(pieces, child), c.offset+len(text)
	}
	return pieces
}

// describeMarks sums up what is visible of some children besides their text.
func describeMarks(pieces []value.Object) string {
	described := make([]string, len(pieces))
	for i, piece := range pieces {
		described[i] = strings.Join(marksOf(piece), "+")
		if typeOf(piece) != typeSpan {
			described[i] = strconv.FormatUint(fingerprint(piece)>>32, 36)
		}
	}
	return strings.Join(described, "|")
}

func findSpanExtras(shown, wanted []value.Object) []spanExtras {
	var found []spanExtras
	cutter, described := newSpanCutter(shown), 0
	for _, child := range wanted {
		start, text := cutter.offset, childText(child)
		isUnparted := cutter.midSpan && described < start
		if typeOf(child) != typeSpan && (inlineSource(child) == "" || !strings.HasPrefix(cutter.text[start:], text)) {
			text = ""
		}
		if !strings.HasPrefix(cutter.text[start:], text) || len(found) > maxSpans {
			return nil
		}
		pieces := cutter.cut(start + len(text))
		x := spanExtras{Child: withoutKeys(child)}
		switch isShown := len(pieces) == 1 && sameBlock(pieces[0], child); {
		case isShown && !isUnparted:
			continue
		case isShown:
			x.Child = nil
		case text != "":
			x.Text, x.Was = text, describeMarks(pieces)
			if typeOf(child) == typeSpan {
				x.Child = x.Child.Without("_type").Without("text")
			}
		}
		if x.Text == "" {
			from := max(described, start-anchorLength)
			for from < start && !utf8.RuneStart(cutter.text[from]) {
				from++
			}
			x.After = cutter.text[from:start]
		}
		end := start + len(x.Text)
		x.Skip = countOccurrences(cutter.text[described:end], x.Text+x.After) - 1
		found, described = append(found, x), end
	}
	return found
}

// countOccurrences counts overlapping ones too. An empty quote occurs once, at the start.
func countOccurrences(text, quote string) int {
	if quote == "" {
		return 1
	}
	count := 0
	for i := strings.Index(text, quote); i >= 0; i = strings.Index(text, quote) {
		count, text = count+1, text[i+1:]
	}
	return count
}

// locate returns where the quoted text ends, searching from an offset.
func (x spanExtras) locate(text string, from int) (end int, ok bool) {
	quote := x.Text + x.After
	for skip := x.Skip; ; skip-- {
		i := strings.Index(text[from:], quote)
		if i < 0 {
			return 0, false
		}
		if skip <= 0 || quote == "" {
			return from + i + len(quote), true
		}
		from += i + 1
	}
}

func applySpanExtras(holder value.Object, all []spanExtras) []any {
	var children []value.Object
	cutter := newSpanCutter(objectsAt(holder, partsKey(holder)))
	for _, x := range all[:min(len(all), maxSpans)] {
		end, ok := x.locate(cutter.text, cutter.offset)
		if ok {
			children = append(children, cutter.cut(end-len(x.Text))...)
		}
		switch {
		case x.Text != "" && ok:
			children = append(children, x.replace(cutter.cut(end), holder)...)
		case x.Text == "" && x.Child != nil: // an object is kept even when the text before it is gone
			children = append(children, canonical(x.Child))
		}
	}
	var list []any
	for _, child := range append(children, cutter.cut(len(cutter.text))...) {
		list = append(list, child)
	}
	return orEmptySpan(list)
}

// replace returns the child in place of its visible pieces. If a person has
// marked those differently, they stay and gain only the marks that never show.
func (x spanExtras) replace(pieces []value.Object, holder value.Object) []value.Object {
	if describeMarks(pieces) == x.Was {
		if x.Child.Has("_type") {
			return []value.Object{canonical(x.Child)}
		}
		return []value.Object{canonical(append(value.Object{member("_type", typeSpan), member("text", x.Text)}, x.Child.Without("text")...))}
	}
	links := linksOf(holder)
	hidden := slices.DeleteFunc(marksOf(x.Child), func(mark string) bool { return isVisibleMark(mark, links) })
	for i, piece := range pieces {
		for _, mark := range hidden {
			piece = piece.With("marks", withMark(piece.List("marks"), mark))
		}
		pieces[i] = piece
	}
	return pieces
}
