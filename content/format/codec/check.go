package codec

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/format/codec/internal/tomlfile"
	"github.com/galley-cms/galley/content/format/codec/internal/tree"
	"github.com/galley-cms/galley/schema/value"
)

var jsonNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$`)

// checkValue says why a file of the given syntax cannot hold v, if it cannot.
func checkValue(v any, syntax Syntax, depth int) *EditError {
	if !tree.IsScalar(v) && depth > tree.MaxDepth {
		return &EditError{Reason: tree.TooDeep}
	}
	switch v := v.(type) {
	case value.Object:
		seen := make(map[string]bool)
		for _, m := range v {
			err := checkValue(m.Value, syntax, depth+1)
			if seen[m.Key] || !utf8.ValidString(m.Key) {
				err = &EditError{Reason: "the key is repeated or is not valid UTF-8"}
			}
			if err != nil {
				return &EditError{within(m.Key, err.Field), err.Reason}
			}
			seen[m.Key] = true
		}
	case []any:
		for i, item := range v {
			if err := checkValue(item, syntax, depth+1); err != nil {
				return &EditError{within(strconv.Itoa(i), err.Field), err.Reason}
			}
		}
	default:
		if err := checkScalar(v, syntax); err != nil {
			return &EditError{Reason: err.Error()}
		}
	}
	return nil
}

func checkScalar(v any, syntax Syntax) error {
	switch v := v.(type) {
	case nil, bool:
	case string:
		if !utf8.ValidString(v) {
			return errors.New("the text is not valid UTF-8")
		}
	case value.Number:
		if !jsonNumber.MatchString(string(v)) {
			return fmt.Errorf("%q is not a number", v)
		}
	default:
		return fmt.Errorf("a file cannot hold a Go %T", v)
	}
	if syntax == TOML {
		return tomlfile.CheckScalar(v)
	}
	return nil
}

// checkResult compares an edit of d, as it was read back, with what was asked for.
func (d *Document) checkResult(next *Document, readErr error, fields value.Object, body string) error {
	if cause, failed := errors.AsType[*SyntaxError](readErr); failed {
		return &EditError{Reason: "the file would not be readable after this edit: " + cause.Reason}
	}
	if next.Body() != body {
		return &EditError{Reason: "the body would not read back as it was given"}
	}
	if value.Equal(next.Fields, fields) {
		return nil
	}
	reason := "it would not read back as it should; edit the file by hand"
	if d.Syntax == YAML && anchorUse.MatchString(d.matter()) {
		reason = "it shares its value with another key through a YAML anchor, and would not end up as asked; set both, or edit the file by hand"
	}
	return &EditError{firstDifference(fields, next.Fields), reason}
}

var anchorUse = regexp.MustCompile(`(?:^|[\s\[,])(?:\*\w|<<)`)

// firstDifference returns the dotted path of a member in which two unequal values differ.
func firstDifference(a, b any) string {
	x, _ := a.(value.Object)
	y, _ := b.(value.Object)
	if x == nil || y == nil {
		return ""
	}
	switch differing, lacking := value.Changes(y, x); {
	case len(differing) > 0:
		return within(differing[0].Key, firstDifference(differing[0].Value, y.At(differing[0].Key)))
	case len(lacking) > 0:
		return lacking[0]
	}
	return ""
}
