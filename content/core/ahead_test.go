package core_test

import (
	"errors"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/server/sitetest"
)

const (
	fileA = "content/posts/a.md"
	fileB = "content/posts/b.md"
	fileC = "content/posts/c.md"
)

func page(title string) string { return "---\ntitle: " + title + "\n---\n" }

func twoPosts(t *testing.T) *sitetest.Site {
	return sitetest.New(t, fileA, page("A"), fileB, page("B"))
}

func write(s *sitetest.Site, request core.Request, plan func(*core.Tx) error) (*core.Change, error) {
	_, change, err := core.Write(s.T.Context(), s.App.Site, request, func(tx *core.Tx) (core.Reply[struct{}], error) {
		return core.Returns(struct{}{}), plan(tx)
	})
	return change, err
}

func direct() core.Request { return core.Request{Caller: access.Owner("Owner", true)} }

// The other write is made from inside the long one's plan, which would never end if that held the queue.
func TestALongWriteIsPlannedAgainOnlyIfAnotherBearsOnIt(t *testing.T) {
	for _, c := range []struct {
		name        string
		isDirect    bool
		long, other string
		plans       int
	}{
		{"edits of two entries", true, fileA, fileB, 1},
		{"edits of one entry", true, fileA, fileA, 2},
		{"an entry is made meanwhile", true, fileA, fileC, 2},
		{"the long write makes an entry", true, fileC, fileB, 2},
		{"a change, while an entry is made", false, fileA, fileC, 1},
		{"a change, while its entry is edited", false, fileA, fileA, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, plans, effects := twoPosts(t), 0, 0
			change, err := write(s, core.Request{Caller: access.Owner("Owner", c.isDirect), Long: true}, func(tx *core.Tx) error {
				plans++
				if plans == 1 {
					if _, err := write(s, direct(), func(tx *core.Tx) error { return tx.Put(c.other, page("Other")) }); err != nil {
						return err
					}
				}
				tx.AfterCommit(func() error { effects++; return nil })
				return tx.Put(c.long, page("Long"))
			})
			if err != nil || plans != c.plans || effects != 1 {
				t.Fatalf("%d plans, %d effects, error %v", plans, effects, err)
			}
			branch := "main"
			if change != nil {
				branch = change.Branch
			}
			s.Expect("---\ntitle: Long\n---", "show", branch+":"+c.long)
			if c.other != c.long {
				s.Expect("---\ntitle: Other\n---", "show", "main:"+c.other)
			}
		})
	}
}

func TestAWriteThatFailsHasNoEffects(t *testing.T) {
	s, refusal := twoPosts(t), errors.New("refused")
	_, err := write(s, direct(), func(tx *core.Tx) error {
		tx.AfterCommit(func() error { t.Error("the effect ran"); return nil })
		return errors.Join(tx.Put(fileA, page("New")), refusal)
	})
	if !errors.Is(err, refusal) || s.Read(fileA) != page("A") {
		t.Errorf("error %v, and the file is %q", err, s.Read(fileA))
	}
}

func TestRewritingInTheQueueIsBounded(t *testing.T) {
	s, text := twoPosts(t), string(make([]byte, core.MaxFileBytes))
	_, err := write(s, direct(), func(tx *core.Tx) (err error) {
		for i := 0; i < 10 && err == nil; i++ {
			err = tx.Put(fileA, text)
		}
		return err
	})
	if !fault.Is(err, fault.Busy) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedAttemptLeavesTheEarlierEdits(t *testing.T) {
	s := twoPosts(t)
	_, err := write(s, direct(), func(tx *core.Tx) error {
		if err := tx.Put(fileA, page("Kept")); err != nil {
			return err
		}
		failed := tx.Attempt(func() error {
			return errors.Join(tx.Put(fileA, page("Dropped")), tx.Remove(fileB), tx.Refresh(), errors.New("refused"))
		})
		if failed == nil {
			t.Error("the attempt hid its error")
		}
		return nil
	})
	if err != nil || s.Read(fileA) != page("Kept") || s.Read(fileB) != page("B") {
		t.Errorf("error %v; the files are %q and %q", err, s.Read(fileA), s.Read(fileB))
	}
}

func TestNoWriteReachesSettingsOrCI(t *testing.T) {
	s := twoPosts(t)
	for _, file := range []string{".galley/config.yaml", ".galley/CONFIG.yaml", ".github/workflows/a.yml", "content/.hidden", "package.json", "elsewhere/a.md"} {
		if _, err := write(s, direct(), func(tx *core.Tx) error { return tx.Put(file, "x") }); !fault.Is(err, fault.Validation) {
			t.Errorf("%s: %v", file, err)
		}
	}
}
