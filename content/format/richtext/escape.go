package richtext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

var (
	entity      = regexp.MustCompile(`^&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});`)
	itemNumber  = regexp.MustCompile(`^[0-9]{1,9}[.)](\s|$)`)
	blockOpener = regexp.MustCompile("^(#{1,6}(\\s|$)|>|[-+*](\\s|$)|[-=*_ ]+(\n|$)|```|~~~)")
	inlinePunct = byteSet("`*_~[]#")
)

// unescape resolves backslash escapes and character references.
func unescape(source string) string {
	if strings.IndexByte(source, '\\') < 0 && strings.IndexByte(source, '&') < 0 {
		return source
	}
	var text strings.Builder
	for i := 0; i < len(source); i++ {
		if source[i] == '\\' && i+1 < len(source) && util.IsPunct(source[i+1]) {
			i++
		} else if resolved, length := resolveEntity(source[i:]); length > 0 {
			text.WriteString(resolved)
			i += length - 1
			continue
		}
		text.WriteByte(source[i])
	}
	return text.String()
}

// resolveEntity reads the character reference that begins source. The length is 0 if there is none.
func resolveEntity(source string) (text string, length int) {
	if source[0] != '&' {
		return "", 0
	}
	reference := entity.FindString(source[:min(len(source), 34)])
	if reference == "" {
		return "", 0
	}
	name := reference[1 : len(reference)-1]
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		base := 10
		if !util.IsNumeric(digits[0]) {
			base, digits = 16, digits[1:]
		}
		code, _ := strconv.ParseInt(digits, base, 32) // the pattern admits only what fits
		return string(util.ToValidRune(rune(code))), len(reference)
	}
	if named, ok := util.LookUpHTML5EntityByName(name); ok {
		return string(named.Characters), len(reference)
	}
	return "", 0
}

func needsEntity(r rune) bool { return r < ' ' && r != '\t' }

func entityFor(r rune) string { return "&#" + strconv.Itoa(int(r)) + ";" }

// textPlace is where a run of text stands, which decides what in it could be taken for syntax.
type textPlace struct {
	startsLine bool
	endsBlock  bool
	oneLine    bool // in a heading, a cell or an attribute
	// thorough escapes all that might be syntax, and not only what always is.
	thorough bool
}

func escapeText(text string, at textPlace) string {
	var out strings.Builder
	lineStart, opener := -1, -1
	if at.startsLine {
		lineStart = 0
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		rest := text[i+size:]
		if i == lineStart {
			opener = i + openerOffset(text[i:], at.thorough)
		}
		isEdge := i == lineStart || rest == "" && at.endsBlock
		switch {
		case r == '\n' && !at.oneLine && (rest != "" || !at.endsBlock):
			out.WriteString("\\\n")
			lineStart = i + 1
		case needsEntity(r), unicode.IsSpace(r) && isEdge,
			r == '\\' && strings.HasPrefix(rest, "\n"), i == lineStart && isModuleStatement(text[i:]):
			out.WriteString(entityFor(r))
		case i >= lineStart && i == opener, isInlineSyntax(text, i, at.thorough):
			out.WriteString(`\` + text[i:i+1])
		default:
			out.WriteString(text[i : i+size])
		}
		i += size
	}
	return out.String()
}

// openerOffset returns the offset of the byte that would make a line begin a block, or -1.
func openerOffset(line string, thorough bool) int {
	switch {
	case util.IsNumeric(line[0]) && itemNumber.MatchString(line):
		return strings.IndexAny(line, ".)")
	case util.IsPunct(line[0]) && line[0] != '|' && (thorough || blockOpener.MatchString(line)):
		return 0
	default:
		return -1
	}
}

func isInlineSyntax(text string, i int, thorough bool) bool {
	c, rest := text[i], text[i+1:]
	switch c {
	case '\\':
		return rest == "" || util.IsPunct(rest[0]) || rest[0] <= ' ' || rest[0] > '~'
	case '&':
		_, length := resolveEntity(text[i:])
		return length > 0
	case '<':
		return thorough || rest == "" || isLetter(rest[0]) || strings.ContainsAny(rest[:1], "/!?")
	case '{', '%':
		return i > 0 && text[i-1] == '{' || thorough && c == '{'
	case '!':
		return thorough && rest == ""
	case ':', '(': // which could extend a reference just before
		return thorough && i == 0
	default:
		return thorough && inlinePunct[c]
	}
}

// escapeAttribute escapes a link's destination or title, in which special must not appear bare.
func escapeAttribute(text, special string) string {
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		_, entityLength := resolveEntity(text[i:])
		switch {
		case c < ' ':
			out.WriteString(entityFor(rune(c)))
			continue
		case c == '\\' || entityLength > 0 || strings.IndexByte(special, c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(c)
	}
	return out.String()
}

// destination returns the parenthesised part of a link or an image.
func destination(target linkTarget) string {
	href := escapeAttribute(target.href, "()<")
	if strings.Contains(href, " ") || href == "" && target.title != "" {
		href = "<" + escapeAttribute(target.href, "<>") + ">"
	}
	if target.title == "" {
		return "(" + href + ")"
	}
	return "(" + href + ` "` + escapeAttribute(target.title, `"`) + `")`
}

// fence returns a run of c, of at least the given length, that code does not hold.
func fence(code string, c byte, length int) string {
	run := 0
	for i := range len(code) {
		run++
		if code[i] != c {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat(string(rune(c)), length)
}

func codeSpan(code string) string {
	ticks := fence(code, '`', 1)
	isPadded := code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " \t") != ""
	if isPadded || code[0] == '`' || code[len(code)-1] == '`' {
		code = " " + code + " "
	}
	return ticks + code + ticks
}
