// Package inert keeps users' text from acting as a command where forges read
// it: in commit messages and pull requests.
package inert

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Joiner has no width, and breaks up a word for the patterns that forges use.
// They look at rendered text, where a backslash is gone but this is not.
const Joiner = "\u2060"

// trigger matches the first character of a mention, an issue reference, a
// request to skip CI, or a closing keyword before a reference or an address.
var trigger = regexp.MustCompile(`(?i)(?:^|\W)(@)\w|([#!])\d|\b(GH)-\d|(\[)(?:skip[ _-]|ci[ _-]skip|no ci|actions skip)|\b(s)kip-checks:|` +
	`\b(?:(c)los(?:e[sd]?|ing)|(f)ix(?:e[sd]|ing)?|(r)e(?:solv(?:e[sd]?|ing)|open(?:s|ed)?)|(i)mplement(?:s|ed|ing)?):?\s+(?:issues?\s+)?(?:https?:|[A-Z][A-Z0-9]+-\d)`)

// mayTrigger spares most texts the expression, which would take a tenth of planning a write.
func mayTrigger(text string) bool {
	folded := strings.ToLower(strings.ToUpper(text)) // as the expression folds ſ and K
	return strings.ContainsAny(text, "@#![") || slices.ContainsFunc(triggerStems, func(stem string) bool { return strings.Contains(folded, stem) })
}

var triggerStems = []string{"gh-", "skip-checks", "clos", "fix", "resolv", "reopen", "implement"}

// Text returns text that looks the same, without control characters but line
// ends and tabs, and with nothing that would notify anyone or close anything.
func Text(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
	if !mayTrigger(text) {
		return text
	}
	var out strings.Builder
	for {
		match := trigger.FindStringSubmatchIndex(text)
		if match == nil {
			return out.String() + text
		}
		cut := match[1]
		for i := 3; i < len(match); i += 2 {
			if match[i] >= 0 {
				cut = match[i]
			}
		}
		out.WriteString(text[:cut] + Joiner)
		text = text[cut:]
	}
}

// Line is Text on one line, cut to at most limit characters.
func Line(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit-1]) + "…"
	}
	return Text(text)
}
