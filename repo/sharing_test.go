package repo_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestHandEditsShowAndAreNotCommitted(t *testing.T) {
	dir := gittest.New(t, "a.md", "a", "old/b.md", "b")
	dir.Write("early.md", "before the start")
	h := open(t, dir)
	if h.seen("early.md") != "before the start" {
		t.Error("an edit made before the start is not shown")
	}
	h.Write("a.md", "edited", "new/deep/c.md", "c")
	if err := os.RemoveAll(filepath.Join(h.Path, "old")); err != nil {
		t.Fatal(err)
	}
	h.awaitSeen("a.md", "edited")
	h.awaitSeen("new/deep/c.md", "c")
	h.awaitSeen("old/b.md", gone)
	h.save("other.md", "x")
	h.Expect("other.md", "show", "--name-only", "--format=")
	h.Git("checkout", ".")
	h.awaitSeen("a.md", "a")
	h.awaitSeen("old/b.md", "b")
}

func TestHandEditGoesFirstUnderThePersonsName(t *testing.T) {
	h := openOn(t, gittest.New(t, "a.md", "committed"), nil, false) // unwatched, so that the write itself must notice
	h.Write("a.md", "staged")
	h.Git("add", "a.md")
	h.Write("a.md", "saved")
	h.save("a.md", "committed")
	h.Expect("agent\nPerson\nPerson\nPerson", "log", "--format=%an")
	h.Expect("saved", "show", "HEAD~:a.md")
	h.Expect("staged", "show", "HEAD~2:a.md")
	h.ExpectClean()
}

func TestWhatIsStagedStaysStaged(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		dir := gittest.New(t, "a.md", "a", "dir/b.md", "b", "dir/c.md", "c", "run.sh", "true")
		dir.Git("update-index", "--index-version", version)
		if err := os.Chmod(filepath.Join(dir.Path, "run.sh"), 0o755); err != nil {
			t.Fatal(err)
		}
		dir.Commit("Mode")
		h := open(t, dir)
		h.Write("dir/b.md", "staged", "planned.md", "later")
		h.Git("add", "dir/b.md")
		h.Git("add", "-N", "planned.md")
		h.Git("rm", "-q", "dir/c.md")
		h.save("a.md", "ours", "run.sh", "false")
		h.Expect("M  dir/b.md\nD  dir/c.md\n A planned.md", "status", "--porcelain")
		h.Expect("", "show", "--summary", "--format=")
		h.Git("commit", "-qm", "Theirs")
		h.Expect("dir/b.md\ndir/c.md", "show", "--name-only", "--format=")
	}
}

func TestCommitsCheckoutsAndGCAreFollowed(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "1"))
	h.Commit("Theirs", "a.md", "2")
	h.awaitHead()
	h.Git("checkout", "-qb", "topic")
	h.Commit("Topic", "a.md", "topic")
	h.save("b.md", "ours")
	if h.seen("a.md") != "2" || h.Read("b.md") != "" {
		t.Error("main and the other branch's checkout are mixed up")
	}
	h.ExpectClean()
	h.Git("checkout", "-q", "main")
	h.Git("merge", "-q", "topic")
	h.close()
	h = open(t, h.Dir)
	h.Git("gc", "-q", "--prune=now")
	h.awaitSeen("a.md", "topic")
	h.save("c.md", "after")
	h.Git("reset", "-q", "--hard", "HEAD~")
	h.awaitSeen("c.md", gone)
	h.ExpectClean()
}

func TestWritesWaitForAMergeToEnd(t *testing.T) {
	dir := gittest.New(t, "a.md", "base")
	dir.Git("checkout", "-qb", "topic")
	dir.Commit("Topic", "a.md", "topic")
	dir.Git("checkout", "-q", "main")
	dir.Commit("Main", "a.md", "main")
	h := open(t, dir)
	for _, operation := range []string{"merge", "rebase"} {
		if _, err := h.Try(operation, "topic"); err == nil {
			t.Fatal("want a conflict")
		}
		expectError(t, h.try("b.md", operation), "a "+operation+" of main is under way")
		if h.seen("a.md") != "main" {
			t.Errorf("readers see %q", h.seen("a.md"))
		}
		h.Git(operation, "--abort")
		h.save("b.md", operation)
	}
}

