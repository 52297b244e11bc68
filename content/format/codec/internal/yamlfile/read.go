// Package yamlfile reads YAML and edits it in place. yaml.v3 is the authority on
// what a text means, but is never asked to write one, because it would lose the layout.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// Read parses text. A text of only comments holds null.
func Read(text string) (tree.File, error) {
	file, _, err := read(text)
	return file, err
}

// read also reports whether the places in the tree can be relied on for an edit.
func read(text string) (file tree.File, placed bool, err error) {
	if file, ok := readSimple(text); ok || text == "" {
		return file, true, nil
	}
	return readAny(text)
}

func readAny(text string) (file tree.File, placed bool, err error) {
	document, err := decode(text)
	if err != nil {
		document, err = decodeWithStandIns(text, err)
	}
	if err != nil || document == nil {
		return tree.File{}, true, err
	}
	w := walker{cursor: cursor{text: text}}
	w.skipPreamble()
	w.file.Root, err = w.node(document, 0)
	return w.file, !w.lost, err
}

// decode returns the root of the only document in text, or nil if it has none.
func decode(text string) (root *yaml.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil { // yaml.v3 panics on some malformed texts
			root, err = nil, &tree.Error{Line: 1, Reason: fmt.Sprint("malformed YAML: ", cause)}
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, explain(text, err)
		}
		if n := document.Content[0]; root == nil {
			root = n
		} else if n.Kind != yaml.ScalarNode || n.Value != "" {
			return nil, &tree.Error{Line: document.Line, Reason: "a second YAML document starts here; a file can hold only one"}
		}
	}
}

var (
	errorForm     = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	// yaml.v3 counts lines from 0 in the errors of its parser, and from 1 in those of its scanner.
	parserReason = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)|^found undefined tag handle`)
)

// explain finds the line of an error, which yaml.v3 gives only as text or not at all.
func explain(text string, err error) error {
	parts := errorForm.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // 0 if there is none
	reason := parts[2]
	switch anchor := unknownAnchor.FindStringSubmatch(reason); {
	case anchor != nil:
		line = tree.LineNumber(text, max(strings.Index(text, "*"+anchor[1]), 0))
	case parserReason.MatchString(reason):
		line++
	case strings.HasPrefix(reason, "control characters"):
		isControl := func(r rune) bool { return !tree.PrintableBut(string(r), "\t\n\r\u0085\u2028\u2029\uFEFF") }
		line = tree.LineNumber(text, max(strings.IndexFunc(text, isControl), 0))
	case strings.HasPrefix(reason, "mapping values are not allowed"):
		reason += `; a value that holds ": " needs quotes`
	}
	return &tree.Error{Line: max(line, 1), Reason: reason}
}
