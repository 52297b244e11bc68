package codec

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// SyntaxError says why a file cannot be read.
type SyntaxError struct {
	Line   int // in the file, counting from 1
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// EditError says why an edit cannot be made: the file cannot hold a value, or
// cannot take it without harm to others. Its text is fit to show to the caller.
type EditError struct {
	Field  string // a dotted path; "" if the body or the whole file is at fault
	Reason string
}

func (e *EditError) Error() string {
	if e.Field == "" {
		return e.Reason
	}
	return e.Field + ": " + e.Reason
}

// syntaxError places an error of a text that starts on firstLine of its file.
func syntaxError(err error, syntax Syntax, text string, firstLine int) error {
	cause, ok := errors.AsType[*tree.Error](err)
	if !ok {
		return &SyntaxError{firstLine, err.Error()}
	}
	if parserDepth.MatchString(cause.Reason) {
		return &SyntaxError{firstLine - 1 + cause.Line, tree.TooDeep}
	}
	rest := strings.SplitAfterN(text, "\n", cause.Line)
	return &SyntaxError{firstLine - 1 + cause.Line, cause.Reason + hint(syntax, rest[len(rest)-1])}
}

// parserDepth is how the parsers report a limit of their own, which lies far beyond ours.
var parserDepth = regexp.MustCompile(`exceeded max depth|nested more than the maximum`)

var trailingComma = regexp.MustCompile(`^[^\n]*,\s*[\]}]`)

// hint names the usual slips that parsers describe badly. rest starts at the faulty line.
func hint(syntax Syntax, rest string) string {
	switch line := lineAt(rest, 0); {
	case strings.Contains(line, "\u00A0"):
		return " (the line has a no-break space)"
	case strings.HasPrefix(line, "```"):
		return " (remove the Markdown code fence)"
	case strings.Contains(strings.TrimRight(line, "\r\n"), "\r"):
		return " (" + loneCR + ")"
	case syntax == JSON && strings.HasPrefix(strings.TrimSpace(line), "//"):
		return " (JSON has no comments)"
	case syntax == YAML && strings.Contains(tree.Indent(line), "\t"):
		return " (YAML is indented with spaces, not tabs)"
	case syntax == JSON && trailingComma.MatchString(rest):
		return " (JSON allows no comma before a closing bracket)"
	default:
		return ""
	}
}

// within returns the dotted path of a member or item of the value at path.
func within(path, step string) string {
	if path == "" || step == "" {
		return path + step
	}
	return path + "." + step
}
