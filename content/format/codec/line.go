package codec

import (
	"sort"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// Lines reads the file once, and then gives the line of the value at a dotted path such as
// "layout.0.title" or, if there is none, that of the nearest value around where it would be.
func (d *Document) Lines() func(path string) int {
	if d.Syntax == "" {
		return func(string) int { return 1 }
	}
	text, file, _ := d.read() // it has been read before
	var starts []int
	for at := 0; at <= len(text); at = tree.LineEnd(text, at) + 1 {
		starts = append(starts, at)
	}
	above, known := d.firstLine()-1, entriesByKey{}
	return func(path string) int {
		line := 1
		for node := &file.Root; path != ""; {
			entry, rest := known.on(node, path)
			if entry == nil {
				break
			}
			line, node, path = above+sort.SearchInts(starts, entry.Lead+1), &entry.Node, rest
		}
		return line
	}
}

// entriesByKey indexes the lists and objects that paths have led through.
type entriesByKey map[*tree.Node]map[string]*tree.Entry

// on returns the entry that a path starts with. A key may hold dots itself.
func (known entriesByKey) on(node *tree.Node, path string) (found *tree.Entry, rest string) {
	if known[node] == nil {
		known[node] = make(map[string]*tree.Entry, len(node.Entries))
		_, isList := node.Value.([]any)
		for i := range node.Entries {
			if e := &node.Entries[i]; isList {
				known[node][strconv.Itoa(i)] = e
			} else if !e.Shadowed {
				known[node][e.Key] = e
			}
		}
	}
	for end := len(path); end >= 0; end = strings.LastIndexByte(path[:end], '.') {
		found = known[node][path[:end]]
		if found != nil {
			return found, strings.TrimPrefix(path[end:], ".")
		}
	}
	return nil, ""
}

// CheckData is Parse for a data file that is none of Galley's business, and so may be a list.
func CheckData(path, source string) ([]RepeatedKey, error) {
	d, err := split(source, dataSyntax(path))
	if err != nil {
		return nil, err
	}
	text, file, err := d.read()
	return d.repeatsIn(text, file.Repeats), err
}

// Placed is a value with the offsets at which it, and each value inside it, is written.
type Placed = tree.Entry

// Place reads a data file of any shape, whose text has LF line ends and no byte order mark. The error is a *SyntaxError.
func Place(path, text string) (Placed, error) {
	syntax := dataSyntax(path)
	file, err := syntax.read(text)
	if err != nil {
		return Placed{}, syntaxError(err, syntax, text, 1)
	}
	return Placed{Node: file.Root}, nil
}
