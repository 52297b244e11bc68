package richtext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/schema/value"
)

// spelling is how cautiously blocks are written. The first that reads back right is used.
type spelling int

const (
	natural  spelling = iota // escapes only what is always syntax
	escaped                  // escapes all that might be
	unmarked                 // and leaves emphasis, task boxes and inline objects to the comment
)

// renderer writes the visible part of blocks, without the containers around them.
type renderer struct {
	spelling    spelling
	definitions *definitions
}

// render returns the Markdown for the blocks of one passage, or false if they have no visible form.
func (r renderer) render(blocks []value.Object) (string, bool) {
	var out strings.Builder
	if r.spelling != unmarked {
		out.WriteString(taskBox(blocks[0]))
	}
	for i, block := range blocks {
		if i > 0 {
			out.WriteString(strings.ReplaceAll(block.String("joinedBy"), "\n", "\\\n"))
		}
		text := r.renderBlock(block)
		if text == "" && (typeOf(block) != typeBlock || !opensItem(block)) {
			return "", false
		}
		out.WriteString(text)
	}
	return out.String(), true
}

func taskBox(block value.Object) string {
	checked, isTask := attribute[bool](block, "checked")
	switch {
	case !isTask || !opensItem(block) || !sharesParagraph(block):
		return ""
	case checked:
		return "[x] "
	default:
		return "[ ] "
	}
}

func headingLevel(block value.Object) int {
	return slices.Index(headingStyles, block.String("style")) + 1
}

func sharesParagraph(block value.Object) bool {
	return typeOf(block) == typeImage || typeOf(block) == typeBlock && headingLevel(block) == 0
}

func (r renderer) renderBlock(block value.Object) string {
	switch typeOf(block) {
	case typeBlock:
		if level := headingLevel(block); level > 0 {
			return strings.TrimSuffix(strings.Repeat("#", level)+" "+r.renderInline(block), " ")
		}
		return r.renderInline(block)
	case typeImage:
		image := renderImage(block)
		if href := block.String("link"); href != "" && image != "" {
			return "[" + image + "]" + destination(linkTarget{href: href})
		}
		return image
	case typeCode:
		return renderCode(block)
	case typeTable:
		return r.renderTable(block)
	case typeBreak:
		return "***" // dashes could be taken for front matter or a heading's underline
	case typeHTML:
		return block.String("html")
	case typeMarkdown:
		return block.String("markdown")
	default:
		return ""
	}
}

func renderImage(image value.Object) string {
	if imageURL(image) == "" {
		return ""
	}
	alt := escapeAttribute(image.String("alt"), "`*_~[]<{")
	return "![" + alt + "]" + destination(linkTarget{imageURL(image), image.String("title")})
}

func renderCode(block value.Object) string {
	code, info := block.String("code"), block.String("language")
	if meta := block.String("meta"); meta != "" && info != "" {
		info += " " + meta
	}
	info = strings.NewReplacer("\n", " ", "\r", " ").Replace(info)
	marker := fence(code, '`', 3)
	if strings.Contains(info, "`") {
		marker = fence(code, '~', 3)
	}
	if code != "" {
		code += "\n"
	}
	return marker + info + "\n" + code + marker
}

var columnRules = map[string]string{"left": ":--", "center": ":-:", "right": "--:"}

// renderTable returns "" for a table that is not a plain grid.
func (r renderer) renderTable(table value.Object) string {
	var lines, rules []string
	for i, row := range objectsAt(table, "rows") {
		var cells []string
		for _, cell := range objectsAt(row, "cells") {
			if typeOf(cell) != typeCell {
				return ""
			}
			cells = append(cells, r.renderInline(cell))
			if i == 0 {
				rules = append(rules, cmp.Or(columnRules[cell.String("textAlign")], "---"))
			}
		}
		if len(cells) == 0 || len(cells) != len(rules) {
			return ""
		}
		lines = append(lines, tableLine(cells))
		if i == 0 {
			lines = append(lines, tableLine(rules))
		}
	}
	return strings.Join(lines, "\n")
}

func tableLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
