package repo_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gittest"
)

// failFrom fails count calls, starting with call number first. It reports whether it got there.
func failFrom(faulty *disktest.Faulty, first, count int, err error) (reached func() bool) {
	calls := 0
	faulty.SetHook(func(disktest.Call) error {
		if calls++; calls > first && calls <= first+count {
			return err
		}
		return nil
	})
	return func() bool {
		faulty.SetHook(nil)
		return calls > first
	}
}

const forever = 1 << 30

// version is a write of two files, large enough to be torn, and the removal of a third.
func version(n int) []string {
	text := strings.Repeat(fmt.Sprintf("version %d\n", n), 200)
	return []string{"a.md", text, fmt.Sprintf("dir/%d.md", n), text, fmt.Sprintf("dir/%d.md", n-1), gone}
}

func TestWritesResumeAfterAFailureAtAnyStep(t *testing.T) {
	for _, count := range []int{1, forever} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			t.Parallel()
			faulty := disktest.NewFaulty(disk.OS{})
			h := openOn(t, gittest.New(t, version(0)[:4]...), faulty, false)
			for step, n := 0, 1; ; step, n = step+1, n+1 {
				before := h.seen("a.md")
				reached := failFrom(faulty, step, count, syscall.ENOSPC)
				err := h.try(version(n)...)
				if err != nil && (!strings.Contains(err.Error(), "no space left") || h.seen("a.md") != before) {
					t.Fatalf("step %d: %v, and readers see %.12q", step, err, h.seen("a.md"))
				}
				if !reached() {
					break
				}
				h.save(version(n)...)
				h.save("a.md", "so that locks which could not be removed are taken over")
				h.save(version(n)...)
				gittest.Eventually(t, "the index is let go", func() bool { return h.Read(".git/index.lock") == "" })
				h.ExpectClean()
			}
			h.close()
			h.ExpectSound()
		})
	}
}

// crash stops a repository as kill -9 would, just before the rename onto target.
func crash(t *testing.T, dir gittest.Dir, target string, files ...string) {
	t.Helper()
	faulty, dead := disktest.NewFaulty(disk.OS{}), false
	h := openOn(t, dir, faulty, false)
	faulty.SetHook(func(call disktest.Call) error {
		if dead = dead || (call.Op == "rename" && strings.HasSuffix(call.Path, target)); dead {
			return syscall.EIO
		}
		return nil
	})
	_ = h.try(files...)
	if h.repo.Close() == nil {
		t.Fatal("it did not crash")
	}
}

func TestRecoveryKeepsWhatAPersonDidSince(t *testing.T) {
	dir := gittest.New(t, "a.md", "1", "b.md", "1")
	crash(t, dir, "b.md", "a.md", "2", "b.md", "2")
	dir.Write("a.md", "mine")
	openOn(t, dir, nil, false).close()
	dir.Expect(" M a.md", "status", "--porcelain")
	if dir.Read("a.md") != "mine" || dir.Read("b.md") != "2" {
		t.Errorf("a.md is %q and b.md is %q", dir.Read("a.md"), dir.Read("b.md"))
	}
}

func TestRecoveryKeepsWritesThatABranchMovedAwayFrom(t *testing.T) {
	dir := gittest.New(t, "a.md", "1")
	crash(t, dir, "a.md", "a.md", "2")
	dir.Write(".git/refs/heads/main", dir.Git("commit-tree", "HEAD^{tree}", "-p", "HEAD", "-m", "Theirs")+"\n")
	openOn(t, dir, nil, false).close()
	dir.Expect("Theirs", "log", "-1", "--format=%s")
	dir.Expect("2", "show", dir.Git("branch", "--list", "galley-recovered-*", "--format=%(refname)")+":a.md")
}
