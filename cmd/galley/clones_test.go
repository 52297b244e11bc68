package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// inProcess runs a command in a folder, and returns what it printed.
func inProcess(t *testing.T, dir gittest.Dir, args ...string) (string, error) {
	var out bytes.Buffer
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(t.Output())
	root.SetArgs(append([]string{"-C", dir.Path}, args...))
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

// outcomes returns what export writes and check prints, without the commit's id.
func outcomes(t *testing.T, dir gittest.Dir, flags ...string) map[string]string {
	t.Helper()
	into := gittest.Dir{T: t, Path: t.TempDir()}
	if out, err := inProcess(t, dir, append([]string{"export", into.Path}, flags...)...); err != nil {
		t.Fatal(out, err)
	}
	report, _ := inProcess(t, dir, append([]string{"check", "--json"}, flags...)...) // which fails on the planted fault
	found := map[string]string{"check": regexp.MustCompile(`"(commit|uncommitted)": .*`).ReplaceAllString(report, "")}
	_ = fs.WalkDir(os.DirFS(into.Path), ".", func(name string, _ fs.DirEntry, _ error) error {
		found[name] = into.Read(name)
		return nil
	})
	return found
}

func expectSameOutcomes(t *testing.T, what string, got, want map[string]string) {
	t.Helper()
	for name := range want {
		if got[name] != want[name] {
			t.Fatalf("%s: %s is\n%.900s\nwant\n%.900s", what, name, got[name], want[name])
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%s: %d files, want %d", what, len(got), len(want))
	}
}

// cloneSource has history, a fault, a picture, and a file whose line ends Git converts.
func cloneSource(t *testing.T) gittest.Dir {
	origin := sitetest.Init(gittest.New(t), fixtures.Starter())
	origin.Commit("Earlier", "content/posts/moss.md", "---\ntitle: Old moss\n---\n", "other/notes.txt", "Notes.\n",
		".gitattributes", "content/posts/moss.md text eol=crlf\n", ".gitignore", "ignored.md\n", "media/moss.svg", "<svg/>")
	origin.Commit("Later", "content/posts/moss.md", "---\ntitle: Moss\n---\n![](/media/moss.svg) [Lost](lost.md)\n")
	origin.Git("config", "uploadpack.allowFilter", "true")
	return origin
}

// cloneKinds are shell commands that make a copy, in the current folder, of the repository $ORIGIN.
var cloneKinds = map[string]string{
	"shallow":      `git clone -q --depth=1 "file://$ORIGIN" .`,
	"blobless":     `git clone -q --filter=blob:none "file://$ORIGIN" .`,
	"treeless":     `git clone -q --filter=tree:0 "file://$ORIGIN" .`,
	"sparse":       `git clone -q --sparse "$ORIGIN" . && git sparse-checkout set .galley content`,
	"sparse index": `git clone -q --sparse "$ORIGIN" . && git sparse-checkout set --sparse-index .galley content`,
	"both":         `git clone -q --sparse --filter=blob:none "file://$ORIGIN" . && git sparse-checkout set .galley content`,
	"split index":  `git clone -q "$ORIGIN" . && git update-index --split-index`,
	"reftable":     `git clone -q --ref-format=reftable "$ORIGIN" .`,
	"SHA-256":      `git init -qb main --object-format=sha256 && git -C "$ORIGIN" fast-export main | git fast-import --quiet && git reset -q --hard`,
	"folder":       `git clone -q "$ORIGIN" . && rm -rf .git`,
}

func shell(t *testing.T, dir, origin gittest.Dir, script string) {
	t.Helper()
	cmd := exec.Command(gittest.Need(t, "sh"), "-c", script)
	cmd.Dir, cmd.Env = dir.Path, append(os.Environ(), "ORIGIN="+origin.Path, "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func copyOfKind(t *testing.T, origin gittest.Dir, kind string) gittest.Dir {
	dir := gittest.Dir{T: t, Path: filepath.Join(t.TempDir(), "site")}
	if err := os.Mkdir(dir.Path, 0o777); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, origin, cloneKinds[kind])
	return dir
}

func TestCheckAndExportAreTheSameInEveryKindOfClone(t *testing.T) {
	gittest.UseCurrent(t)
	origin := cloneSource(t)
	edit := func(dir gittest.Dir) {
		dir.Write("content/posts/new.md", "---\ntitle: New\n---\n", "content/posts/ignored.md", "---\ntitle: Ignored\n---\n")
		if err := os.Remove(filepath.Join(dir.Path, "content/posts/history.md")); err != nil {
			t.Fatal(err)
		}
	}
	plain := origin.Clone()
	want, earlier := outcomes(t, plain), outcomes(t, plain, "--ref", "HEAD~")
	edit(plain)
	edited := outcomes(t, plain)
	if !strings.Contains(want["check"], "lost.md") || want["media/moss.svg"] == "" || maps.Equal(want, earlier) || maps.Equal(want, edited) {
		t.Fatal("the site does not tell the cases apart:", want["check"])
	}
	for kind := range cloneKinds {
		t.Run(kind, func(t *testing.T) {
			dir := copyOfKind(t, origin, kind)
			expectSameOutcomes(t, "as cloned", outcomes(t, dir), want)
			if kind != "folder" && kind != "shallow" {
				expectSameOutcomes(t, "an earlier commit", outcomes(t, dir, "--ref", "HEAD~"), earlier)
				if report, _ := inProcess(t, dir, "check", "--base", "HEAD~"); !strings.Contains(report, "lost.md") {
					t.Errorf("against a base: %s", report)
				}
			}
			edit(dir)
			expectSameOutcomes(t, "with edits", outcomes(t, dir), edited)
		})
	}
	t.Run("bare reftable", func(t *testing.T) {
		expectSameOutcomes(t, "bare", outcomes(t, origin.Clone("--bare", "--ref-format=reftable")), want)
	})
	t.Run("blobless, with its origin gone", func(t *testing.T) {
		dir := copyOfKind(t, origin, "blobless")
		dir.Git("remote", "set-url", "origin", filepath.Join(dir.Path, "gone"))
		expectSameOutcomes(t, "offline", outcomes(t, dir), want)
	})
	t.Run("reftable, without Git", func(t *testing.T) {
		dir := copyOfKind(t, origin, "reftable")
		t.Setenv("PATH", t.TempDir())
		expectSameOutcomes(t, "no Git", outcomes(t, dir), want)
	})
}

func TestARefusalGivesTheCommandThatConverts(t *testing.T) {
	gittest.UseCurrent(t)
	origin := cloneSource(t)
	for _, kind := range []string{"blobless", "treeless", "sparse index", "split index", "reftable", "SHA-256"} {
		t.Run(kind, func(t *testing.T) {
			dir := copyOfKind(t, origin, kind)
			_, refusal := inProcess(t, dir, "status")
			if refusal == nil {
				t.Fatal("it was not refused")
			}
			for _, command := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(refusal.Error(), -1) {
				shell(t, dir, origin, command[1])
			}
			if kind == "SHA-256" {
				dir.Path += "-sha1"
			}
			dir.Git("fsck", "--full")
			out, err := inProcess(t, dir, "call", "revision_list", `{"collection":"posts","id":"moss"}`)
			if err != nil || !strings.Contains(out, "Old moss") {
				t.Fatalf("after following %q: %v\n%s", refusal, err, out)
			}
		})
	}
}

func TestGalleysOwnClonesCanBeWritten(t *testing.T) {
	gittest.UseCurrent(t)
	origin, home := cloneSource(t), gittest.Dir{T: t, Path: t.TempDir()}
	home.Write("config", "[init]\ndefaultRefFormat = reftable\ndefaultObjectFormat = sha256\n[core]\nsplitIndex = true\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home.Path, "config"))
	replica := gittest.Dir{T: t, Path: filepath.Join(home.Path, "replica")}
	err := remote.Clone(t.Context(), replica.Path, remote.Options{Follow: origin.Path})
	if err == nil {
		_, err = gitdir.Find(replica.Path)
	}
	if err == nil {
		_, err = inProcess(t, replica, "status")
	}
	if err != nil {
		t.Fatal(err)
	}
}
