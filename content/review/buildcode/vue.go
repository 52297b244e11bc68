package buildcode

import (
	"regexp"
	"strings"
)

const vueCode = "Vue code"

// Markdown turns an escaped brace, or the entity of one, into the brace itself.
const openBrace = `(?:\\?\{|&(?:#0*123|#[xX]0*7[bB]|lbrace|lcub);)`

var (
	interpolation = regexp.MustCompile(`(?s)^` + openBrace + `{2}.*?(?:\}\}|\z)`)
	vueBlock      = regexp.MustCompile(`(?is)^<(?:script\b.*?(?:</script>|\z)|style\b.*?(?:</style>|\z))`)
	htmlTag       = regexp.MustCompile(`^<[a-zA-Z](?:[^>"']|"[^"]*"|'[^']*')*>?`)
	attributeList = regexp.MustCompile(`^\{[^{}\n]*\}`)
	quotedValue   = regexp.MustCompile(`=\s*(?:"[^"]*"|'[^']*')`)
	directive     = regexp.MustCompile(`[\s/{](?:v-(?:[^p]|p[^r])|[:@.#](?:\[|[^\s=]+\s*=))`)
	// longHTML starts a block of HTML that a blank line does not end.
	longHTML = regexp.MustCompile(`(?i)<(?:pre\b|textarea\b|\?|![^-])`)
)

// vuePieces finds what Vue would run in a page of Markdown. Fences, code spans and comments run nothing.
func vuePieces(text string) []piece { return (&mdxScanner{text: toLF(text), vue: true}).scan() }

// vueLine scans from the start of a line, which may be the start of a fence.
func (s *mdxScanner) vueLine(line string, fence []string) {
	const codeIndent = 4
	s.inHTML = s.inHTML || strings.HasPrefix(strings.TrimLeft(line, " \t>*+-.)0123456789"), "<")
	isIndentedCode := indentOf(line)-s.around.floor(indentOf(line)) >= codeIndent
	if fence != nil && !s.doubtsFences && !s.inHTML && !isIndentedCode && !strings.Contains(fence[3], "-vue") {
		s.vueText(s.at+len(line)-len(fence[3]), s.at+len(line)) // a label goes into the page
		s.skipFence(columnAfter(fence[1]), fence[2])
		return
	}
	s.doubtsFences = s.doubtsFences || strings.Contains(line, "```") || strings.Contains(line, "~~~")
	s.doubtsSpans = s.doubtsSpans || s.inHTML || isIndentedCode || s.doubtsFences
	s.vueText(s.at, s.at+len(line))
}

// vueText leaves s.at after the end of the line, or of what starts on it and runs on.
func (s *mdxScanner) vueText(from, lineEnd int) {
	for s.at = from; s.at < len(s.text) && (s.at < lineEnd || s.text[s.at] != '\n'); {
		s.at += max(1, s.vueItem(s.text[s.at:]))
	}
	s.at++
}

// vueItem returns the length of what starts rest, or 0 if that is plain text.
func (s *mdxScanner) vueItem(rest string) int {
	take := func(text string) int {
		s.pieces = append(s.pieces, piece{vueCode, text})
		return len(text)
	}
	switch rest[0] {
	case '`':
		length := s.span(rest)
		s.doubtsSpans = length == 0
		return length
	case '<':
		return s.vueMarkup(rest, take)
	case ']': // a backtick in an address opens no span
		address, _, _ := strings.Cut(rest[:min(len(rest), 2000)], ")")
		s.doubtsSpans = s.doubtsSpans || strings.HasPrefix(rest, "](") && strings.Contains(address, "`")
	case '\\', '{', '&':
		if code := interpolation.FindString(rest); code != "" {
			return take(code)
		}
		if list := attributeList.FindString(rest); hasDirective(list) {
			return take(list)
		}
		if strings.HasPrefix(rest, "\\`") || strings.HasPrefix(rest, `\\`) {
			s.doubtsSpans = true
		}
	}
	return 0
}

func (s *mdxScanner) vueMarkup(rest string, take func(string) int) int {
	if strings.HasPrefix(rest, "<!--") && !s.doubtsFences {
		comment, _, _ := strings.Cut(rest, "-->")
		isBlock := s.at == 0 || s.text[s.at-1] == '\n'
		if isBlock {
			return len(comment)
		}
		s.doubtsFences = len(comment) > maxTagBytes || strings.Contains(comment, "\n")
	}
	if block := vueBlock.FindString(rest); block != "" {
		return take(block)
	}
	s.doubtsFences = s.doubtsFences || longHTML.MatchString(rest[:min(len(rest), len("<textarea>"))])
	tag := htmlTag.FindString(rest[:min(len(rest), maxTagBytes)])
	if hasDirective(tag) || len(tag) == maxTagBytes {
		return take(tag)
	}
	s.doubtsSpans = s.doubtsSpans || strings.Contains(tag, "`")
	return 0
}

// maxTagBytes is the length from which a tag is taken for code unread.
const maxTagBytes = 2000

func hasDirective(tag string) bool {
	return directive.MatchString(quotedValue.ReplaceAllString(tag, "= "))
}
