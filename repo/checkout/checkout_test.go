package checkout_test

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/checkout"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/disk/disktest"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// tree is a checkout of main, and a commit beside it that rewrites a.md, adds new.md and removes old.md.
type tree struct {
	gittest.Dir
	*checkout.Checkout
	from, to *history.State
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *tree) check(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

func newTree(t *testing.T) *tree {
	t.Parallel()
	w := &tree{Dir: gittest.New(t, "a.md", "base\n", "old.md", "old\n", ".gitignore", "*.log\n")}
	w.Git("checkout", "-qb", "next")
	w.Git("rm", "-q", "old.md")
	w.Commit("Next", "a.md", "written\n", "new.md", "new\n")
	w.Git("checkout", "-q", "main")
	reader := repo.NewReader(must(gitdir.Find(w.Path)))
	t.Cleanup(reader.Close)
	w.from = must(reader.At(t.Context(), w.Git("rev-parse", "main")))
	w.to = must(reader.At(t.Context(), w.Git("rev-parse", "next")))
	w.open()
	return w
}

func (w *tree) open() {
	dir := must(gitdir.Find(w.Path))
	scratch := must(disk.NewScratch(disktest.Hasty{}, filepath.Join(dir.Private(), "tmp")))
	w.Checkout = must(checkout.Open(must(gitdir.NewWriter(dir, scratch)), scratch, slog.New(slog.DiscardHandler)))
}

// write moves the checkout to the other commit. meanwhile runs after Galley's last look at the files.
func (w *tree) write(meanwhile func()) {
	u := must(w.Plan(w.from, w.to, nil))
	w.check(u.Stage(func(odb.Hash) bool { return true }))
	meanwhile()
	must(u.Apply())
	w.Git("update-ref", "refs/heads/main", "next")
}

// mergeAppended merges a save that only adds to the end.
func mergeAppended(_ string, base, saved, written []byte) ([]byte, bool) {
	added, isAppended := bytes.CutPrefix(saved, base)
	return slices.Concat(written, added), isAppended
}

// aside returns the texts in one of Galley's folders.
func (w *tree) aside(pattern string) (texts []string) {
	for _, file := range must(fs.Glob(os.DirFS(w.Path), ".git/galley/"+pattern)) {
		texts = append(texts, w.Read(file))
	}
	return texts
}

// leftAside returns all that Galley has displaced and still keeps.
func (w *tree) leftAside() []string { return append(w.aside("displaced/*"), w.aside("saves/*/*")...) }

// commitAndSettle commits the files, and has Galley look at what it has displaced.
func (w *tree) commitAndSettle() {
	w.Git("add", "-A")
	w.Git("commit", "-qm", "Mine", "--allow-empty")
	reader := repo.NewReader(must(gitdir.Find(w.Path)))
	defer reader.Close()
	w.check(w.KeepSaves(must(reader.At(w.T.Context(), w.Git("rev-parse", "main"))), mergeAppended, true))
}

func TestAWriteLeavesFilesAndIndexAsItsCommit(t *testing.T) {
	w := newTree(t)
	w.write(func() {})
	w.check(w.KeepSaves(w.to, mergeAppended, true))
	w.ExpectClean()
	if left := w.aside("displaced/*"); w.Read("a.md") != "written\n" || len(left) > 0 {
		t.Errorf("a.md is %q, and left aside are %q", w.Read("a.md"), left)
	}
}

func TestASaveDuringAWriteIsNotLost(t *testing.T) {
	for name, c := range map[string]struct {
		path, text, want string
		byRename         bool
	}{
		"merged":                {path: "a.md", text: "base\nmine\n", want: "written\nmine\n"},
		"merged, by rename":     {path: "a.md", text: "base\nmine\n", want: "written\nmine\n", byRename: true},
		"in conflict":           {path: "a.md", text: "mine\n", want: "mine\n"},
		"of a file being made":  {path: "new.md", text: "mine\n", want: "mine\n"},
		"of one being removed":  {path: "old.md", text: "mine\n", want: "mine\n"},
		"that changes nothing":  {path: "a.md", text: "base\n", want: "written\n"},
		"that empties the file": {path: "a.md", text: "", want: ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTree(t)
			w.write(func() {
				if !c.byRename {
					w.Write(c.path, c.text)
					return
				}
				w.Write("swap", c.text)
				w.check(os.Rename(w.Locate("swap"), w.Locate(c.path)))
			})
			w.check(w.KeepSaves(w.to, mergeAppended, false))
			w.check(w.KeepSaves(w.to, mergeAppended, true))
			w.Expect("", "diff", "--cached")
			w.commitAndSettle()
			if got, left := w.Read(c.path), w.leftAside(); got != c.want || len(left) > 0 {
				t.Errorf("the file is %q, want %q; left aside are %q", got, c.want, left)
			}
		})
	}
}

