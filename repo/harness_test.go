package repo_test

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/repo/history"
)

// gone, as a file's content, removes it.
const gone = "\x00gone"

type harness struct {
	repo *repo.Repo
	gittest.Dir
	published atomic.Pointer[repo.Branches]
}

func open(t testing.TB, dir gittest.Dir) *harness { return openOn(t, dir, nil, true) }

func openOn(t testing.TB, dir gittest.Dir, to disk.Disk, watch bool) *harness {
	t.Helper()
	h, err := tryOpen(dir, to, watch)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.repo.Close() })
	return h
}

func tryOpen(dir gittest.Dir, to disk.Disk, watch bool) (*harness, error) {
	found, err := gitdir.Find(dir.Path)
	if err != nil {
		return nil, err
	}
	r, err := repo.Open(found, repo.Options{Disk: to, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	h := &harness{repo: r, Dir: dir}
	return h, r.Start(repo.Follow{Live: "main", Folder: "galley/", Watch: watch, Publish: func(b repo.Branches) []string {
		h.published.Store(&b)
		return []string{""}
	}})
}

func (h *harness) main() *history.State { return (*h.published.Load())["main"] }

// seen returns a file as readers of main see it.
func (h *harness) seen(path string) string {
	main := h.main()
	if !main.Latest(path).Exists() {
		return gone
	}
	data, err := main.Read(main.Latest(path))
	if err != nil {
		h.T.Error(err)
	}
	return string(data)
}

func (h *harness) awaitSeen(path, want string) {
	h.T.Helper()
	gittest.Eventually(h.T, path+" reads "+want, func() bool { return h.seen(path) == want })
}

func (h *harness) awaitHead() {
	h.T.Helper()
	want := h.Git("rev-parse", "main")
	gittest.Eventually(h.T, "main is noticed", func() bool { return h.main().Head().String() == want })
}

func note(message string) history.Note {
	agent := history.Identity{Name: "agent", Email: "agent@noreply.invalid"}
	return history.Note{Author: agent, Committer: agent, Time: time.Now(), Message: message + "\n"}
}

func edits(files []string) []history.Edit {
	var list []history.Edit
	for i := 0; i < len(files); i += 2 {
		list = append(list, history.Edit{Path: files[i], Data: []byte(files[i+1]), Remove: files[i+1] == gone})
	}
	return list
}

func (h *harness) tryOn(branch string, files ...string) error {
	return h.repo.Write(context.Background(), func(tx *repo.Tx) error {
		state := tx.Branches()[branch]
		if state == nil {
			state = tx.Branches()["main"].Committed()
		}
		tx.RelyOn(files[0])
		next, err := state.Commit(note("Write "+strings.ReplaceAll(files[0], "\n", " ")), edits(files))
		if err != nil {
			return err
		}
		return tx.Update(branch, next)
	})
}

func (h *harness) try(files ...string) error { return h.tryOn("main", files...) }

func (h *harness) save(files ...string) {
	h.T.Helper()
	if err := h.try(files...); err != nil {
		h.T.Fatal(err)
	}
}

func (h *harness) close() {
	h.T.Helper()
	if err := h.repo.Close(); err != nil {
		h.T.Fatal(err)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}