func TestGitsLocksAreRespected(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	for _, lock := range []string{".git/index.lock", ".git/refs/heads/main.lock"} {
		h.Write(lock, "")
		path, old := filepath.Join(h.Path, lock), time.Now().Add(-time.Minute)
		if err := os.Chtimes(path, old, old); err != nil {
			t.Fatal(err)
		}
		expectError(t, h.try("a.md", lock), "another Git command holds "+path)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		h.save("a.md", lock)
	}
}

func TestLinkedWorktrees(t *testing.T) {
	dir := gittest.New(t, "a.md", "a")
	dir.Git("checkout", "-qb", "topic")
	linked := gittest.Dir{T: t, Path: filepath.Join(t.TempDir(), "linked")}
	dir.Git("worktree", "add", "-q", linked.Path, "main")
	h := open(t, dir)
	expectError(t, h.try("a.md", "b"), "is checked out in")
	h.close()
	open(t, linked).save("a.md", "b")
	linked.ExpectClean()
	linked.Expect("b", "show", "HEAD:a.md")
}

// `git commit` may write back an index that it read before our write.
func TestStaleIndexFromGitIsRepaired(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "old"))
	stale := h.Read(".git/index")
	h.save("a.md", "new", "b.md", "new")
	h.Write(".git/stale", stale)
	if err := os.Rename(filepath.Join(h.Path, ".git/stale"), filepath.Join(h.Path, ".git/index")); err != nil {
		t.Fatal(err)
	}
	gittest.Eventually(t, "the index is repaired", func() bool { return h.Git("--no-optional-locks", "status", "--porcelain") == "" })
}

func TestStaleIndexFromAMergeIsRepaired(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "old"))
	stale, first := h.Read(".git/index"), h.Git("rev-parse", "HEAD")
	h.save("b.md", "new")
	h.Write(".git/stale", stale, ".git/MERGE_HEAD", first+"\n")
	if err := os.Rename(filepath.Join(h.Path, ".git/stale"), filepath.Join(h.Path, ".git/index")); err != nil {
		t.Fatal(err)
	}
	gittest.Eventually(t, "the index is repaired", func() bool { return h.Git("--no-optional-locks", "status", "--porcelain") == "" })
}

func TestUnstagingAllThatTheLastWriteMadeStands(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	h.save("b.md", "new")
	h.Git("rm", "-q", "--cached", "b.md")
	if err := os.Chtimes(filepath.Join(h.Path, ".git/index"), time.Time{}, time.Now().Add(-time.Second)); err != nil {
		t.Fatal(err)
	}
	h.save("c.md", "new")
	h.close()
	h.Expect("D  b.md\n?? b.md", "status", "--porcelain")
}

