package richtext

import (
	"bytes"
	"errors"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	output "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var htmlWriter = newHTMLWriter()

// newHTMLWriter returns one with the limits of markdownParser. It keeps raw HTML for the sanitiser to judge.
func newHTMLWriter(more ...goldmark.Extender) goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough),
		goldmark.WithExtensions(more...),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(costlyLineParser{}, 0)),
			parser.WithParagraphTransformers(util.Prioritized(keepAsSource(hasCostlyLines), 0), util.Prioritized(keepAsSource(hasCostlyText), 300)),
		),
		goldmark.WithRendererOptions(html.WithUnsafe(), output.WithNodeRenderers(util.Prioritized(sourceWriter{}, 0))),
	)
}

// sourceWriter shows as plain text what was too costly to parse.
type sourceWriter struct{}

func (sourceWriter) RegisterFuncs(r output.NodeRendererFuncRegisterer) {
	r.Register(kindSource, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		_, err := w.WriteString("<p>" + string(util.EscapeHTML(n.Lines().Value(source))) + "</p>\n")
		return ast.WalkContinue, err
	})
}

var sanitiser = newSanitiser()

func newSanitiser() *bluemonday.Policy {
	return bluemonday.UGCPolicy().AllowURLSchemes("tel").RequireNoFollowOnLinks(false)
}

// Sanitise returns HTML without anything that can run code or restyle its page.
func Sanitise(markup string) string { return sanitiser.Sanitize(markup) }

// ToHTML renders Markdown as sanitised HTML. It fails only if reference links repeat too much.
func ToHTML(markdown string) (string, error) {
	out := newBoundedBuffer(markdown)
	if err := htmlWriter.Convert([]byte(markdown), out); err != nil {
		return "", err
	}
	return Sanitise(out.text.String()), nil
}

type boundedBuffer struct {
	text  bytes.Buffer
	limit int
}

func newBoundedBuffer(markdown string) *boundedBuffer {
	return &boundedBuffer{limit: minExpansion + maxExpansion*len(markdown)}
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > b.limit {
		return 0, errors.New("its HTML would be many times its own size")
	}
	return b.text.Write(data)
}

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
