package storage

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/galley-cms/galley/schema"
)

// Every object's name has a file of its own inside the bucket, which every system can hold.
func FuzzObjectName(f *testing.F) {
	for _, name := range []string{"a/b.txt", ".git/config", "100%/%2E", "con.txt/a. ", "GIT~1/%keep", "a\\b:\u200d"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if !utf8.ValidString(name) || checkName(name) != nil {
			return
		}
		file := mapLevels(name, escapeLevel)
		if schema.CheckFolder(file) != nil || strings.Contains(file, placeholder) || mapLevels(file, unescapeLevel) != name {
			t.Fatalf("%q is stored as %q, which reads as %q (%v)", name, file, mapLevels(file, unescapeLevel), schema.CheckFolder(file))
		}
	})
}
