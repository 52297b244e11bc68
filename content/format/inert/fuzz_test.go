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
	for _, text := range []string{"Gh-1", "ſKip-checks:", "CLOSING AB-1", "fixed http:", "Resolves AB-1", "reopen AB-1", "implements AB-1", "!1", "[no ci]"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if trigger.MatchString(text) && !mayTrigger(text) {
			t.Fatalf("%q is passed over", text)
		}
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
