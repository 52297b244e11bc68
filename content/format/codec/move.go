package codec

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

// ApplyMove is ApplyToTree for an edit that takes a list's item to another list. The item is the one with that id under
// key. Its lines go along as they are written, with the comments in them and right above them.
func (d *Document) ApplyMove(set value.Object, key, id string) (*Document, error) {
	if moved := d.withItemCarried(set, key, id); moved != nil {
		return moved, nil
	}
	return d.ApplyToTree(set)
}

// withItemCarried returns nil if there is no comment to carry, or if either place is written in brackets.
func (d *Document) withItemCarried(set value.Object, key, id string) *Document {
	if d.dataSyntax() != YAML || !strings.Contains(d.Source(), "#") {
		return nil
	}
	from, found := findItem(d.Source(), key, id)
	if !found {
		return nil
	}
	bare, err := parse(from.text[:from.top]+from.text[from.start:from.end]+from.text[from.bottom:], YAML)
	if err == nil {
		bare, err = bare.ApplyToTree(set)
	}
	if err != nil {
		return nil
	}
	to, found := findItem(bare.Source(), key, id)
	if !found {
		return nil
	}
	lines := reindented(from.text[from.top:from.bottom], from.column, to.column)
	text := to.text[:to.start] + lines + to.text[to.end:]
	if strings.Contains(d.Source(), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	moved, err := parse(text, YAML)
	if err != nil || !value.Equal(moved.Fields, bare.Fields) {
		return nil
	}
	return moved
}

// itemLines is where an item of a block list lies in a text with LF line ends.
type itemLines struct {
	text string
	// column is that of its dash.
	column int
	// start and end bound its own lines, and top and bottom those with the comments above and the indented ones below.
	top, start, end, bottom int
}

func findItem(source, key, id string) (at itemLines, found bool) {
	text := strings.TrimSuffix(strings.ReplaceAll(source, "\r\n", "\n"), "\n") + "\n"
	file, err := YAML.read(text)
	if err != nil {
		return at, false
	}
	item := itemIn(file.Root, key, id)
	if item == nil {
		return at, false
	}
	at = itemLines{text: text, start: tree.LineStart(text, item.Lead), end: tree.LineEnd(text, item.End-1) + 1}
	at.column, at.top, at.bottom = item.Lead-at.start, at.start, at.end
	for at.top > 0 && commentColumn(text[tree.LineStart(text, at.top-1):]) == at.column {
		at.top = tree.LineStart(text, at.top-1)
	}
	for commentColumn(text[at.bottom:]) > at.column {
		at.bottom = tree.LineEnd(text, at.bottom) + 1
	}
	return at, strings.HasPrefix(strings.TrimLeft(text[at.start:], " "), "-")
}

func itemIn(node tree.Node, key, id string) *tree.Entry {
	_, isList := node.Value.([]any)
	for i, entry := range node.Entries {
		if object, _ := entry.Value.(value.Object); isList && node.Style == tree.Block && object.String(key) == id {
			return &node.Entries[i]
		}
		if item := itemIn(entry.Node, key, id); item != nil {
			return item
		}
	}
	return nil
}

// commentColumn returns where the comment is that a text starts with, or -1.
func commentColumn(text string) int {
	rest := strings.TrimLeft(text, " ")
	if !strings.HasPrefix(rest, "#") {
		return -1
	}
	return len(text) - len(rest)
}

func reindented(lines string, from, to int) string {
	var moved strings.Builder
	for line := range strings.Lines(lines) {
		if rest, isIndented := strings.CutPrefix(line, strings.Repeat(" ", from)); isIndented && line != "\n" {
			line = strings.Repeat(" ", to) + rest
		}
		moved.WriteString(line)
	}
	return moved.String()
}
