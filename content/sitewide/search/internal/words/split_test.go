package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPlainTextSplitsAsAnyOtherDoes(t *testing.T) {
	pieces := append(strings.Split("a Z 7 _ . , ' : @ [ ` { é \u0301 \u00ad 東 タ ー น ้ 서 א \" ٣ 🌿 ’ \u200d", " "), " ", "\n", Break)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text string
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		var got, want []string
		for start, end := range Split(text) {
			got = append(got, text[start:end])
		}
		splitAny(text, 0, func(start, end int) bool {
			want = append(want, text[start:end])
			return true
		})
		if !slices.Equal(got, want) {
			t.Fatalf("%+q gives %+q, want %+q", text, got, want)
		}
	}
}
