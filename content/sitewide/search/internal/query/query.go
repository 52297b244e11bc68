// Package query reads what a person types into a search box. Any text is a query.
package query

// Query is terms, and the combinations of them that make a match.
type Query struct {
	Terms []Term
	// IsCut is set if the text is past a limit, and so was not read to its end.
	IsCut bool
	root  *node
}

// Term is a word, or several that must follow one another.
type Term struct {
	// Words are folded, and there is at least one.
	Words []string
	// Loose lets the last word match its other forms, and words that start with it.
	Loose bool
	// Excluded is set under NOT. Such a term adds nothing to a score or a snippet.
	Excluded bool
}

// TermSet has a bit for each of a query's terms.
type TermSet uint32

// Limits of a query.
const (
	MaxTerms = 32
	MaxBytes = 2000
)

type operator int

const (
	isTerm operator = iota
	and
	or
	not
)

type node struct {
	operator    operator
	term        TermSet
	left, right *node
}

// Accepts reports whether a text that holds these terms, and no others, matches.
func (q *Query) Accepts(found TermSet) bool { return q.root != nil && q.root.accepts(found) }

func (n *node) accepts(found TermSet) bool {
	switch n.operator {
	case and:
		return n.left.accepts(found) && n.right.accepts(found)
	case or:
		return n.left.accepts(found) || n.right.accepts(found)
	case not:
		return !n.left.accepts(found)
	default:
		return found&n.term != 0
	}
}
