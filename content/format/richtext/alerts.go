package richtext

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// alertMarker is GitHub's [!NOTE], with the sign for folding that Hugo takes before a title.
var alertMarker = regexp.MustCompile(`^[ \t]*\[!([A-Za-z]+)\][+-]?(?:\s+|$)`)

// alertClasses go on with the kind.
const alertClasses = "alert alert-"

// alerts gives a quote that starts with a marker the classes of its kind, and a title in place of the marker.
type alerts struct{}

func (alerts) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	quote, lines := paragraph.Parent(), paragraph.Lines()
	if quote.Kind() != ast.KindBlockquote || paragraph.PreviousSibling() != nil || lines.Len() == 0 {
		return
	}
	first := lines.At(0)
	marker := alertMarker.FindSubmatch(reader.Source()[first.Start:first.Stop])
	if marker == nil {
		return
	}
	quote.SetAttributeString("class", []byte(alertClasses+strings.ToLower(string(marker[1]))))

	title := ast.NewParagraph()
	title.SetAttributeString("class", []byte("alert-title"))
	if own := text.NewSegment(first.Start+len(marker[0]), first.Stop); !own.IsEmpty() {
		title.Lines().Append(own.TrimRightSpace(reader.Source()))
	}
	quote.InsertBefore(quote, paragraph, title)
	lines.SetSliced(1, lines.Len())
	if lines.Len() == 0 {
		quote.RemoveChild(quote, paragraph)
	}
}

// entitle gives an alert without a title the name of its kind. goldmark takes no such text until it has parsed all.
func entitle(quote *ast.Blockquote) {
	classes, isAlert := quote.AttributeString("class")
	if title := quote.FirstChild(); isAlert && !title.HasChildren() {
		kind := strings.TrimPrefix(string(classes.([]byte)), alertClasses)
		title.AppendChild(title, ast.NewString([]byte(strings.ToUpper(kind[:1])+kind[1:])))
	}
}
