package query

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

// lexeme is a bracket, a quotation with or without its end, or a run of other characters.
var lexeme = regexp.MustCompile(`[()]|["“”„][^"“”„]*["“”„]?\*?|[^()"“”„\s\pZ、。，]+`)

// Parse reads a query. NOT binds tighter than AND, which may be left out, and
// AND tighter than OR. An operator or bracket that lacks its other half is ignored.
func Parse(text string) *Query {
	p := parser{rest: lexeme.FindAllString(text[:min(len(text), MaxBytes)], -1)}
	p.IsCut = len(text) > MaxBytes
	for len(p.rest) > 0 {
		p.root = join(and, p.root, p.alternatives(false))
		p.take(")")
	}
	return &p.Query
}

// parser's methods return nil for a part that holds no word.
type parser struct {
	Query
	rest []string
}

func (p *parser) take(lexeme string) bool {
	found := len(p.rest) > 0 && p.rest[0] == lexeme
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

func (p *parser) atEndOfSequence() bool {
	return len(p.rest) == 0 || p.rest[0] == "OR" || p.rest[0] == ")"
}

func (p *parser) alternatives(excluded bool) (n *node) {
	for more := true; more; more = p.take("OR") {
		var sequence *node
		for !p.atEndOfSequence() {
			sequence = join(and, sequence, p.operand(excluded))
		}
		n = join(or, n, sequence)
	}
	return n
}

func (p *parser) operand(excluded bool) *node {
	switch {
	case p.atEndOfSequence(), p.take("AND"), p.take("NEAR"):
		return nil
	case p.take("NOT"):
		if n := p.operand(!excluded); n != nil {
			return &node{operator: not, left: n}
		}
		return nil
	case p.take("("):
		defer p.take(")")
		return p.alternatives(excluded)
	default:
		defer p.take(p.rest[0])
		return p.term(p.rest[0], excluded)
	}
}

func (p *parser) term(text string, excluded bool) *node {
	term := Term{Loose: strings.HasSuffix(text, "*") || !strings.ContainsAny(text, `"“”„`), Excluded: excluded}
	for start, end := range words.Split(text) {
		if word := text[start:end]; word != words.Break {
			term.Words = append(term.Words, words.Fold(word))
		}
	}
	if term.Words == nil || len(p.Terms) == MaxTerms {
		p.IsCut = p.IsCut || term.Words != nil
		return nil
	}
	p.Terms = append(p.Terms, term)
	return &node{term: 1 << (len(p.Terms) - 1)}
}

func join(by operator, left, right *node) *node {
	if left == nil || right == nil {
		return cmp.Or(left, right)
	}
	return &node{operator: by, left: left, right: right}
}
