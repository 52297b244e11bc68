package repo_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestAcknowledgedWriteIsVisibleToGit(t *testing.T) {
	h := open(t, gittest.New(t, "a/old.md", "old\n", "a.md", "x", "a-b", "y"))
	h.save("a/new.md", "new\n", "a/old.md", gone, "deep/er/é.md", "")
	if status, err := h.Try("status", "--porcelain"); err != nil || status != "" { // at once, with no wait for the index
		t.Fatalf("git status says %q, %v", status, err)
	}
	h.Expect("agent Write a/new.md\nPerson First", "log", "--format=%an %s")
	h.Expect("A\ta/new.md\nD\ta/old.md\nA\tdeep/er/é.md", "diff", "--name-status", "--no-renames", "HEAD~", "HEAD")
	h.Expect("galley: Write a/new.md", "reflog", "-1", "--format=%gs")
	h.ExpectSound()
	if _, err := h.Try("commit", "--allow-empty", "-m", "No lock is left"); err != nil {
		t.Fatal(err)
	}
}

func TestWriteThatChangesNothingMakesNoCommit(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	h.save("a.md", "a", "missing.md", gone)
	h.Expect("1", "rev-list", "--count", "HEAD")
}

func TestFirstCommitAndEmptiedTree(t *testing.T) {
	h := open(t, gittest.New(t))
	h.save("only/file.md", "a")
	h.save("only/file.md", gone)
	h.Expect("2", "rev-list", "--count", "HEAD")
	h.ExpectSound()
	h.ExpectClean()
	if _, err := os.Stat(filepath.Join(h.Path, "only")); err == nil {
		t.Error("the emptied folder is still there")
	}
}

func TestBatchSharesOneSyncAndSurvivesAFailingWrite(t *testing.T) {
	faulty := disktest.NewFaulty(disk.OS{})
	h := openOn(t, gittest.New(t, "a.md", "a"), faulty, false)
	journaled := 0
	faulty.SetHook(func(call disktest.Call) error {
		if strings.Contains(call.Path, "journal") {
			journaled++
		}
		return nil
	})
	entered, release := make(chan struct{}), make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		err := h.repo.Write(context.Background(), func(*repo.Tx) error { close(entered); <-release; panic("boom") })
		if err == nil || !strings.Contains(err.Error(), "boom") {
			t.Errorf("the panic gave %v", err)
		}
	})
	<-entered
	// One write more than the queue holds is refused, which shows that the others are waiting.
	const queueLength = 1024
	results := make(chan error, queueLength+1)
	for i := range cap(results) {
		wg.Go(func() { results <- h.try(fmt.Sprintf("n/%d.md", i), "x") })
	}
	if _, busy := errors.AsType[*repo.BusyError](<-results); !busy {
		t.Fatal("a full queue did not answer that it is busy")
	}
	close(release)
	wg.Wait()
	for range queueLength {
		if err := <-results; err != nil {
			t.Fatal(err)
		}
	}
	faulty.SetHook(nil)
	if journaled > 24 { // each is written, and then dropped
		t.Errorf("%d writes took %d writes to the journal", queueLength, journaled)
	}
	h.close()
	h.Expect("1025", "rev-list", "--count", "HEAD")
	h.ExpectClean()
	h.ExpectSound()
}

func TestPacksStayFew(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	for i := range 300 {
		h.save(fmt.Sprintf("posts/%d.md", i%100), fmt.Sprint(i))
	}
	h.ExpectClean()
	h.close()
	for i := range 45 { // each stop leaves a pack
		h = openOn(t, h.Dir, nil, false)
		h.save("a.md", fmt.Sprint(i))
		h.close()
	}
	if packs, _ := filepath.Glob(filepath.Join(h.Path, ".git/objects/pack/*.pack")); len(packs) > 40 {
		t.Errorf("%d packs", len(packs))
	}
	h.Expect("346", "rev-list", "--count", "HEAD")
	h.ExpectSound()
}

func TestOtherBranchLeavesCheckoutAlone(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	if err := h.tryOn("galley/agent/1", "a.md", "b"); err != nil {
		t.Fatal(err)
	}
	h.Expect("b", "show", "galley/agent/1:a.md")
	h.Expect("1", "rev-list", "--count", "main")
	h.ExpectClean()

	h.Git("pack-refs", "--all")
	if err := h.tryOn("galley/agent/1", "a.md", "c"); err != nil {
		t.Fatal(err)
	}
	if err := h.repo.Write(context.Background(), func(tx *repo.Tx) error { return tx.Update("galley/agent/1", nil) }); err != nil {
		t.Fatal(err)
	}
	h.Expect("* main", "branch")
}

func TestBareRepository(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a").Clone("--bare"))
	h.save("a.md", "b")
	h.Expect("b", "show", "main:a.md")
	h.ExpectSound()
}

func TestShallowClone(t *testing.T) {
	origin := gittest.New(t, "a.md", "1")
	origin.Commit("Second", "a.md", "2")
	h := open(t, origin.Clone("--depth=1"))
	h.save("a.md", "3")
	if r := h.main().Latest("a.md"); r.Prior == nil || r.Prior.Prior != nil {
		t.Errorf("want two revisions, got %+v", r)
	}
	h.ExpectSound()
}

func TestRefusedPaths(t *testing.T) {
	dir := gittest.New(t, "file", "x", "folder/a.md", "a", ".gitignore", "*.secret\n")
	outside := t.TempDir()
	for _, link := range []string{"tracked-link", "untracked-link"} {
		if err := os.Symlink(outside, filepath.Join(dir.Path, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
		if link == "tracked-link" {
			dir.Commit("Link")
		}
	}
	dir.Write("key.secret", "mine")
	h := open(t, dir)
	for path, want := range map[string]string{
		"../out.md": `".."`, "/abs.md": "empty", ".git/hooks/x": ".git", "a/.GIT/x": ".git", "git~1/x": ".git", ".g\u200cit./x": ".git",
		"a\\b": "backslash", "a\nb": "control", "file/a.md": "both a folder", "folder": "both a folder",
		"tracked-link/a.md": "both a folder", "tracked-link": "symbolic link", "untracked-link/a.md": "symbolic link", "key.secret": "ignores",
	} {
		expectError(t, h.try(path, "x"), want)
	}
	if left, _ := os.ReadDir(outside); len(left) > 0 || h.Read("key.secret") != "mine" || h.seen("key.secret") != gone {
		t.Error("a file outside the repository's care was touched or shown")
	}
	h.Expect("2", "rev-list", "--count", "HEAD")
}

func TestUnsafeRepositoriesAreExplained(t *testing.T) {
	for want, setUp := range map[string]func(gittest.Dir){
		"SHA-256":        func(d gittest.Dir) { d.Git("config", "extensions.objectFormat", "sha256") },
		"reftable":       func(d gittest.Dir) { d.Git("config", "extensions.refStorage", "reftable") },
		"partial clone":  func(d gittest.Dir) { d.Git("config", "remote.origin.promisor", "true") },
		"split":          func(d gittest.Dir) { d.Git("update-index", "--split-index") },
		"damaged":        func(d gittest.Dir) { d.Write(".git/index", "DIRC") },
		"another Galley": func(d gittest.Dir) { open(t, d) },
	} {
		dir := gittest.New(t, "a.md", "a")
		setUp(dir)
		_, err := tryOpen(dir, nil, false)
		expectError(t, err, want)
	}
}
