package inert

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

var acts = regexp.MustCompile(`(?i)(^|\W)@\w|#\d|\[skip ci\]|\b(closes|fixes) https:|\r|\x00`)

func FuzzText(f *testing.F) {
	f.Add("@a @b, #1 fixes https://example.org/2 [skip ci]\r\nGH-3 a@example.org #\x001")
	f.Fuzz(func(t *testing.T, text string) {
		visible := func(text string) string {
			return strings.Map(func(r rune) rune {
				if unicode.In(r, unicode.Cc, unicode.Cf) {
					return -1
				}
				return r
			}, text)
		}
		if got := Text(text); utf8.ValidString(text) && (acts.MatchString(got) || visible(got) != visible(text)) {
			t.Fatalf("%q becomes %q", text, got)
		}
	})
}
