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
				h.ExpectClean()
			}
			h.close()
			h.ExpectSound()
		})
	}
}

// crash stops a repository as kill -9 would, just before target is replaced.
func crash(t *testing.T, dir gittest.Dir, target string, files ...string) {
	t.Helper()
	faulty, dead := disktest.NewFaulty(disk.OS{}), false
	h := openOn(t, dir, faulty, false)
	faulty.SetHook(func(call disktest.Call) error {
		if dead = dead || ((call.Op == "rename" || call.Op == "exchange") && strings.HasSuffix(call.Path, target)); dead {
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
	dir.Expect("2", "show", dir.Git("branch", "--list", "galley-kept/main-*", "--format=%(refname)")+":a.md")
}

// killed returns a copy of a repository as kill -9 would leave it, just after a write.
func killed(t *testing.T, dir gittest.Dir, files ...string) gittest.Dir {
	t.Helper()
	recorder := disktest.Record(dir.Path, nil)
	openOn(t, dir, recorder, false).save(files...)
	after := gittest.Dir{T: t, Path: t.TempDir()}
	if _, err := recorder.Kill(recorder.Now(), after.Path); err != nil {
		t.Fatal(err)
	}
	return after
}

func TestRecoveryUndoesNoGitCommand(t *testing.T) {
	for name, c := range map[string]struct {
		isBare  bool
		command []string
	}{
		"a reset":               {command: []string{"reset", "-q", "--hard", "HEAD~"}},
		"a rebase":              {command: []string{"rebase", "-q", "--onto", "HEAD~", "HEAD"}},
		"a checkout of a file":  {command: []string{"checkout", "-q", "HEAD~", "--", "a.md"}},
		"a renamed branch":      {command: []string{"branch", "-m", "main", "trunk"}},
		"a rewound bare branch": {isBare: true, command: []string{"update-ref", "refs/heads/main", "main~"}},
		"a deleted bare branch": {isBare: true, command: []string{"update-ref", "-d", "refs/heads/main"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := gittest.New(t, "a.md", "1")
			if c.isBare {
				dir = dir.Clone("--bare")
			}
			dir = killed(t, dir, "a.md", "2")
			dir.Git(c.command...)
			look := func() string {
				return dir.Git("for-each-ref", "refs/heads/main") + dir.Git("ls-files", "--stage") + dir.Read("a.md")
			}
			want := look()
			openOn(t, dir, nil, false).close()
			if got := look(); got != want {
				t.Errorf("it was\n%s\nand is\n%s", want, got)
			}
			if c.isBare {
				dir.Expect("2", "show", dir.Git("branch", "--list", "galley-kept/*", "--format=%(refname)")+":a.md")
			}
		})
	}
}

func TestPlainGitFindsEveryAcknowledgedWriteAfterAPowerCut(t *testing.T) {
	t.Parallel()
	dir := gittest.New(t, version(0)[:4]...)
	recorder := disktest.Record(dir.Path, nil)
	h := openOn(t, dir, recorder, false)
	for n := 1; n <= 12; n++ {
		h.save(version(n)...)
		after := gittest.Dir{T: t, Path: t.TempDir()}
		if err := recorder.Cut(disktest.Cut{At: recorder.Now(), Seed: uint64(n)}, after.Path); err != nil {
			t.Fatal(err)
		}
		after.Expect(dir.Git("rev-parse", "main"), "rev-parse", "main")
		after.ExpectClean()
		after.ExpectSound()
	}
}

func TestAFullDiskLetsARepositoryOpenAndRead(t *testing.T) {
	t.Parallel()
	dir, faulty := killed(t, gittest.New(t, "a.md", "1").Clone("--bare"), "a.md", "2"), disktest.NewFaulty(disk.OS{})
	faulty.SetHook(func(call disktest.Call) error {
		if call.Op == "write" {
			return syscall.ENOSPC
		}
		return nil
	})
	h := openOn(t, dir, faulty, false)
	expectError(t, h.try("a.md", "3"), "no space left")
	if h.seen("a.md") != "2" {
		t.Errorf("readers see %q", h.seen("a.md"))
	}
	faulty.SetHook(nil)
	h.save("a.md", "3")
}

// The packs of this folder bring on a checkpoint after some 160 writes, and it runs beside the rest.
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
	for n := range 176 {
		h.save("large/count.md", fmt.Sprint(n))
		acknowledged = append(acknowledged, recorder.Now())
	}
	h.close()

	random, from := rand.New(rand.NewPCG(5, 5)), acknowledged[155]
	for range 6 {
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
