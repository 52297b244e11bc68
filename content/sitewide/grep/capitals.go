package grep

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var words = regexp.MustCompile(`\pL[\pL\pM'’]*`)

// inCaseOf gives a replacement the capitals of the text that it replaces: all letters, each word's
// first, or the first alone. It makes no letter small, so that a name such as GitHub keeps its own.
func inCaseOf(match, replacement string) string {
	found := words.FindAllString(match, -1)
	capitalised := 0
	for _, word := range found {
		if startsWithCapital(word) {
			capitalised++
		}
	}
	isAllCapitals := match == strings.ToUpper(match) && utf8.RuneCountInString(strings.Join(found, "")) > 1
	switch {
	case len(found) == 0 || !startsWithCapital(found[0]):
		return replacement
	case isAllCapitals:
		return strings.ToUpper(replacement)
	case len(found) > 1 && capitalised == len(found):
		return words.ReplaceAllStringFunc(replacement, capitalise)
	}
	first := words.FindString(replacement)
	return strings.Replace(replacement, first, capitalise(first), 1)
}

func startsWithCapital(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) || unicode.IsTitle(first)
}

// capitalise leaves a word that has capitals of its own, such as iPhone.
func capitalise(word string) string {
	if word == "" || word != strings.ToLower(word) {
		return word
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(first)) + word[size:]
}
