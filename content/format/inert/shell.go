package inert

import (
	"regexp"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Shell spells words so that a POSIX shell takes each as it is.
func Shell(words ...string) string {
	spelled := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			spelled[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(spelled, " ")
}
