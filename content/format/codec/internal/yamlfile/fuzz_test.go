package yamlfile

import (
	"testing"
	"unicode/utf8"
)

func FuzzSimpleReader(f *testing.F) {
	f.Add("# top\ntitle: It's 東京 # why\nb: 'a: b'\ntags: [a, \"b\", 1]\nnone:\n\nmenu:\n  main:\n  - a: 1.10\n    b: true\n  - /c\n")
	f.Add("a: ~\nb: -1\nc: 2026-03-01\nd: []\n")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) { // no other reaches this package
			agrees(t, text)
		}
	})
}
