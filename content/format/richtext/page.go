package richtext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	output "github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Anchor is the id of the heading or defined term whose text starts at a byte of the Markdown.
type Anchor struct {
	At int
	ID string
}

// language is the start of a code fence's first word, before any options, as in js{1,3} or rust,ignore.
var language = regexp.MustCompile(`^[\w+#.-]+`)

var pageSanitiser = newSanitiser().
	AllowAttrs("id").Matching(regexp.MustCompile(`^\S+$`)).OnElements("h1", "h2", "h3", "h4", "h5", "h6", "dt").
	AllowAttrs("name").Matching(regexp.MustCompile(`^\S+$`)).OnElements("a").
	AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#.-]+$`)).OnElements("code").
	AllowAttrs("class").Matching(regexp.MustCompile(`^(alert alert-[a-z]+|alert-title)$`)).OnElements("blockquote", "p").
	AllowAttrs("class").Matching(regexp.MustCompile(`^(footnotes|footnote-ref|footnote-backref)$`)).OnElements("div", "a").
	AllowAttrs("role").Matching(regexp.MustCompile(`^doc-(endnotes|noteref|backlink)$`)).OnElements("div", "a").
	AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input").
	AllowAttrs("checked", "disabled").OnElements("input")

// syntaxes are those that not every text is read for.
type syntaxes struct{ definitionLists, footnotes bool }

var pageWriters = map[syntaxes]goldmark.Markdown{
	{}:                      newHTMLWriter(taskBoxesAndAlerts{}),
	{definitionLists: true}: newHTMLWriter(taskBoxesAndAlerts{}, definitionLists{}),
	{footnotes: true}:       newHTMLWriter(taskBoxesAndAlerts{}, footnotes),
	{true, true}:            newHTMLWriter(taskBoxesAndAlerts{}, definitionLists{}, footnotes),
}

// footnotePrefixKey is where a document keeps its [Page.FootnotePrefix].
const footnotePrefixKey = "footnotePrefix"

var footnotes = extension.NewFootnote(extension.WithFootnoteIDPrefixFunction(func(node ast.Node) []byte {
	prefix, _ := node.OwnerDocument().Meta()[footnotePrefixKey].(string)
	return []byte(prefix)
}))

type taskBoxesAndAlerts struct{}

func (taskBoxesAndAlerts) Extend(m goldmark.Markdown) {
	m.Parser().AddOptions(
		parser.WithInlineParsers(util.Prioritized(taskBoxParser{extension.NewTaskCheckBoxParser()}, 0)),
		parser.WithParagraphTransformers(util.Prioritized(alerts{}, 400)),
	)
	m.Renderer().AddOptions(output.WithNodeRenderers(util.Prioritized(extension.NewTaskCheckBoxHTMLRenderer(), 500)))
}

// Page is what the HTML of a text takes from its site.
type Page struct {
	// Anchors are in order.
	Anchors []Anchor
	// DefinitionLists is set if a line that starts with a colon defines the term above it.
	DefinitionLists bool
	// FootnotePrefix starts the ids of its footnotes.
	FootnotePrefix string
}

// ToPageHTML is ToHTML for the text of a page: headings and terms get their anchors, and code its language as a class.
// Footnotes, task boxes and alerts are rendered as on GitHub.
func ToPageHTML(markdown string, page Page) (string, error) {
	source := []byte(markdown)
	writer := pageWriters[syntaxes{page.DefinitionLists, hasFootnotes(markdown)}]
	document := writer.Parser().Parse(text.NewReader(source))
	document.OwnerDocument().AddMeta(footnotePrefixKey, page.FootnotePrefix)
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which returns no error
		if entering {
			annotate(node, source, page.Anchors)
		}
		return ast.WalkContinue, nil
	})
	out := newBoundedBuffer(markdown)
	if err := writer.Renderer().Render(out, source, document); err != nil {
		return "", err
	}
	return pageSanitiser.Sanitize(out.text.String()), nil
}

// hasFootnotes is false for a text with too many, since goldmark compares each with all others.
func hasFootnotes(markdown string) bool {
	marks := strings.Count(markdown, "[^")
	return marks > 0 && marks <= maxFootnoteMarks
}

func annotate(node ast.Node, source []byte, anchors []Anchor) {
	switch node := node.(type) {
	case *ast.Heading, *extended.DefinitionTerm:
		if node.Lines().Len() == 0 {
			return
		}
		line := node.Lines().At(0)
		i, _ := slices.BinarySearchFunc(anchors, line.Start, func(a Anchor, at int) int { return a.At - at })
		if i < len(anchors) && anchors[i].At < line.Stop {
			node.SetAttributeString("id", []byte(anchors[i].ID))
		}
	case *ast.Blockquote:
		entitle(node)
	case *ast.FencedCodeBlock:
		if node.Info != nil {
			info := &node.Info.Segment
			info.Stop = info.Start + len(language.Find(info.Value(source)))
		}
	}
}
