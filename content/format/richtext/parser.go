package richtext

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser reads GFM, less its linking of bare URLs: those stay text.
// Lower priorities run first.
var markdownParser = parser.NewParser(
	parser.WithBlockParsers(append(parser.DefaultBlockParsers(),
		util.Prioritized(costlyLineParser{}, 0),
	)...),
	parser.WithInlineParsers(append(parser.DefaultInlineParsers(),
		util.Prioritized(taskBoxParser{extension.NewTaskCheckBoxParser()}, 0),
		util.Prioritized(foreignParser("["), 150),
		util.Prioritized(foreignParser("{<"), 350),
		util.Prioritized(extension.NewStrikethroughParser(), 500),
	)...),
	parser.WithParagraphTransformers(
		util.Prioritized(keepAsSource(hasCostlyLines), 0),
		util.Prioritized(keepAsSource(isForeignParagraph), 50),
		util.Prioritized(parser.LinkReferenceParagraphTransformer, 100),
		util.Prioritized(extension.NewTableParagraphTransformer(), 200),
		util.Prioritized(keepAsSource(hasCostlyText), 300),
	),
)

// taskBoxParser wants white space after the box, as GFM does; goldmark would take the link [X](/x) for one.
type taskBoxParser struct{ parser.InlineParser }

func (p taskBoxParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const boxLength = len("[x]")
	if line, _ := block.PeekLine(); len(line) > boxLength && !util.IsSpace(line[boxLength]) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

var kindSource = ast.NewNodeKind("Source")

// sourceNode is a block whose lines are not parsed further.
type sourceNode struct{ ast.BaseBlock }

func (*sourceNode) Kind() ast.NodeKind { return kindSource }

func (*sourceNode) IsRaw() bool { return true }

func (n *sourceNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// keepAsSource turns the paragraphs that it holds for into source nodes.
type keepAsSource func(lines *text.Segments, source []byte) bool

func (holds keepAsSource) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	if !holds(paragraph.Lines(), reader.Source()) {
		return
	}
	node := &sourceNode{}
	node.SetLines(paragraph.Lines())
	node.SetBlankPreviousLines(paragraph.HasBlankPreviousLines())
	paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, node)
}

func lineAt(lines *text.Segments, i int, source []byte) []byte {
	line := lines.At(i)
	return source[line.Start:line.Stop]
}

// definitions holds the link reference definitions of a document.
type definitions struct {
	parsed parser.Context
	labels map[linkTarget]string
}

type linkTarget struct{ href, title string }

func readDefinitions(markdown string) *definitions {
	d := &definitions{parsed: parser.NewContext(), labels: map[linkTarget]string{}}
	markdownParser.Parse(text.NewReader([]byte(markdown)), parser.WithContext(d.parsed))
	for _, ref := range d.parsed.References() {
		target := linkTarget{unescape(string(ref.Destination())), unescape(string(ref.Title()))}
		if label, other := string(ref.Label()), d.labels[target]; other == "" || label < other {
			d.labels[target] = label
		}
	}
	return d
}

// excerptContext resolves the references of an excerpt as its whole document would.
type excerptContext struct {
	parser.Context
	document *definitions
}

func (c excerptContext) Reference(label string) (parser.Reference, bool) {
	return c.document.parsed.Reference(label)
}

// parse returns the syntax tree of a document or, given its definitions, of an excerpt.
func parse(markdown []byte, document *definitions) ast.Node {
	context := parser.NewContext()
	if document != nil {
		context = excerptContext{context, document}
	}
	return markdownParser.Parse(text.NewReader(markdown), parser.WithContext(context))
}
