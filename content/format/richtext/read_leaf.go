package richtext

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/galley-cms/galley/schema/value"
)

// leafBlocks returns the one or more blocks of a node that holds no other blocks.
func (r *reader) leafBlocks(node ast.Node) []value.Object {
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		return r.paragraphBlocks(node)
	case *ast.Heading:
		in := r.readInline(node, node.FirstChild(), nil)
		return []value.Object{newTextBlock(headingStyles[node.Level-1], in.markDefs, in.children)}
	case *ast.ThematicBreak:
		return []value.Object{newObject(typeBreak)}
	case *ast.CodeBlock:
		return []value.Object{r.codeBlock(node, "")}
	case *ast.FencedCodeBlock:
		if node.Info == nil {
			return []value.Object{r.codeBlock(node, "")}
		}
		return []value.Object{r.codeBlock(node, r.line(node.Info.Segment))}
	case *gfm.Table:
		return []value.Object{r.tableBlock(node)}
	default:
		return []value.Object{newSource(strings.Trim(r.text(node.Lines()), " \t\r\n"))}
	}
}

// extent returns where a leaf starts, and an offset that its content is known to reach.
func extent(node ast.Node) (start, reaches int) {
	start = node.Pos()
	if table, ok := node.(*gfm.Table); ok {
		start = table.FirstChild().Pos()
		for cell := table.LastChild().FirstChild(); cell != nil && cell.Lines().Len() > 0; cell = cell.NextSibling() {
			reaches = cell.Lines().At(0).Stop
		}
		return start, max(start, reaches)
	}
	lines := node.Lines()
	if lines.Len() == 0 {
		return start, start
	}
	isOpenedByMarker := node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindHeading
	if !isOpenedByMarker {
		start = lines.At(0).Start
	}
	reaches = lines.At(lines.Len() - 1).Stop
	if html, ok := node.(*ast.HTMLBlock); ok && html.HasClosure() {
		reaches = html.ClosureLine.Stop
	}
	return min(start, lines.At(0).Start), reaches
}

func (r *reader) line(segment text.Segment) string {
	line := r.source[segment.Start:segment.Stop]
	if rest, ok := strings.CutSuffix(line, "\r\n"); ok {
		line = rest + "\n"
	}
	return strings.Repeat(" ", segment.Padding) + line
}

func (r *reader) text(lines *text.Segments) string {
	var joined strings.Builder
	for i := range lines.Len() {
		joined.WriteString(r.line(lines.At(i)))
	}
	return joined.String()
}

func (r *reader) codeBlock(node ast.Node, info string) value.Object {
	language, meta, _ := strings.Cut(info, " ")
	block := withText(newObject(typeCode), "language", language)
	block = append(block, member("code", strings.TrimSuffix(r.text(node.Lines()), "\n")))
	return withText(block, "meta", strings.TrimLeft(meta, " "))
}

func (r *reader) tableBlock(table *gfm.Table) value.Object {
	rows := make([]any, 0, table.ChildCount())
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]any, 0, len(table.Alignments))
		for node := row.FirstChild(); node != nil; node = node.NextSibling() {
			in := r.readInline(node, node.FirstChild(), nil)
			cell := newObject(typeCell, member("content", orEmptySpan(in.children)),
				member("markDefs", listValue(in.markDefs)), member("isHeader", len(rows) == 0))
			if alignment := table.Alignments[len(cells)]; alignment != gfm.AlignNone {
				cell = append(cell, member("textAlign", alignment.String()))
			}
			cells = append(cells, cell)
		}
		rows = append(rows, newObject(typeRow, member("cells", cells)))
	}
	return newObject(typeTable, member("hasHeaderRow", true), member("rows", rows))
}

// paragraphBlocks splits a paragraph at its images, which are blocks of their own.
func (r *reader) paragraphBlocks(paragraph ast.Node) []value.Object {
	style := styleNormal
	if depth := len(r.around); depth > 0 && r.around[depth-1].isQuote() {
		style = styleQuote
	}
	var (
		blocks []value.Object
		space  string
	)
	join := func(block value.Object) {
		if len(blocks) > 0 {
			block = append(block, member("joinedBy", space))
		}
		blocks, space = append(blocks, block), ""
	}
	for from := paragraph.FirstChild(); from != nil; {
		until := from
		for until != nil && standaloneImage(until) == nil {
			until = until.NextSibling()
		}
		in := r.readInline(paragraph, from, until)
		if len(blocks) > 0 {
			space = in.trimEdge(0, strings.TrimLeft)
		}
		var trailing string
		if until != nil && len(blocks)+len(in.children) > 0 {
			trailing = in.trimEdge(len(in.children)-1, strings.TrimRight)
		}
		if len(in.children) > 0 {
			join(newTextBlock(style, in.markDefs, in.children))
		}
		space += trailing
		if until == nil {
			break
		}
		join(r.imageBlock(until))
		from = until.NextSibling()
	}
	if len(blocks) == 0 {
		join(newTextBlock(style, nil, nil))
	}
	if box, ok := paragraph.FirstChild().(*gfm.TaskCheckBox); ok {
		blocks[0] = append(blocks[0], member("checked", box.IsChecked))
	}
	return blocks
}

// standaloneImage returns the image that node is, or that it is merely a link around.
func standaloneImage(node ast.Node) *ast.Image {
	if link, ok := node.(*ast.Link); ok && link.ChildCount() == 1 && len(link.Title) == 0 && len(link.Destination) > 0 {
		node = link.FirstChild()
	}
	image, _ := node.(*ast.Image)
	return image
}

func (r *reader) imageBlock(node ast.Node) value.Object {
	block := r.image(standaloneImage(node))
	if link, ok := node.(*ast.Link); ok {
		return withText(block, "link", r.target(link.Destination, nil).href)
	}
	return block
}

func (r *reader) image(image *ast.Image) value.Object {
	var alt strings.Builder
	for _, child := range r.readInline(image, image.FirstChild(), nil).children {
		child := child.(value.Object)
		alt.WriteString(child.String("text") + child.String("markdown") + child.String("alt"))
	}
	target := r.target(image.Destination, image.Title)
	block := newObject(typeImage, member("alt", alt.String()), member("asset", value.Object{member("url", target.href)}))
	return withText(block, "title", target.title)
}

// target returns where a link or an image points, charging its size to the reader.
// Once that is used up the target is empty, and the passage is kept as source.
func (r *reader) target(destination, title []byte) linkTarget {
	r.expansion -= len(destination) + len(title)
	if r.expansion < 0 {
		return linkTarget{}
	}
	return linkTarget{unescape(string(destination)), unescape(string(title))}
}
