package yamlfile

import (
	"strings"

	"github.com/galley-cms/galley/content/format/codec/internal/tree"
)

// cursor steps through a text that yaml.v3 has accepted, to find where each
// node ends, which yaml.v3 does not say.
type cursor struct {
	text string
	at   int
	// lost is set once the text is not as expected. Values are still right, but places are not.
	lost bool
}

// next returns the offset of the next token.
func (c *cursor) next() int { return tree.SkipBlank(c.text, c.at) }

func (c *cursor) sees(token string) bool { return strings.HasPrefix(c.text[c.next():], token) }

func (c *cursor) accept(token string) bool {
	at := c.next()
	found := strings.HasPrefix(c.text[at:], token)
	if found {
		c.at = at + len(token)
	}
	return found
}

func (c *cursor) expect(token string) {
	if !c.accept(token) {
		c.lost = true
	}
}

// acceptIndicator is accept for a token that white space must follow.
func (c *cursor) acceptIndicator(token string) bool {
	end := c.next() + len(token)
	return (end >= len(c.text) || isSpace(c.text[end])) && c.accept(token)
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func (c *cursor) skipPreamble() {
	for c.accept("%") {
		c.at = tree.LineEnd(c.text, c.at)
	}
	c.acceptIndicator("---")
}

// property passes an anchor or a tag, if one is next, and returns it.
func (c *cursor) property() string {
	start := c.next()
	if !c.accept("&") && !c.accept("!") {
		return ""
	}
	for c.at < len(c.text) && !isSpace(c.text[c.at]) && (c.text[start] == '!' || !strings.ContainsRune(",]}", rune(c.text[c.at]))) {
		c.at++
	}
	return c.text[start:c.at]
}

// passQuoted passes a scalar in the given quotes.
func (c *cursor) passQuoted(quote string) {
	c.expect(quote)
	for c.at < len(c.text) {
		switch rest := c.text[c.at:]; {
		case quote == `"` && rest[0] == '\\' && len(rest) > 1, quote == "'" && strings.HasPrefix(rest, "''"):
			c.at += 2
		case rest[0] == quote[0]:
			c.at++
			return
		default:
			c.at++
		}
	}
	c.lost = true
}

// passWords passes the text of a scalar without escapes, which differs from its
// value only in white space.
func (c *cursor) passWords(scalar string) {
	for i := range len(scalar) {
		if isSpace(scalar[i]) {
			continue
		}
		for c.at < len(c.text) && isSpace(c.text[c.at]) {
			c.at++
		}
		if c.at == len(c.text) || c.text[c.at] != scalar[i] {
			c.lost = true
			return
		}
		c.at++
	}
}

// passBlockScalar passes a | or > scalar, with the blank lines that belong to its value.
func (c *cursor) passBlockScalar(scalar string) {
	c.at = tree.LineEnd(c.text, c.next())
	c.passWords(scalar)
	c.at = tree.LineEnd(c.text, c.at)
	words := strings.TrimRight(scalar, " \t\n")
	blankLines := strings.Count(strings.TrimSuffix(scalar[len(words):], "\n"), "\n")
	if words == "" && scalar != "" {
		blankLines++
	}
	for ; blankLines > 0 && c.at < len(c.text); blankLines-- {
		c.at = tree.LineEnd(c.text, c.at+1)
	}
}
