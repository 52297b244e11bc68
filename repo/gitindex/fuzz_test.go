package gitindex

import (
	"bytes"
	"crypto/sha1"
	"slices"
	"testing"

	"github.com/galley-cms/galley/repo/gittest"
)

// An index is refused, or holds entries that can be looked up and that read the same once written.
func FuzzParse(f *testing.F) {
	dir := gittest.New(f, "a.md", "a", "b/c.md", "c", "b/d.md", "d")
	dir.Git("update-index", "--skip-worktree", "a.md")
	for _, version := range []string{"3", "4"} {
		dir.Git("update-index", "--index-version", version)
		file := dir.Read(".git/index")
		f.Add([]byte(file[:len(file)-sha1.Size]))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		read := func(body []byte) (*Index, error) {
			x := Empty("")
			return x, x.parse(slices.Concat(body, make([]byte, sha1.Size))) // a checksum of zeros is not checked
		}
		x, err := read(body)
		if err != nil {
			return
		}
		x.Get("b/c.md")
		written := slices.Clone(x.data)
		written[7] = 3 // entries are kept as that version spells them
		if again, err := read(written); err != nil || !slices.Equal(again.starts, x.starts) || !bytes.Equal(again.data[headerSize:], x.data[headerSize:]) {
			t.Fatalf("the entries read differently once written (%v)", err)
		}
	})
}
