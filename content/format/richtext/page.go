package richtext

import (
	"regexp"
	"slices"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Anchor is the id of the heading whose text starts at a byte of the Markdown.
type Anchor struct {
	At int
	ID string
}

// language is the start of a code fence's first word, before any options, as in js{1,3} or rust,ignore.
var language = regexp.MustCompile(`^[\w+#.-]+`)

var pageSanitiser = newSanitiser().
	AllowAttrs("id").Matching(regexp.MustCompile(`^\S+$`)).OnElements("h1", "h2", "h3", "h4", "h5", "h6").
	AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#.-]+$`)).OnElements("code")

// ToPageHTML is ToHTML for the text of a page: headings get their anchors, which are in order, and code its language as a class.
func ToPageHTML(markdown string, anchors []Anchor) (string, error) {
	source := []byte(markdown)
	document := htmlWriter.Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which returns no error
		if entering {
			annotate(node, source, anchors)
		}
		return ast.WalkContinue, nil
	})
	out := newBoundedBuffer(markdown)
	if err := htmlWriter.Renderer().Render(out, source, document); err != nil {
		return "", err
	}
	return pageSanitiser.Sanitize(out.text.String()), nil
}

func annotate(node ast.Node, source []byte, anchors []Anchor) {
	switch node := node.(type) {
	case *ast.Heading:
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
