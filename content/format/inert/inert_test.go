package inert_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/inert"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{ // | stands for the joiner
		"Update posts/hello: title, tags":     "Update posts/hello: title, tags",
		"thanks @team and @org/all":           "thanks @|team and @|org/all",
		"a.@b -@c":                            "a.@|b -@|c",
		"mail me@example.test":                "mail me@example.test",
		"Fixes #12, closes o/r#3, GH-4, !5":   "Fixes #|12, closes o/r#|3, GH|-4, !|5",
		"Closes https://forge.test/issues/1":  "C|loses https://forge.test/issues/1",
		"fix the closing date [skip ci] [ok]": "fix the closing date [|skip ci] [ok]",
		"a\x00b\x1b[2J\u202ec\nd":             "ab[2Jc\nd",
	} {
		if got := strings.ReplaceAll(inert.Text(text), "\u2060", "|"); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	if got := inert.Line(" één\n twee\r\ndrie ", 10); got != "één twee …" {
		t.Errorf("got %q", got)
	}
}

func TestShellQuotesOnlyWhatNeedsIt(t *testing.T) {
	got := inert.Shell("hugo", "--dir=a/b", "", "two words", "it's", "$HOME")
	if want := `hugo --dir=a/b '' 'two words' 'it'\''s' '$HOME'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
