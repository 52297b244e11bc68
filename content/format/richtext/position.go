package richtext

import (
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// position is where a passage goes, given the containers left open by the one before.
type position struct {
	around nesting
	shared int  // how many of those containers were open already
	opens  bool // the passage begins the innermost item
	// sibling is the item that a new one follows, or a quote if none.
	sibling container
}

// findPosition nests block as deep as it claims to be, less any list items that
// are not there to hold it. model is an old nesting whose markers a new item may copy.
func findPosition(open nesting, block value.Object, model nesting) position {
	var at position
	names, level := within(block), 0
	for i, name := range names {
		depth := len(at.around)
		isOpen := at.shared == depth && depth < len(open) && open[depth].isQuote() == (name == withinQuote)
		if name != withinQuote {
			level++
		}
		switch {
		case name != withinQuote && opensItem(block) && !slices.Contains(names[i+1:], any(withinItem)) && !at.opens:
			if isOpen {
				at.sibling = open[depth]
			}
			item := newItem(block, at.sibling, depth, model)
			item.level = level
			at.around, at.opens = append(at.around, item), true
		case isOpen && open[depth].level <= level:
			at.around = append(at.around, open[depth])
			at.shared++
		case name == withinQuote:
			at.around = append(at.around, container{})
		}
	}
	return at
}

// newItem spells a list item like the one it follows, or else like the model's at that depth.
func newItem(block value.Object, sibling container, depth int, model nesting) container {
	item := container{list: listBullet, symbol: '-'}
	if block.String("listItem") == listNumber {
		item = container{list: listNumber, symbol: '.'}
	}
	if sibling.list == item.list {
		sibling.number = min(sibling.number+1, maxListNumber)
		return sibling
	}
	if depth < len(model) && model[depth].list == item.list {
		item = model[depth]
	}
	item.number = wholeNumber(block, "listStart", maxListNumber)
	return item
}

// withMarkerOf returns the position with its item spelled as in an old passage, if that began a like one.
func (at position) withMarkerOf(old passage) position {
	i := at.around.innermostItem()
	if !at.opens || !old.opens || i != old.around.innermostItem() || at.around[i].list != old.around[i].list {
		return at
	}
	item := old.around[i]
	item.level = at.around[i].level
	at.around = slices.Clone(at.around)
	at.around[i] = item
	return at
}

// continuesList reports whether the passage begins an item that is not the first of its list.
func (at position) continuesList() bool {
	return at.opens && at.sibling.list == at.around[at.around.innermostItem()].list
}

// isTight reports whether the passage begins an item that needs no blank line before it.
func (at position) isTight() bool {
	if !at.opens {
		return false
	}
	i := at.around.innermostItem()
	item := at.around[i]
	if at.continuesList() {
		return !item.loose
	}
	return i > 0 && i == at.shared && !at.around[i-1].isQuote() && !at.around[i-1].loose && (item.list == listBullet || item.number == 1)
}

// standIn returns the shortest text that leaves these containers open.
func (n nesting) standIn() string {
	var text strings.Builder
	for i, c := range n {
		text.WriteString(n[:i+1].wrap("x", !c.isQuote()))
		if i < len(n)-1 {
			text.WriteString(n[:i+1].blankLine())
		}
	}
	return text.String()
}
