package usage

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strings"
)

// inCode finds what templates and MDX name where Markdown sees no link: a
// quoted file name, or a path that follows a tag such as {{ site.baseurl }}.
var inCode = regexp.MustCompile(`["']([^"'\n]+\.\w{2,5})["']|\}\}(/[^\s"')<>]+)|\s([^\s"'{}]+\.\w{2,5})\s[^{}\n]*[%>]\}`)

// namesInCode returns what inCode finds in a text. The expression is slow, so it
// runs only around the lines that may hold a name: from the line end before such
// a line to the end of the line after it, which is as far as a match can reach.
func namesInCode(text string) (names []string) {
	var from, to, at int
	search := func() {
		for _, match := range inCode.FindAllStringSubmatch(text[from:to], -1) {
			names = append(names, cmp.Or(match[1:]...))
		}
	}
	follows := false
	for line := range strings.Lines(text) {
		holds := strings.Contains(line, "}}/") || hasExtension(line)
		if holds && at > to {
			search()
			from = at - 1
		}
		at += len(line)
		if holds || follows {
			to = at
		}
		follows = holds
	}
	search()
	return names
}

// hasExtension reports whether a line has a dot and 2 to 5 letters or digits before a quote or a space.
func hasExtension(line string) bool {
	for {
		_, rest, found := strings.Cut(line, ".")
		if !found {
			return false
		}
		line = strings.TrimLeftFunc(rest, syntax.IsWordChar)
		if length := len(rest) - len(line); length >= 2 && length <= 5 && line != "" && strings.ContainsAny(line[:1], "\"' \t\n\f\r") {
			return true
		}
	}
}
