package codec

import "github.com/galley-cms/galley/content/format/codec/internal/tree"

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
