package codec_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/format/codec"
)

// git writes files into dir and runs Git there. ok is false if its status is not 0.
func git(t failer, dir string, files map[string]string, args ...string) (output string, ok bool) {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
	}
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%v", err)
	}
	return string(out), err == nil
}

// prose draws lines of which some, like blank lines and fences, repeat.
func prose(t *rapid.T, author string, most int) []string {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		if rapid.Bool().Draw(t, "common") {
			return rapid.SampledFrom([]string{"\n", "\n", "```\n", "- item\n"}).Draw(t, "line")
		}
		return fmt.Sprintf("%s %d\n", author, rapid.IntRange(0, 999).Draw(t, "line"))
	}), most/2, most).Draw(t, author)
}

func revise(t *rapid.T, author string, lines []string) string {
	for range rapid.IntRange(1, 3).Draw(t, "edits") {
		from := rapid.IntRange(0, len(lines)).Draw(t, "from")
		to := min(from+rapid.IntRange(0, 3).Draw(t, "removed"), len(lines))
		lines = slices.Concat(lines[:from], prose(t, author, rapid.IntRange(0, 3).Draw(t, "added")), lines[to:])
	}
	text := strings.Join(lines, "")
	if rapid.IntRange(0, 9).Draw(t, "ending") == 9 {
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

func TestMergeLinesAgreesWithGit(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		lines := prose(t, "base", 40)
		files := map[string]string{"base": strings.Join(lines, ""), "ours": revise(t, "ours", lines), "theirs": revise(t, "theirs", lines)}
		want, ok := git(t, dir, files, "merge-file", "-p", "ours", "base", "theirs")
		if got, clean := codec.MergeLines(files["base"], files["ours"], files["theirs"]); ok && (!clean || got != want) {
			t.Fatalf("clean = %v\ngot  %q\nwant %q\nof %q", clean, got, want, files)
		}
	})
}

func TestDiffIsGits(t *testing.T) {
	dir, indexLine := t.TempDir(), regexp.MustCompile(`(?m)^index .*\n`)
	rapid.Check(t, func(t *rapid.T) {
		lines := prose(t, "base", 40)
		before, after := strings.Join(lines, ""), revise(t, "ours", lines)
		want, _ := git(t, dir, map[string]string{"old": before, "new": after}, "diff", "--no-index", "--no-indent-heuristic", "old", "new")
		wantText(t, codec.Diff("p", "p", before, after), strings.NewReplacer("a/old", "a/p", "b/new", "b/p").Replace(indexLine.ReplaceAllString(want, "")))
	})
}

func TestDiffHeaders(t *testing.T) {
	for _, c := range []struct{ oldPath, newPath, before, after, want string }{
		{"p", "p", "x", "x", ""},
		{"", "p q", "", "x\n", "diff --git a/p q b/p q\nnew file mode 100644\n--- /dev/null\n+++ b/p q\t\n@@ -0,0 +1 @@\n+x\n"},
		{"p", "", "x", "", "diff --git a/p b/p\ndeleted file mode 100644\n--- a/p\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n\\ No newline at end of file\n"},
		{"p", "q", "x", "x", "diff --git a/p b/q\nrename from p\nrename to q\n"},
		{"p", "p", "\x00", "x", "diff --git a/p b/p\nBinary files a/p and b/p differ\n"},
	} {
		wantText(t, codec.Diff(c.oldPath, c.newPath, c.before, c.after), c.want)
	}
}
