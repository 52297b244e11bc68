package richtext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// The values of a block's "within" list.
const (
	withinQuote = "quote"
	withinItem  = "item"
)

// The values of a block's "listItem".
const (
	listBullet = "bullet"
	listNumber = "number"
)

const maxListNumber = 999_999_999

// container is a quote or a list item around a block. The zero value is a quote.
type container struct {
	list   string // listBullet or listNumber
	symbol byte   // the bullet, or what follows the number
	number int
	indent int  // columns before the marker
	width  int  // columns before the content
	loose  bool // blank lines part the items
	level  int  // the level its block claims, which exceeds its depth where a list skips one
}

func (c container) isQuote() bool { return c.list == "" }

// marker returns what begins the container's first line.
func (c container) marker() string {
	if c.isQuote() {
		return "> "
	}
	marker := strings.Repeat(" ", c.indent)
	if c.list == listNumber {
		marker += strconv.Itoa(c.number)
	}
	marker += string(rune(c.symbol))
	return marker + strings.Repeat(" ", min(max(c.width-len(marker), 1), 4))
}

// margin returns what begins its other lines.
func (c container) margin() string {
	if c.isQuote() {
		return "> "
	}
	return strings.Repeat(" ", len(c.marker()))
}

// nesting is the containers around a block, outermost first.
type nesting []container

// innermostItem returns an index, or -1 outside lists.
func (n nesting) innermostItem() int {
	for i, c := range slices.Backward(n) {
		if !c.isQuote() {
			return i
		}
	}
	return -1
}

func (n nesting) margin() string {
	var margin string
	for _, c := range n {
		margin += c.margin()
	}
	return margin
}

// blankLine returns a line break and an empty line that leaves the containers open.
func (n nesting) blankLine() string {
	return "\n" + strings.TrimRight(n.margin(), " ") + "\n"
}

// wrap puts body inside the containers. If opens is set, it begins the innermost item.
func (n nesting) wrap(body string, opens bool) string {
	if len(n) == 0 {
		return body
	}
	margin := n.margin()
	prefix := margin
	if i := n.innermostItem(); opens && i >= 0 {
		prefix = n[:i].margin() + n[i].marker() + n[i+1:].margin()
	}
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if line == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		lines[i], prefix = prefix+line, margin
	}
	return strings.Join(lines, "\n")
}

// describe adds the attributes that say where a new block is.
func (n nesting) describe(block value.Object, opens bool) value.Object {
	if len(n) == 0 {
		return block
	}
	names, level := make([]any, len(n)), 0
	for i, c := range n {
		names[i] = withinQuote
		if !c.isQuote() {
			names[i] = withinItem
			level++
		}
	}
	if opens {
		block = append(block, member("listItem", n[n.innermostItem()].list), member("level", value.Int(level)))
	}
	if !value.Equal(names, within(block)) {
		block = append(block, member("within", names))
	}
	return block
}

func opensItem(block value.Object) bool { return block.String("listItem") != "" }

// within returns the names of the containers that a block claims to be in.
func within(block value.Object) []any {
	if names, ok := attribute[[]any](block, "within"); ok {
		return names[:min(len(names), maxDepth)]
	}
	var names []any
	if opensItem(block) {
		names = slices.Repeat([]any{withinItem}, max(wholeNumber(block, "level", maxDepth), 1))
	}
	if typeOf(block) == typeBlock && block.String("style") == styleQuote {
		names = append(names, withinQuote)
	}
	return names
}

// wholeNumber returns the value of key, brought into the range 0 to limit. It is 1 if absent.
func wholeNumber(block value.Object, key string, limit int) int {
	n, ok := attribute[value.Number](block, key)
	if !ok {
		return 1
	}
	return int(min(max(n.Float(), 0), float64(limit)))
}