// An editor that reads the file between a write and the merge does not see its own last save.
func TestAMergedSaveIsKeptUntilItIsCommitted(t *testing.T) {
	for name, c := range map[string]struct {
		save, next       string
		restarts, isLost bool
	}{
		"overwritten":                      {save: "base\nmine\n", next: "written\nlater\n", isLost: true},
		"overwritten after a restart":      {save: "base\nmine\n", next: "written\nlater\n", restarts: true, isLost: true},
		"in conflict, and overwritten":     {save: "mine\n", next: "written\nlater\n", isLost: true},
		"a repeated line, and overwritten": {save: "mine\nmine\n", next: "mine\nlater\n", isLost: true},
		"built on":                         {save: "base\nmine\n", next: "written\nmine\nlater\n"},
		"built on after a restart":         {save: "base\nmine\n", next: "written\r\nmine\r\nlater", restarts: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTree(t)
			w.write(func() { w.Write("a.md", c.save) })
			for range 3 {
				w.check(w.KeepSaves(w.to, mergeAppended, true))
			}
			if c.restarts {
				w.open()
				w.check(w.KeepSaves(w.to, mergeAppended, true))
			}
			if told := w.aside("saves/*/*"); len(told) > 0 {
				t.Errorf("%q is kept apart while the file has it", told)
			}
			w.Write("a.md", c.next)
			w.commitAndSettle()
			var want []string
			if c.isLost {
				want = []string{c.save}
			}
			if kept := w.aside("saves/*/a.md"); w.Read("a.md") != c.next || !slices.Equal(kept, want) || len(w.aside("displaced/*")) > 0 {
				t.Errorf("the file is %q, and left aside are %q", w.Read("a.md"), w.leftAside())
			}
		})
	}
}

func TestASaveDuringTheRescueOfAnotherLosesNeither(t *testing.T) {
	for name, first := range map[string]string{"merged": "base\nfirst\n", "in conflict": "first\n"} {
		t.Run(name, func(t *testing.T) {
			w := newTree(t)
			w.write(func() { w.Write("a.md", first) })
			hasSaved := false
			merge := func(path string, base, saved, written []byte) ([]byte, bool) {
				if hasSaved {
					return nil, false
				}
				hasSaved = true
				w.Write("a.md", "written\nsecond\n")
				return mergeAppended(path, base, saved, written)
			}
			gittest.Eventually(t, "only the first save waits for a commit", func() bool {
				w.check(w.KeepSaves(w.to, merge, true))
				return slices.Equal(w.aside("displaced/*"), []string{first})
			})
			kept := w.aside(checkout.SavesFolder + "/*/*")
			if !strings.HasSuffix(w.Read("a.md"), "first\n") || !slices.Equal(kept, []string{"written\nsecond\n"}) {
				t.Errorf("the file is %q, and kept are %q", w.Read("a.md"), kept)
			}
		})
	}
}

func needLeases(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open")
	}
}

func TestAFileThatIsOpenForWritingIsNotTouched(t *testing.T) {
	needLeases(t)
	w := newTree(t)
	file := must(os.OpenFile(w.Locate("a.md"), os.O_WRONLY, 0))
	defer file.Close()
	if open := must(w.Plan(w.from, w.to, nil)).Open; !slices.Contains(open, "a.md") {
		t.Errorf("open are %q", open)
	}
}