func TestPersonCommitsDuringABurst(t *testing.T) {
	h := open(t, gittest.New(t, "a.md", "a"))
	var stop atomic.Bool
	var wg sync.WaitGroup
	for writer := range 8 {
		wg.Go(func() {
			for i := 0; !stop.Load(); i++ {
				if err := h.try(fmt.Sprintf("w%d/%d.md", writer, i%20), fmt.Sprint(i)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for i := range 5 {
		h.CommitAmidWrites("Mine", fmt.Sprintf("mine/%d.txt", i), "mine")
	}
	stop.Store(true)
	wg.Wait()
	h.close()
	changed := strings.Fields(h.Git("log", "--grep=^Mine", "--name-only", "--format="))
	if got := strings.Join(changed, " "); got != "mine/4.txt mine/3.txt mine/2.txt mine/1.txt mine/0.txt" {
		t.Errorf("the person's commits changed %s", got)
	}
	h.ExpectClean()
	h.ExpectSound()
}

func TestMovingToAStoredCommitKeepsHandEdits(t *testing.T) {
	dir := gittest.New(t, "a.md", "1", "b.md", "1")
	dir.Git("checkout", "-qb", "ahead")
	dir.Commit("Ahead", "a.md", "2")
	dir.Git("checkout", "-q", "main")
	dir.Write("a.md", "mine", "b.md", "mine", "c.md", "mine")
	h := open(t, dir)
	forward := func() error {
		return h.repo.Write(context.Background(), func(tx *repo.Tx) error {
			ahead, err := tx.Load(plumbing.NewHash(dir.Git("rev-parse", "ahead")))
			if err != nil {
				return err
			}
			return tx.Update("main", ahead)
		})
	}
	expectError(t, forward(), "a.md: it has uncommitted edits")
	h.Git("checkout", "a.md")
	h.awaitSeen("a.md", "1")
	if err := forward(); err != nil {
		t.Fatal(err)
	}
	h.Expect(" M b.md\n?? c.md", "status", "--porcelain")
	if h.Read("a.md") != "2" || h.seen("b.md") != "mine" {
		t.Errorf("a.md is %q and b.md reads %q", h.Read("a.md"), h.seen("b.md"))
	}
}

func TestAFinishedCommandStands(t *testing.T) {
	for name, commands := range map[string][][]string{
		"checkout of a file":    {{"checkout", "HEAD~", "--", "a.md"}},
		"reset of a file":       {{"reset", "-q", "HEAD~", "--", "a.md"}},
		"rm --cached":           {{"rm", "-q", "--cached", "b.md"}},
		"rm --cached of all":    {{"rm", "-qr", "--cached", "."}},
		"revert":                {{"revert", "--no-edit", "HEAD"}},
		"revert after a stash":  {{"stash", "-q"}, {"revert", "--no-edit", "HEAD"}},
		"revert after a switch": {{"switch", "-qc", "topic"}, {"switch", "-q", "main"}, {"revert", "--no-edit", "HEAD"}},
		"hard reset":            {{"reset", "-q", "--hard", "HEAD~"}},
		"mixed reset":           {{"reset", "-q", "HEAD~"}},
		"a reset that raced":    {{"read-tree", "--reset", "-u", "HEAD~"}, {"update-ref", "-m", "reset: moving to HEAD", "HEAD", "HEAD~"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := open(t, gittest.New(t, "a.md", "1", "mine.md", "1"))
			h.save("a.md", "2", "b.md", "2")
			h.Write("mine.md", "2")
			for _, command := range commands {
				h.Git(command...)
			}
			look := func() string {
				return h.Git("ls-tree", "HEAD", "a.md", "b.md") + h.Git("ls-files", "--stage", "a.md", "b.md") + h.Read("a.md") + h.Read("b.md")
			}
			want := look()
			h.save("other.md", "1")
			h.close()
			if got := look(); got != want {
				t.Errorf("it was\n%s\nand is\n%s", want, got)
			}
		})
	}
}

func TestASlowHookGetsItsCommitIn(t *testing.T) {
	t.Parallel()
	h := open(t, gittest.New(t, "a.md", "a"))
	// The hook lasts until a write has landed, or for as long as it took before and a little more.
	h.Write("mine.md", "mine", ".git/hooks/pre-commit", `#!/bin/sh
was=$(git rev-parse HEAD) n=0
while [ "$(git rev-parse HEAD)" = "$was" ] && [ $n -lt "$(cat .git/rounds 2>/dev/null || echo 500)" ]; do sleep 0.1; n=$((n+1)); done
echo $((n+3)) > .git/rounds
`)
	if err := os.Chmod(filepath.Join(h.Path, ".git/hooks/pre-commit"), 0o755); err != nil {
		t.Fatal(err)
	}
	h.Git("add", "mine.md")
	var stop atomic.Bool
	var writing sync.WaitGroup
	defer writing.Wait()
	defer stop.Store(true)
	writing.Go(func() {
		for i := 0; !stop.Load(); i++ {
			_ = h.try("a.md", fmt.Sprint(i)) // it may be told to wait
			time.Sleep(50 * time.Millisecond)
		}
	})
	var err error
	for range 8 {
		if _, err = h.Try("commit", "-qm", "Mine"); err == nil {
			return
		}
	}
	t.Fatal(err)
}

func TestWritesAreRefusedWhileTheLiveBranchIsGone(t *testing.T) {
	t.Parallel()
	h := open(t, gittest.New(t, "a.md", "a"))
	h.Git("branch", "-m", "main", "trunk")
	expectError(t, h.try("b.md", "b"), "renamed or deleted")
	expectError(t, h.tryOn("galley/agent/1", "b.md", "b"), "renamed or deleted")
	expectError(t, h.repo.Err(), "main")
	if h.seen("a.md") != "a" {
		t.Errorf("readers see %q", h.seen("a.md"))
	}
	h.Git("branch", "-m", "trunk", "main")
	h.save("b.md", "b")
	if err := h.repo.Err(); err != nil {
		t.Error(err)
	}
	h.ExpectClean()
}
