package words_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/sitewide/search/internal/words"
)

func TestSplitAndFold(t *testing.T) {
	for text, want := range map[string]string{
		"North-wall, v1.2 (foo_bar)": "north wall v1 2 foo bar",
		"L'École e\u0301te\u0301":    "l ecole ete",
		"Straße Łódź Œuvre İstanbul": "strasse lodz oeuvre istanbul",
		"hy\u00adphen ＡＢＣ ﬁn":        "hyphen abc fin",
		"東京タワーのGo言語":                 "東 京 タ ワ ー の go 言 語",
		"ｶﾞｽ か\u3099":                "ガ ス が",
		"Ёлка мой Ελλάς":             "елка мой ελλασ",
		"हिन्दी 서울에서":                "हिन्दी 서울에서",
		"น้าดี":                      "น้ า ดี",
		"🌿 … \xff":                   "",
	} {
		var got []string
		for start, end := range words.Split(text) {
			got = append(got, words.Fold(text[start:end]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for _, c := range []struct {
		locale, a, b string
		same         bool
	}{
		{"en", "running", "runs", true},
		{"EN-gb", "studies", "study", true},
		{"de", "hauser", "haus", true},
		{"fr", "chevaux", "cheval", true},
		{"ru", "книги", "книга", true},
		{"en", "chevaux", "cheval", false},
		{"xx", "running", "runs", false},
	} {
		if same := words.Stem(c.locale, c.a) == words.Stem(c.locale, c.b); same != c.same {
			t.Errorf("%+v: got %v", c, same)
		}
	}
}