func TestASaveThroughAnOldDescriptorIsMergedWhenItCloses(t *testing.T) {
	needLeases(t)
	w := newTree(t)
	var file *os.File
	w.write(func() { file = must(os.OpenFile(w.Locate("a.md"), os.O_WRONLY|os.O_APPEND, 0)) })
	w.check(w.KeepSaves(w.to, mergeAppended, true))
	must(file.WriteString("late\n"))
	w.check(file.Close())
	gittest.Eventually(t, "the save is merged", func() bool {
		w.check(w.KeepSaves(w.to, mergeAppended, true))
		return w.Read("a.md") == "written\nlate\n"
	})
}

func TestASaveThatACrashLeftIsKept(t *testing.T) {
	w := newTree(t)
	w.write(func() { w.Write("a.md", "mine\n") })
	w.open()
	gittest.Eventually(t, "nothing is left", func() bool {
		w.check(w.KeepSaves(w.to, mergeAppended, true))
		return len(w.aside("displaced/*")) == 0
	})
	if kept := w.aside(checkout.SavesFolder + "/*/*"); !slices.Equal(kept, []string{"mine\n"}) || len(w.aside("saves/*/a.md")) != 1 {
		t.Errorf("kept are %q", kept)
	}
}

func TestOnlyAnOldIndexIsRepaired(t *testing.T) {
	for name, c := range map[string]struct {
		command []string
		want    string
	}{
		"written back":  {},
		"a reset entry": {[]string{"reset", "-q", "HEAD~", "--", "a.md"}, "MM a.md"},
		"a checkout":    {[]string{"checkout", "HEAD~", "--", "a.md"}, "M  a.md"},
		"rm --cached":   {[]string{"rm", "-q", "--cached", "new.md"}, "D  new.md\n?? new.md"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTree(t)
			w.Write(".git/old", w.Read(".git/index"))
			w.write(func() {})
			if c.command == nil {
				w.check(os.Rename(w.Locate(".git/old"), w.Locate(".git/index")))
			} else {
				w.Git(c.command...)
			}
			w.check(w.RepairIndex("main", w.to))
			w.Expect(c.want, "status", "--porcelain")
		})
	}
}

func TestWritesPauseForACommitUntilItEnds(t *testing.T) {
	w := newTree(t)
	w.Write("a.md", "mine\n")
	w.Git("add", "a.md")
	w.Git("write-tree") // as `git commit` does before its hook
	date := func(file string, ago time.Duration) {
		w.check(os.Chtimes(w.Locate(".git/"+file), time.Time{}, time.Now().Add(-ago)))
	}
	isPaused := func() bool {
		err := w.Lock(w.from.Tree().Hash())
		if err == nil {
			w.check(w.Unlock())
		}
		return errors.Is(err, checkout.ErrPersonsTurn)
	}
	date("logs/HEAD", time.Hour)
	date("index", 10*time.Minute)
	date("COMMIT_EDITMSG", 9*time.Minute)

	if isPaused() {
		t.Error("a commit that began long ago still pauses writes")
	}
	date("index", 30*time.Second)
	if !isPaused() {
		t.Error("a commit that was overtaken after a minute gets less than that the next time")
	}
	date("logs/HEAD", 10*time.Second)
	if isPaused() {
		t.Error("a commit that has ended still pauses writes")
	}
}

func TestScanFindsHandEdits(t *testing.T) {
	w := newTree(t)
	w.Write("a.md", "mine\n", "deep/er/new.md", "mine\n", "ignored.log", "mine\n")
	w.check(os.Remove(w.Locate("old.md")))
	edited := must(w.Scan(w.from, []string{""}, func(string) {})).HandEdited()
	if want := []string{"a.md", "deep/er/new.md", "old.md"}; !slices.Equal(edited, want) {
		t.Errorf("got %q, want %q", edited, want)
	}
}
