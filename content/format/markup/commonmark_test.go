package markup_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/galley-cms/galley/content/format/markup"
)

// In each block, @ stands for an address of its own.
var blocks = []string{
	"[a](@) `[b](@)` ![c](<@> 'd')", "[a\nb](\n@) \\[c] <b>[d](@)</b>", "[@]\n\n[@]:\n@", "``[a](@) ` b`` [c](@)", "# [a](@)", "[a](@)\n===",
	"```\n[a](@)\n```", "~~~~\n[a](@)\n~~~\n~~~~", "text\n\n    [a](@)", "[a](@)\n    [b](@)", "<!-- [a](@) -->", "***",
}

// nestedBlocks returns some blocks, of which any may be a quote or a list item that holds more.
func nestedBlocks(random *rand.Rand, depth int) string {
	var parts []string
	for range 1 + random.IntN(3) {
		if depth == 0 || random.IntN(2) == 0 {
			parts = append(parts, strings.ReplaceAll(blocks[random.IntN(len(blocks))], "[@]\n\n[@]:", fmt.Sprintf("[l%d]\n\n[l%[1]d]:", random.Int())))
			continue
		}
		marks := [][2]string{{"> ", "> "}, {"- ", "  "}, {"10. ", "    "}}[random.IntN(3)]
		parts = append(parts, marks[0]+strings.ReplaceAll(nestedBlocks(random, depth-1), "\n", "\n"+marks[1]))
	}
	return strings.Join(parts, "\n\n")
}

func TestTheScannerFindsTheLinksThatAParserDoes(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 1)), 0
	for range 2000 {
		source := nestedBlocks(random, 3)
		for n := 0; strings.Contains(source, "@"); n++ {
			source = strings.Replace(source, "@", fmt.Sprintf("/%d", n), 1)
		}
		if random.IntN(2) == 0 {
			source = strings.ReplaceAll(source, "\n", "\r\n")
		}
		var got, want []string
		for _, address := range markup.Addresses(markup.Dialect{}, source) {
			got = append(got, address)
		}
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if link, isLink := node.(*ast.Link); isLink && entering {
				want = append(want, string(link.Destination))
			} else if image, isImage := node.(*ast.Image); isImage && entering {
				want = append(want, string(image.Destination))
			}
			return ast.WalkContinue, nil
		})
		if !slices.Equal(got, want) {
			t.Fatalf("in\n%s\n got %v\nwant %v", source, got, want)
		}
		compared += len(want)
	}
	if compared < 5000 {
		t.Errorf("only %d links were compared", compared)
	}
}
