package codec

import (
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/codec/internal/tree"
)

// Line returns the line of the value at a dotted path such as "layout.0.title"
// or, if there is none, that of the nearest value around where it would be.
func (d *Document) Line(path string) int {
	if d.Syntax == "" {
		return 1
	}
	text, file, _ := d.read() // it has been read before
	line := 1
	for node := &file.Root; path != ""; {
		entry, rest := entryOn(node, path)
		if entry == nil {
			break
		}
		line, node, path = d.firstLine()-1+tree.LineNumber(text, entry.Lead), &entry.Node, rest
	}
	return line
}

// entryOn returns the entry that a path starts with. A key may hold dots itself.
func entryOn(node *tree.Node, path string) (found *tree.Entry, rest string) {
	_, isList := node.Value.([]any)
	for i := range node.Entries {
		e := &node.Entries[i]
		key := e.Key
		if isList {
			key = strconv.Itoa(i)
		}
		if after, starts := strings.CutPrefix(path+".", key+"."); starts && !e.Shadowed && (found == nil || len(key) > len(found.Key)) {
			found, rest = e, strings.TrimSuffix(after, ".")
		}
	}
	return found, rest
}

// BodyLine returns the line of the file for an offset in Body.
func (d *Document) BodyLine(offset int) int {
	return tree.LineNumber(d.Source(), d.layout.bodyStart) + strings.Count(d.Body()[:offset], "\n")
}

// CheckData is Parse for a data file that is none of Galley's business, and so may be a list.
func CheckData(path, source string) ([]RepeatedKey, error) {
	d, err := split(source, dataSyntax(path))
	if err != nil {
		return nil, err
	}
	text, file, err := d.read()
	d.noteRepeats(text, file.Repeats)
	return d.Repeated, err
}
