// Package gittest plays a person who uses real Git, for tests.
package gittest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Dir is a repository in a test's own folder.
type Dir struct {
	T    testing.TB
	Path string
}

// New returns a repository on the branch main whose first commit holds files,
// given as path, content, path, content. Without files it has no commit.
func New(t testing.TB, files ...string) Dir {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := Dir{t, root}
	d.Git("init", "-qb", "main", "--template=")
	d.configure(".git/config")
	if len(files) > 0 {
		d.Commit("First", files...)
	}
	return d
}

// configure names the person, and turns off the tidying that Git does in the
// background, which can fail the next command or outlive the test.
func (d Dir) configure(file string) {
	d.T.Helper()
	const settings = "[user]\n\tname = Person\n\temail = person@example.test\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"
	d.Write(file, d.Read(file)+settings)
}

// Try runs git, unaffected by the user's configuration, and returns its trimmed output.
func (d Dir) Try(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "core.quotePath=false", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = d.Path
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "LC_ALL=C")
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimRight(string(out), "\n"), err
}

// Git is Try for a command that must succeed, once Galley has let go of the index.
func (d Dir) Git(args ...string) string {
	d.T.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		out, err := d.Try(args...)
		if err == nil {
			return out
		}
		if !strings.Contains(out, "index.lock") || time.Now().After(deadline) {
			d.T.Fatal(err)
		}
	}
}

// Write saves files, given as path, content, path, content.
func (d Dir) Write(files ...string) {
	d.T.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(d.Path, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			d.T.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			d.T.Fatal(err)
		}
	}
}

// Read returns a file of the working tree, or "" if it is missing.
func (d Dir) Read(path string) string {
	data, _ := os.ReadFile(filepath.Join(d.Path, path))
	return string(data)
}

// Commit saves files and commits everything.
func (d Dir) Commit(message string, files ...string) {
	d.T.Helper()
	d.Write(files...)
	d.Git("add", "-A")
	d.Git("commit", "-qm", message)
}

// CommitAmidWrites saves and commits one file, trying until Galley's writes leave a gap.
func (d Dir) CommitAmidWrites(message, path, content string) {
	d.T.Helper()
	d.Write(path, content)
	d.Git("add", path)
	Eventually(d.T, "the person gets a commit in", func() bool {
		_, err := d.Try("commit", "-qm", message)
		return err == nil
	})
}

// Clone returns a fresh clone; options go to `git clone`.
func (d Dir) Clone(options ...string) Dir {
	d.T.Helper()
	clone := Dir{d.T, filepath.Join(d.T.TempDir(), "clone")}
	d.Git(slices.Concat([]string{"clone", "-q"}, options, []string{"file://" + d.Path, clone.Path})...)
	clone.configure(clone.Git("rev-parse", "--git-path", "config"))
	return clone
}

// Expect fails the test unless a git command prints want.
func (d Dir) Expect(want string, args ...string) {
	d.T.Helper()
	if got := d.Git(args...); got != want {
		d.T.Fatalf("git %s:\n%s\nwant:\n%s", strings.Join(args, " "), got, want)
	}
}

// ExpectSound fails the test unless `git fsck --strict` has nothing to say.
func (d Dir) ExpectSound() {
	d.T.Helper()
	if err := d.Fsck(); err != nil {
		d.T.Fatal(err)
	}
}

// Fsck returns what `git fsck --strict` has to say. That command takes a pack
// which a checkpoint replaces under it for damage, so then it is run again.
func (d Dir) Fsck() error {
	packs := func() []string {
		found, _ := fs.Glob(os.DirFS(d.Path), ".git/objects/pack/*") // the pattern is well formed
		return found
	}
	for {
		before := packs()
		complaints, err := d.Try("fsck", "--strict", "--no-dangling", "--no-progress")
		if err == nil && complaints != "" {
			err = fmt.Errorf("git fsck: %s", complaints)
		}
		if err == nil || slices.Equal(before, packs()) {
			return err
		}
	}
}

// ExpectClean fails the test unless `git status` has nothing to say.
func (d Dir) ExpectClean() {
	d.T.Helper()
	d.Expect("", "--no-optional-locks", "status", "--porcelain")
}

// patience is how long tests wait for what should take moments.
const patience = time.Minute

// Eventually fails the test unless holds becomes true.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
