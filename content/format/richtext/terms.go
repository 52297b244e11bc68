package richtext

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	output "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// definitionLists is goldmark's extension of that name, within this package's limits.
type definitionLists struct{}

func (definitionLists) Extend(m goldmark.Markdown) {
	m.Parser().AddOptions(parser.WithBlockParsers(
		util.Prioritized(boundedTermsParser{extension.NewDefinitionListParser()}, 101),
		util.Prioritized(extension.NewDefinitionDescriptionParser(), 102),
	))
	m.Renderer().AddOptions(output.WithNodeRenderers(util.Prioritized(extension.NewDefinitionListHTMLRenderer(), 500)))
}

// boundedTermsParser judges terms itself, since a paragraph that becomes terms passes no transformer.
type boundedTermsParser struct{ parser.BlockParser }

func (p boundedTermsParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if depthOf(parent) >= maxDepth {
		return nil, parser.NoChildren
	}
	if terms, isParagraph := parent.LastChild().(*ast.Paragraph); isParagraph {
		// The count of lines comes first: each further line that starts with a colon asks again.
		if terms.Lines().Len() > maxTerms || hasCostlyText(terms.Lines(), reader.Source()) {
			return nil, parser.NoChildren
		}
	}
	return p.BlockParser.Open(parent, reader, pc)
}
