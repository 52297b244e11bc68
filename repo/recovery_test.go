package repo_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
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

// The packs of a large folder are merged ahead of the checkpoint, while the journal still has their records.
func TestWritesInALargeFolderSurviveAPowerCut(t *testing.T) {
	t.Parallel()
	h := open(t, gittest.New(t, "a.md", "a").Clone("--bare"))
	var files []string
	for i := range 3000 {
		files = append(files, fmt.Sprintf("large/%0240d.md", i), "same")
	}
	h.save(files...)
	h.close()

	recorder := disktest.Record(h.Path, nil)
	h = openOn(t, h.Dir, recorder, false)
	var acknowledged []disktest.Moment
	for n := range 48 {
		h.save("large/count.md", fmt.Sprint(n))
		acknowledged = append(acknowledged, recorder.Now())
	}
	h.close()

	random, from := rand.New(rand.NewPCG(5, 5)), acknowledged[30]
	for range 12 {
		cut := disktest.Cut{At: from + disktest.Moment(random.IntN(int(recorder.Now()-from)+1)), Seed: random.Uint64()}
		after := gittest.Dir{T: t, Path: t.TempDir()}
		if err := recorder.Cut(cut, after.Path); err != nil {
			t.Fatal(err)
		}
		reopened := openOn(t, after, disktest.Hasty{}, false)
		owed, _ := slices.BinarySearch(acknowledged, cut.At+1)
		if got := reopened.seen("large/count.md"); got != fmt.Sprint(owed-1) && got != fmt.Sprint(owed) {
			t.Fatalf("after %d writes and a cut, the count is %s", owed, got)
		}
		reopened.close()
		after.ExpectSound()
	}
}
