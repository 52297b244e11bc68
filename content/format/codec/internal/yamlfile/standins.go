package yamlfile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"gopkg.in/yaml.v3"
)

// yaml.v3 refuses three things that generators read: a ? in a plain item of a
// flow collection, and JSON's escapes for a slash and for a surrogate pair.
// It is given the text with private characters in their place.
const (
	standInQuestion = "\U0010FFF0"
	standInSlash    = "\U0010FFF1"
	standInPair     = "\U0010FFF2"
)

var (
	// refused also matches an escaped backslash and the ? of an explicit key, so that those stay.
	refused = regexp.MustCompile(`(?m)\\\\|(?:^[-:? \t]*|[\[{,]\s*)\?\s|\?|\\/|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	// standIn matches one, and any escape that could give one.
	standIn     = regexp.MustCompile(`[\x{10FFF0}-\x{10FFF2}]|(?i)\\U0010FFF|\\uDBFF`)
	pairStandIn = regexp.MustCompile(standInPair + `(\w{4})(\w{4})`)
)

// decodeWithStandIns is the second try at a text, after the first gave an error.
func decodeWithStandIns(text string, first error) (*yaml.Node, error) {
	mended := withStandIns(text)
	if mended == text {
		return nil, first
	}
	root, err := decode(mended)
	if root != nil {
		restore(root)
	}
	return root, err
}

// withStandIns returns the text itself if it needs none, or cannot take them.
func withStandIns(text string) string {
	if standIn.MatchString(text) {
		return text
	}
	return refused.ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case found == "?":
			return standInQuestion
		case found == `\/`:
			return standInSlash
		case strings.HasPrefix(found, `\u`):
			return standInPair + strings.ReplaceAll(found, `\u`, "")
		}
		return found
	})
}

// restore puts back what the stand-ins replaced. Only in double quotes was that an escape.
func restore(n *yaml.Node) {
	for _, child := range n.Content {
		restore(child)
	}
	n.Value = strings.ReplaceAll(n.Value, standInQuestion, "?")
	if n.Style&yaml.DoubleQuotedStyle == 0 {
		n.Value = pairStandIn.ReplaceAllString(strings.ReplaceAll(n.Value, standInSlash, `\/`), `\u$1\u$2`)
		return
	}
	n.Value = pairStandIn.ReplaceAllStringFunc(strings.ReplaceAll(n.Value, standInSlash, "/"), func(pair string) string {
		both, _ := strconv.ParseUint(pair[len(standInPair):], 16, 32) // only hexadecimal digits get a stand-in
		return string(utf16.DecodeRune(rune(both>>16), rune(both&0xFFFF)))
	})
}
