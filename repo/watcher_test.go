package repo_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo/gittest"
)

func TestEditsShowAfterTheQueueOfEventsOverflowed(t *testing.T) {
	t.Parallel()
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	length, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || length > 100_000 {
		t.Skip("needs inotify, with a queue that is quick to fill")
	}
	h := open(t, gittest.New(t, "a.md", "1", "gone.md", "1", "noise/0", "", "noise/1", ""))
	resume := h.repo.StallWatcher()
	const buffered = 5000 // by fsnotify, at most
	for i := range length + buffered {
		err = os.Chtimes(filepath.Join(h.Path, "noise", strconv.Itoa(i%2)), time.Now(), time.Now()) // by turns, or the kernel would join them
	}
	h.Write("a.md", "2", "new/deep/b.md", "1")
	h.Git("rm", "-q", "gone.md")
	if resume(); err != nil {
		t.Fatal(err)
	}
	h.awaitSeen("a.md", "2")
	h.awaitSeen("gone.md", gone)
	h.awaitSeen("new/deep/b.md", "1")
	h.Write("new/deep/b.md", "2")
	h.awaitSeen("new/deep/b.md", "2")
}

// A write through a name outside the watched folders gives no event, as on a network share.
func TestEditsThatGiveNoEventShow(t *testing.T) {
	t.Parallel()
	dir, outside := gittest.New(t, "a.md", "1"), gittest.Dir{T: t, Path: t.TempDir()}
	if err := os.Link(filepath.Join(dir.Path, "a.md"), filepath.Join(outside.Path, "link")); err != nil {
		t.Fatal(err)
	}
	h := open(t, dir)
	outside.Write("link", "2")
	h.awaitSeen("a.md", "2")
}
