package richtext

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"

	"github.com/galley-cms/galley/schema/value"
)

type tokenKind int

const (
	textToken   tokenKind = iota
	codeToken             // the content of a code span
	sourceToken           // written as it is
	linkToken             // either end of a link
	openToken             // begins emphasis
	closeToken            // ends it
)

type token struct {
	kind tokenKind
	text string
}

var autolinkable = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]{1,31}:[^\s<>]+$`)

// inlineWriter nests the marks of a block's runs into a list of tokens.
type inlineWriter struct {
	renderer
	links  map[string]linkTarget
	tokens []token
	open   []string // marks, outermost first
	starts []int    // the token that began each
}

func (r renderer) renderInline(holder value.Object) string {
	w := inlineWriter{renderer: r, links: linksOf(holder)}
	runs := r.runsOf(holder, w.links)
	for i, run := range runs {
		w.closeMarks(stayingOpen(w.open, runs[i:]))
		for _, mark := range opening(w.open, runs[i:]) {
			w.openMark(mark)
		}
		w.tokens = append(w.tokens, token{run.kind, run.text})
	}
	w.closeMarks(0)

	tokens := joinTokens(w.tokens)
	r.escapeTokens(tokens, holder)
	flankDelimiters(tokens)
	var out strings.Builder
	for _, t := range tokens {
		out.WriteString(t.text)
	}
	return out.String()
}

func (w *inlineWriter) openMark(mark string) {
	opener := token{openToken, delimiters[mark]}
	switch last := len(w.tokens) - 1; {
	case opener.text == "":
		opener = token{linkToken, "["}
	case mark == markEm && last >= 0 && w.tokens[last] == token{openToken, "**"}:
		opener.text = "_" // three asterisks would put the emphasis outside
	}
	w.open, w.starts = append(w.open, mark), append(w.starts, len(w.tokens))
	w.tokens = append(w.tokens, opener)
}

func (w *inlineWriter) closeMarks(keep int) {
	for i := len(w.open) - 1; i >= keep; i-- {
		if target, isLink := w.links[w.open[i]]; isLink {
			w.closeLink(w.starts[i], target)
		} else {
			w.tokens = append(w.tokens, token{closeToken, w.tokens[w.starts[i]].text})
		}
	}
	w.open, w.starts = w.open[:keep], w.starts[:keep]
}

// closeLink prefers the short forms: an autolink, or a reference that the document defines.
func (w *inlineWriter) closeLink(start int, target linkTarget) {
	closer := "]" + destination(target)
	if w.spelling == natural {
		content := w.tokens[start+1:]
		if label := w.definitions.labels[target]; label != "" {
			closer = "][" + label + "]"
		} else if slices.Equal(content, []token{{textToken, target.href}}) && target.title == "" && autolinkable.MatchString(target.href) {
			w.tokens[start], content[0].kind, closer = token{linkToken, "<"}, linkToken, ">"
		}
	}
	w.tokens = append(w.tokens, token{linkToken, closer})
}

// joinTokens merges neighbouring texts, and neighbouring code, since escapes depend on what follows.
func joinTokens(tokens []token) []token {
	var joined []token
	for len(tokens) > 0 {
		kind, texts := tokens[0].kind, []string{tokens[0].text}
		for (kind == textToken || kind == codeToken) && len(texts) < len(tokens) && tokens[len(texts)].kind == kind {
			texts = append(texts, tokens[len(texts)].text)
		}
		joined, tokens = append(joined, token{kind, strings.Join(texts, "")}), tokens[len(texts):]
	}
	return joined
}

func (r renderer) escapeTokens(tokens []token, holder value.Object) {
	inCell := typeOf(holder) == typeCell
	at := textPlace{oneLine: inCell || headingLevel(holder) > 0, thorough: r.spelling != natural}
	for i := range tokens {
		t := &tokens[i]
		switch t.kind {
		case textToken:
			at.startsLine, at.endsBlock = i == 0 || strings.HasSuffix(strings.TrimRight(tokens[i-1].text, " "), "\n"), i == len(tokens)-1
			t.text = escapeText(t.text, at)
		case codeToken:
			t.text = codeSpan(t.text)
		case sourceToken:
			if at.thorough { // so indented, a tag cannot interrupt its paragraph
				t.text = strings.ReplaceAll(t.text, "\n", "\n    ")
			}
		}
		if inCell && t.kind != sourceToken {
			t.text = strings.ReplaceAll(t.text, "|", `\|`)
		}
	}
}

// flankDelimiters makes emphasis work where it has punctuation inside and a
// letter outside, by spelling the letter as a character reference.
func flankDelimiters(tokens []token) {
	isLetter := func(r rune) bool { return r != utf8.RuneError && !util.IsSpaceRune(r) && !util.IsPunctRune(r) }
	for i := 1; i < len(tokens)-1; i++ {
		before, after := &tokens[i-1], &tokens[i+1]
		last, lastSize := utf8.DecodeLastRuneInString(before.text)
		first, firstSize := utf8.DecodeRuneInString(after.text)
		switch t := tokens[i]; {
		case t.kind == openToken && isLetter(last) && !isLetter(first) && !isSameDelimiter(t, *after):
			before.text = before.text[:len(before.text)-lastSize] + entityFor(last)
		case t.kind == closeToken && isLetter(first) && (t.text == "_" || !isLetter(last) && !isSameDelimiter(t, *before)):
			after.text = entityFor(first) + after.text[firstSize:]
		}
	}
}

func isSameDelimiter(a, b token) bool { return a.kind == b.kind && a.text[0] == b.text[0] }
