package worddiff_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/format/worddiff"
)

func TestCompare(t *testing.T) {
	marks := map[worddiff.Kind][2]string{worddiff.Removed: {"[-", "-]"}, worddiff.Added: {"{+", "+}"}, worddiff.Skipped: {"(", ")"}}
	for _, c := range []struct{ before, after, want string }{
		{"", "new", "{+new+}"},
		{"cross the bridge.", "cross the footbridge.", "cross the [-bridge-]{+footbridge+}."},
		{"it isn't très café", "it isn't très cafés", "it isn't très [-café-]{+cafés+}"},
		{"東京に行く。", "東京へ行く。", "東京[-に-]{+へ+}行く。"},
		{"1\n2\n3\n4\n5\n6\nold", "1\n2\n3\n4\n5\n6\nnew", "(1\n2\n3\n)4\n5\n6\n[-old-]{+new+}"},
	} {
		var got strings.Builder
		for _, span := range worddiff.Compare(c.before, c.after) {
			got.WriteString(marks[span.Kind][0] + span.Text + marks[span.Kind][1])
		}
		if got.String() != c.want {
			t.Errorf("got %q, want %q", got.String(), c.want)
		}
	}
}

func TestSpansSpellBothTexts(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"moss", "wall", " ", " ", "\n", "\r\n", ".", "7", "é", "e\u0301", "京", "🐌", "\xff"}
	text := func() string {
		var made strings.Builder
		for range random.IntN(60) {
			made.WriteString(pieces[random.IntN(len(pieces))])
		}
		return made.String()
	}
	for range 500 {
		shared := text()
		before, after := text()+shared+text(), text()+shared+text()
		var was, now string
		for _, span := range worddiff.Compare(before, after) {
			if span.Kind != worddiff.Added {
				was += span.Text
			}
			if span.Kind != worddiff.Removed {
				now += span.Text
			}
		}
		if was != before || now != after {
			t.Fatalf("%q to %q came out as %q to %q", before, after, was, now)
		}
	}
}
