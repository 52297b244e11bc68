package grep

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/base/fault"
)

// pattern matches within a line, as grep does, unless it names a line end.
type pattern struct {
	re *regexp.Regexp
	// exact is the whole pattern, if that is plain text.
	exact string
	// needles, if there are any, have one among them in every match.
	needles           []needle
	spansLines, words bool
	automata          sync.Pool
}

func compile(q Query) (*pattern, error) {
	source := q.Pattern
	if !q.Regex {
		source = regexp.QuoteMeta(source)
	}
	flags := "(?m)"
	if q.IgnoreCase {
		flags = "(?mi)"
	}
	re, err := regexp.Compile(flags + source)
	if err != nil {
		return nil, fault.New(fault.Validation, "pattern: %.300v. Use RE2 syntax, which has no look-around, or leave regex out.", err)
	}
	tree, _ := syntax.Parse(re.String(), syntax.Perl) // it has just compiled
	p := &pattern{re: re, needles: needlesOf(tree), spansLines: namesLineEnd(tree), words: q.Word}
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 {
		p.exact = string(tree.Rune)
	}
	program, err := syntax.Compile(tree.Simplify())
	p.automata.New = func() any { return newAutomaton(re, program) }
	return p, err
}

func namesLineEnd(re *syntax.Regexp) bool {
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpLiteral && slices.Contains(re.Rune, '\n') || slices.ContainsFunc(re.Sub, namesLineEnd)
}

// match is one occurrence: the offsets of the whole and of each group, from base.
type match struct {
	base   int
	groups []int
}

func (m match) start() int { return m.base + m.groups[0] }
func (m match) end() int   { return m.base + m.groups[1] }

// mayMatch is a quick test that is never wrongly false.
func (p *pattern) mayMatch(text string) bool {
	return p.needles == nil || slices.ContainsFunc(p.needles, func(n needle) bool { return n.in(text).next(0) >= 0 })
}

// matches yields the occurrences in a text, in order.
func (p *pattern) matches(text string) iter.Seq[match] {
	return func(yield func(match) bool) {
		if p.exact != "" {
			p.exactMatches(text, yield)
			return
		}
		for base, part := range p.parts(text) {
			for _, groups := range p.re.FindAllStringSubmatchIndex(part, -1) {
				if m := (match{base, groups}); p.admits(text, m) && !yield(m) {
					return
				}
			}
		}
	}
}

func (p *pattern) exactMatches(text string, yield func(match) bool) {
	search, whole := p.needles[0].in(text), []int{0, len(p.exact)}
	for at := search.next(0); at >= 0; at = search.next(at + 1) {
		if m := (match{at, whole}); p.admits(text, m) {
			at = m.end() - 1
			if !yield(m) {
				return
			}
		}
	}
}

// parts yields the lines that the expression matches, or the whole text if it spans lines, with their offsets.
func (p *pattern) parts(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		quick := p.automata.Get().(*automaton)
		defer p.automata.Put(quick)
		if p.spansLines {
			_ = p.mayMatch(text) && quick.matches(text) && yield(0, text)
			return
		}
		searches := make([]*search, len(p.needles))
		for i, n := range p.needles {
			searches[i] = n.in(text)
		}
		for at := 0; at < len(text); {
			if len(searches) > 0 {
				at = earliest(searches, at)
				if at < 0 {
					return
				}
			}
			start, end := lineAround(text, at)
			at = end + 1
			if quick.matches(text[start:end]) && !yield(start, text[start:end]) {
				return
			}
		}
	}
}

func lineAround(text string, at int) (start, end int) {
	length := strings.IndexByte(text[at:], '\n')
	if length < 0 {
		length = len(text) - at
	}
	return strings.LastIndexByte(text[:at], '\n') + 1, at + length
}

func (p *pattern) admits(text string, m match) bool {
	if !p.words {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:m.start()])
	after, _ := utf8.DecodeRuneInString(text[m.end():])
	return !inWord(before) && !inWord(after)
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}
