package richtext

import (
	"regexp"
	"slices"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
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
	AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#.-]+$`)).OnElements("code")

var termsWriter = newHTMLWriter(definitionLists{})

// Page is what the HTML of a text takes from its site.
type Page struct {
	// Anchors are in order.
	Anchors []Anchor
	// DefinitionLists is set if a line that starts with a colon defines the term above it.
	DefinitionLists bool
}

// ToPageHTML is ToHTML for the text of a page: headings and terms get their anchors, and code its language as a class.
func ToPageHTML(markdown string, page Page) (string, error) {
	source, writer := []byte(markdown), htmlWriter
	if page.DefinitionLists {
		writer = termsWriter
	}
	document := writer.Parser().Parse(text.NewReader(source))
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
	case *ast.FencedCodeBlock:
		if node.Info != nil {
			info := &node.Info.Segment
			info.Stop = info.Start + len(language.Find(info.Value(source)))
		}
	}
}
