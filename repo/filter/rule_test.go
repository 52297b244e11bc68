package filter

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestLineEndsAreStoredAsGitStoresThem(t *testing.T) {
	const attributes = "*.auto text=auto\n*.text text\n*.crlf eol=crlf\n*.bin binary\nsub/*.text -text\n"
	dir := gittest.New(t, ".gitattributes", attributes)
	found, err := gitdir.Find(dir.Path)
	if err != nil {
		t.Fatal(err)
	}
	settings := Load(found, nil)
	for _, path := range []string{"a.auto", "a.text", "a.crlf", "a.bin", "sub/a.text"} {
		for _, text := range []string{"a\r\nb\r\n", "a\r\nb\n", "a\rb\r\n", "a\x00\r\n"} {
			dir.Write(path, text, "ours", string(settings.RuleFor(path, []Attributes{Parse("", []byte(attributes))}).ToGit([]byte(text), func() []byte { return nil })))
			if dir.Git("-c", "core.safecrlf=false", "hash-object", path) != dir.Git("hash-object", "--no-filters", "ours") {
				t.Errorf("%q in %s is stored as %q", text, path, dir.Read("ours"))
			}
		}
	}
}

func TestAPointerIsKnownByItsWholeText(t *testing.T) {
	pointer, err := PointerTo(strings.NewReader("abc"))
	const digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if err != nil || !IsPointer(pointer) || !strings.Contains(string(pointer), digest+"\nsize 3\n") {
		t.Errorf("got %q, %v", pointer, err)
	}
	if IsPointer(append(pointer, "and prose"...)) {
		t.Error("a page that starts like a pointer is one")
	}
}
