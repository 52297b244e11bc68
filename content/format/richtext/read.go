package richtext

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/galley-cms/galley/schema/value"
)

// passage is a run of source lines with the blocks read from it: one, unless
// images split a paragraph.
type passage struct {
	blocks []value.Object
	around nesting
	opens  bool // it begins the innermost list item

	start   int // of its first line
	content int // where the markers on that line end
	end     int // of its last line, before the line break

	// annotated counts the leading blocks that no further comment can describe.
	annotated int
}

func blocksOf(passages []passage) []value.Object {
	blocks := make([]value.Object, 0, len(passages))
	for _, p := range passages {
		blocks = append(blocks, p.blocks...)
	}
	return blocks
}

type reader struct {
	source   string
	bytes    []byte // the source, as goldmark has it
	passages []passage
	around   nesting
	// emptyItem is the list item that no block has begun yet.
	emptyItem *ast.ListItem
	// expansion is how many more bytes reference links may repeat.
	expansion int
}

// read splits a document into passages. Given the document's definitions, it reads an excerpt of it.
func read(markdown string, document *definitions) []passage {
	r := reader{source: markdown, bytes: []byte(markdown), expansion: minExpansion + maxExpansion*len(markdown)}
	r.readChildren(parse(r.bytes, document))
	next := len(markdown)
	for i := len(r.passages) - 1; i >= 0; i-- {
		p := &r.passages[i]
		p.start = min(p.start, next)
		p.end = p.start + passageLength(markdown[p.start:next], p.end-p.start)
		p.content = min(max(p.content, p.start), p.end)
		next = p.start
	}
	return r.passages
}

// passageLength leaves out the blank lines that end text, beyond the bytes known to be content.
func passageLength(text string, known int) int {
	last := max(len(strings.TrimRight(text, "> \t\r\n")), min(known, len(text))) - 1
	if last < 0 {
		return 0
	}
	if rest := strings.IndexByte(text[last:], '\n'); rest >= 0 {
		text = text[:last+rest]
	}
	return len(strings.TrimSuffix(text, "\r"))
}

func (r *reader) readChildren(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Blockquote:
			r.around = append(r.around, container{})
			r.readChildren(node)
			r.around = r.around[:len(r.around)-1]
		case *ast.List:
			r.addEmptyItem()
			r.readChildren(node)
		case *ast.ListItem:
			r.around, r.emptyItem = append(r.around, r.itemContainer(node)), node
			r.readChildren(node)
			r.addEmptyItem()
			r.around = r.around[:len(r.around)-1]
		case *ast.HTMLBlock:
			r.readHTML(node)
		default:
			r.readLeaf(node)
		}
	}
}

func (r *reader) readLeaf(node ast.Node) {
	blocks := r.leafBlocks(node)
	if r.expansion < 0 {
		start, end := extent(node)
		blocks, r.expansion = []value.Object{newSource(strings.TrimSpace(r.source[start:end]))}, 0
	}
	r.add(node, blocks...)
}

func (r *reader) itemContainer(item *ast.ListItem) container {
	list := item.Parent().(*ast.List)
	c := container{list: listBullet, symbol: list.Marker, width: item.Offset, loose: !list.IsTight}
	line := r.source[min(item.Pos(), len(r.source)):]
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	if list.IsOrdered() {
		c.list = listNumber
		c.number, _ = strconv.Atoi(line[:digits]) // a tab before the marker hides the number, and any will do
	}
	if rest := line[min(digits+1, len(line)):]; !strings.HasPrefix(rest, "\t") {
		spaces := max(len(rest)-len(strings.TrimLeft(rest, " ")), 1)
		c.indent = min(max(c.width-digits-1-spaces, 0), 3)
	}
	return c
}

func (r *reader) addEmptyItem() {
	if item := r.emptyItem; item != nil {
		r.add(item, newTextBlock(styleNormal, nil, nil))
	}
}

// add records the blocks read from node, and where they are.
func (r *reader) add(node ast.Node, blocks ...value.Object) {
	for i, block := range blocks {
		blocks[i] = r.around.describe(block, i == 0 && r.emptyItem != nil)
	}
	if item := r.emptyItem; item != nil && item.PreviousSibling() == nil {
		if list := item.Parent().(*ast.List); list.IsOrdered() && list.Start != 1 {
			blocks[0] = append(blocks[0], member("listStart", value.Int(list.Start)))
		}
	}
	r.addPassage(node, blocks)
}

func (r *reader) addPassage(node ast.Node, blocks []value.Object) {
	p := passage{blocks: blocks, around: slices.Clone(r.around), opens: r.emptyItem != nil}
	p.content, p.end = extent(node)
	first := p.content
	if p.opens {
		first = min(first, r.emptyItem.Pos())
	}
	p.start = strings.LastIndexByte(r.source[:min(max(first, 0), len(r.source))], '\n') + 1
	r.passages, r.emptyItem = append(r.passages, p), nil
}

// readHTML tells Galley's and EmDash's comments from users' own HTML.
func (r *reader) readHTML(node *ast.HTMLBlock) {
	html := r.text(node.Lines())
	if node.HasClosure() {
		html += r.line(node.ClosureLine)
	}
	html = strings.TrimRight(html, " \t\r\n")
	if block, ok := decodeComment[value.Object](blockComment, html); ok && typeOf(block) != "" {
		r.addPassage(node, []value.Object{canonical(block)})
		r.passages[len(r.passages)-1].annotated = 1
		return
	}
	if x, ok := decodeComment[extras](extrasComment, html); ok && r.annotate(node, x) {
		return
	}
	r.add(node, newObject(typeHTML, member("html", strings.TrimLeft(html, " "))))
}

// annotate applies extras to the passage above their comment, if they fit it.
func (r *reader) annotate(comment ast.Node, x extras) bool {
	above := comment.PreviousSibling()
	if above == nil || above.Kind() == ast.KindList || above.Kind() == ast.KindBlockquote {
		return false
	}
	p := &r.passages[len(r.passages)-1]
	if x.Part < p.annotated || x.Part >= len(p.blocks) || x.blockType() != typeOf(p.blocks[x.Part]) {
		return false
	}
	p.blocks[x.Part], p.annotated = canonical(x.apply(p.blocks[x.Part])), x.Part+1
	return true
}
