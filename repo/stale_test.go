package repo_test

import (
	"testing"

	"github.com/galley-cms/galley/repo/gittest"
)

// Each case takes the steps of a Git command that read main at stale, just before two writes.
var staleCommands = map[string]struct{ before, after [][]string }{
	"a merge that gives up": {
		before: [][]string{{"update-ref", "ORIG_HEAD", "stale"}},
		after:  [][]string{{"read-tree", "--reset", "-u", "stale"}},
	},
	"a checkout": {
		before: [][]string{{"checkout", "-q", "stale"}},
		after:  [][]string{{"symbolic-ref", "HEAD", "refs/heads/main"}},
	},
}

func TestWritesSurviveACommandThatReadAnEarlierHead(t *testing.T) {
	for name, command := range staleCommands {
		for _, next := range []string{"nothing", "a write", "a commit"} {
			t.Run(name+", then "+next, func(t *testing.T) {
				t.Parallel()
				dir := gittest.New(t, "a.md", "1", "b.md", "1", "mine.md", "1")
				dir.Git("branch", "stale")
				h := openOn(t, dir, nil, next == "nothing")
				for _, step := range command.before {
					h.Git(step...)
				}
				h.save("a.md", "2", "new.md", "2")
				h.save("a.md", "3", "b.md", gone)
				for _, step := range command.after {
					h.Git(step...)
				}
				if next == "a commit" {
					h.Commit("Mine", "mine.md", "2")
				}
				if next != "nothing" {
					h.save("other.md", "1")
				}
				gittest.Eventually(t, "the writes are back", func() bool { return h.Read("a.md") == "3" && h.seen("a.md") == "3" })
				h.close()
				h.ExpectClean()
				if h.Read("new.md") != "2" || h.Read("b.md") != "" {
					t.Errorf("new.md is %q and b.md is %q", h.Read("new.md"), h.Read("b.md"))
				}
			})
		}
	}
}

func TestWritesSurviveAResetThatReadAnEarlierHeadAndACommit(t *testing.T) {
	for name, options := range map[string][]string{"mixed": {"stale"}, "hard": {"--reset", "-u", "stale"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := gittest.New(t, "a.md", "1", "b.md", "1", "mine.md", "1")
			dir.Git("branch", "stale")
			h := openOn(t, dir, nil, false)
			h.save("a.md", "2", "new.md", "2", "b.md", gone)
			written := h.Git("rev-parse", "main")
			h.Git(append([]string{"read-tree"}, options...)...)
			h.Git("update-ref", "-m", "reset: moving to HEAD", "HEAD", "stale")
			h.Write("mine.md", "2")
			h.Git("commit", "-qm", "Mine", "mine.md")
			h.save("other.md", "1")
			h.close()
			h.ExpectClean()
			h.Git("merge-base", "--is-ancestor", written, "main")
			if got := h.Read("a.md") + h.Read("new.md") + h.Read("b.md") + h.Read("mine.md"); got != "222" {
				t.Errorf("the files hold %q", got)
			}
		})
	}
}

func TestAWriteThatAPersonTakesBackStaysTakenBack(t *testing.T) {
	for name, command := range map[string][]string{
		"checkout": {"checkout", "HEAD~", "--", "a.md"},
		"revert":   {"revert", "--no-edit", "HEAD"},
		"reset":    {"reset", "--hard", "HEAD~"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := openOn(t, gittest.New(t, "a.md", "1"), nil, false)
			h.save("a.md", "2")
			h.Git(command...)
			h.save("other.md", "1")
			if h.close(); h.Read("a.md") != "1" {
				t.Errorf("a.md is %q", h.Read("a.md"))
			}
		})
	}
}
