package shape

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
)

// The limits of the JSON in a call. Each value takes tens of bytes once it is
// decoded, however short it is, so a limit on bytes alone would not bound memory.
const (
	MaxValues = 1_000_000
	// MaxDepth leaves room around a value that nests as deep as a file may.
	MaxDepth = 256
)

// CheckSize refuses JSON that is past the limits, without decoding it. Other faults are left to its reader.
func CheckSize(text []byte) error {
	if len(text) <= 2*MaxValues && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= MaxDepth {
		return nil
	}
	in := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; values <= MaxValues; {
		kind, start := in.PeekKind(), in.InputOffset()
		inside, length := in.StackIndex(in.StackDepth())
		if _, err := in.ReadToken(); err != nil {
			return nil //nolint:nilerr // the end, or a fault that is not one of size
		}
		if isName := inside == '{' && length%2 == 0; !isName && kind != ']' {
			values += 1 + valuesInString(text[start:in.InputOffset()])
		}
		if in.StackDepth() > MaxDepth {
			return fault.New(fault.TooLarge, "The JSON nests more than %d levels deep. Flatten it.", MaxDepth)
		}
	}
	return fault.New(fault.TooLarge, "The JSON has more than %d values. Send less at a time, and long rich text as Markdown.", MaxValues)
}

// valuesInString estimates what a token holds if it is a string that may be taken for an object or an array.
func valuesInString(token []byte) int {
	_, text, _ := bytes.Cut(token, []byte(`"`))
	text = bytes.TrimLeft(text, ` \nrt`)
	if len(text) == 0 || text[0] != '[' && text[0] != '{' {
		return 0
	}
	return bytes.Count(text, []byte(","))
}
