package markup

import (
	"html"
	"iter"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Form is how a link names its target.
type Form int

// The forms of a link.
const (
	// Plain is a URL or a relative path, in Markdown or in href.
	Plain Form = iota
	// Embedded is that of an image, or of src, srcset, an object's data or a style's url().
	Embedded
	// Guessed is a bare address, or a quoted path in a tag or import, which may mean something else.
	Guessed
	// Named is a file's name in a tag or a field. A template decides in which folder to look for it.
	Named
	// Wiki is the name in [[name]].
	Wiki
	// Snippet is a file whose text takes the place of the line.
	Snippet
	// DocumentID is the value of a field that takes the id of a Docusaurus document.
	DocumentID
	// ContentPath is the value of a field that takes a file's path from the top of the content folder.
	ContentPath
	// HugoRef is the argument of ref or relref.
	HugoRef
	// JekyllLink is the argument of link.
	JekyllLink
	// JekyllPost is the argument of post_url.
	JekyllPost
)

// Link is the place of a target as written, with its query and fragment.
// Where the fragment follows a tag, as in {% link a.md %}#b, the tag's end is part of it.
type Link struct {
	Span
	Form Form
}

// escape is Markdown's or HTML's way to spell a character, or JSON's in a comment that holds a block.
var escape = regexp.MustCompile(`\\[[:punct:]]|\\u[0-9a-f]{4}|&#?\w+;`)

// Unescape returns the address that a target stands for. Percent escapes are part of that, and stay.
func Unescape(target string) string {
	if !strings.ContainsAny(target, `\&`) {
		return target
	}
	return escape.ReplaceAllStringFunc(target, func(escaped string) string {
		switch {
		case escaped[0] == '&':
			return html.UnescapeString(escaped)
		case escaped[1] == 'u':
			code, _ := strconv.ParseUint(escaped[2:], 16, 16) // the pattern has checked it
			return string(rune(code))
		}
		return escaped[1:]
	})
}

// Cut splits a target into its path, and all that follows: a query, a tag's end, and a fragment.
func Cut(form Form, target string) (path, end string) {
	if tagEnd := strings.Index(target, "}#"); tagEnd >= 0 {
		path = target[:strings.IndexAny(target[:tagEnd]+`"`, "\"'`")]
		path = strings.TrimRight(path, " \t-%>}")
		return path, target[len(path):]
	}
	for at := range len(target) {
		isEntity := at > 0 && target[at-1] == '&'
		if target[at] == '#' && !isEntity || target[at] == '?' && form != Wiki {
			return target[:at], target[at:]
		}
	}
	return target, ""
}

// Addresses yields what each link of a text stands for.
func Addresses(d Dialect, text string) iter.Seq2[Form, string] {
	return func(yield func(Form, string) bool) {
		if !strings.ContainsAny(text, "[<{/") {
			return
		}
		for _, link := range Scan(d, text).Links {
			path, end := Cut(link.Form, link.In(text))
			if !yield(link.Form, Unescape(path+end[max(0, strings.IndexAny(end, "?#")):])) {
				return
			}
		}
	}
}

// Images returns the addresses of the files that a text shows.
func Images(d Dialect, text string) (addresses []string) {
	if !strings.Contains(text, "![") && !strings.ContainsAny(text, "<{") {
		return nil
	}
	for form, address := range Addresses(d, text) {
		if form == Embedded {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// ScanValue is Scan for the value of a field, which may be a path or a file's name as a whole.
func ScanValue(d Dialect, text string) *Outline {
	whole := func(form Form) *Outline { return &Outline{Links: []Link{{Span{End: len(text)}, form}}, text: text} }
	switch {
	case IsPath(text):
		return whole(Guessed)
	case strings.ContainsAny(text, "[<{:"):
		return Scan(d, text)
	case isFileName(text):
		return whole(Named)
	}
	return &Outline{text: text}
}

// IsPath reports whether a value of unknown meaning has the looks of a path on the site.
func IsPath(value string) bool {
	rest := strings.TrimLeft(strings.TrimPrefix(value, "@site"), ".@~")
	return len(rest) > 1 && rest[0] == '/' && !strings.ContainsAny(rest, " \t\r\n{")
}

// maxName is the longest name that a file system gives a file.
const maxName = 255

// isFileName reports whether a value ends as the name of a file does.
func isFileName(value string) bool {
	extension := path.Ext(value)
	return len(extension) > 1 && len(extension) < len(value) && extensionLength(extension[1:]) == len(extension)-1 &&
		len(path.Base(value)) <= maxName && !strings.ContainsAny(value, "\n{<")
}

// extensionLength measures the 2 to 5 letters and digits, not all digits, that a text starts with. It returns 0 for none.
func extensionLength(text string) int {
	length, hasLetter := 0, false
	for length < len(text) && isWordByte(text[length]) {
		length, hasLetter = length+1, hasLetter || isLetter(text[length])
	}
	if !hasLetter || length < 2 || length > 5 {
		return 0
	}
	return length
}

// FileNames yields what may be the name or the address of a file in any source: a template,
// a style sheet, a script or settings. A quoted name that holds spaces comes whole as well.
func FileNames(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start, quote := 0, -1
		for at := 0; at < len(text); at++ {
			switch c := text[at]; {
			case c == '"' || c == '\'' || c == '`':
				start, quote = at+1, at
			case c <= ' ' || strings.IndexByte(`()[]{}<>=,;|\`, c) >= 0:
				start = at + 1
			case c == '.' && at > start && at-start <= maxReach:
				end := at + 1 + extensionLength(text[at+1:])
				if end == at+1 || end < len(text) && strings.IndexByte("/(-_", text[end]) >= 0 {
					continue
				}
				if !yield(Span{start, end}) {
					return
				}
				isQuoted := quote >= 0 && end < len(text) && text[end] == text[quote]
				if isQuoted && quote+1 < start && end-quote <= maxName && !yield(Span{quote + 1, end}) {
					return
				}
			}
		}
	}
}

// Edit puts other text in the place of a span.
type Edit struct {
	Span
	Text string
}

// Splice makes edits, which are in order and apart.
func Splice(text string, edits []Edit) string {
	if len(edits) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String()
}
