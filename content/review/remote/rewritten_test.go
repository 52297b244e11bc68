package remote_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/repo/gittest"
)

func TestALocalRewriteOfPushedCommitsIsNeverMergedBack(t *testing.T) {
	t.Parallel()
	for name, rewrite := range map[string][]string{
		"amend": {"commit", "-q", "--amend", "-m", "Reworded"},
		"reset": {"reset", "-q", "--hard", "HEAD~"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, origin := withFolderRemote(t)
			s := syncing(dir, remote.Options{Interval: soon})
			set(s.Admin(), "hello", "title", "Withdrawn")
			s.inStep()
			pushed := s.Head()
			s.Git(rewrite...)
			rewritten := s.Head()
			s.troubled(remote.Rewritten)
			s.Expect(rewritten, "rev-parse", "main")
			origin.Expect(pushed, "rev-parse", "main")

			expectContains(t, s.status().Text("sync"), "git push --force-with-lease=main:"+pushed[:12]+" origin main")
			expectContains(t, s.status().Text("sync"), "git log "+rewritten[:12]+".."+pushed[:12])
			s.Git("push", "-q", "--force-with-lease=main:"+pushed[:12], "origin", "main")
			s.inStep()
			s.Expect(rewritten, "rev-parse", "main")
		})
	}
}

func TestTheAdviceOnARewriteKeepsAColleaguesWork(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "sh")
	for name, isMerge := range map[string]bool{"in a commit": false, "in a merge": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, origin := withFolderRemote(t)
			s := syncing(dir, remote.Options{})
			set(s.Admin(), "hello", "title", "Withdrawn")
			s.inStep()
			s.Stop()
			colleague := origin.Clone()
			if isMerge { // as `git pull` makes it, with the remote's as its second parent
				colleague.Git("reset", "-q", "--hard", "HEAD~")
				colleague.Commit("Earlier", "earlier.txt", "Earlier.\n")
				colleague.Git("merge", "-q", "--no-commit", "origin/main")
			}
			colleague.Commit("Theirs", "theirs.txt", "Theirs.\n")
			colleague.Git("push", "-q", "origin", "main")
			dir.Git("reset", "-q", "--hard", "HEAD~")
			dir.Commit("Mine", "mine.txt", "Mine.\n")
			s = syncing(dir, remote.Options{Interval: soon})
			s.troubled(remote.Rewritten)

			status := s.status().Expect("sync.unpushed", 1)
			s.Stop()
			toDrop, _, _ := strings.Cut(status.String("sync.troubles.0.message"), "to take them back")
			for _, command := range regexp.MustCompile("`(git [^`]+)`").FindAllStringSubmatch(toDrop, -1) {
				shell := exec.Command("sh", "-c", command[1])
				shell.Dir, shell.Env = dir.Path, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_EDITOR=echo Taken >")
				if out, err := shell.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", command[1], err, out)
				}
			}
			syncing(dir, remote.Options{}).inStep()
			origin.Expect("Theirs.\nMine.", "show", "main:theirs.txt", "main:mine.txt")
			origin.Expect("", "log", "--oneline", "-SWithdrawn", "main")
		})
	}
}

func TestACommitPushedByHandAndAmendedIsNotMergedBack(t *testing.T) {
	t.Parallel()
	dir, _ := withFolderRemote(t)
	s := syncing(dir, remote.Options{})
	s.inStep()
	s.Stop()
	dir.Commit("Oops", "secret.txt", "Oops.\n")
	dir.Git("push", "-q", "origin", "main")
	dir.Git("reset", "-q", "--hard", "HEAD~")
	head := s.Head()
	syncing(dir, remote.Options{}).troubled(remote.Rewritten)
	dir.Expect(head, "rev-parse", "main")
}

func TestAPushedChangeFollowsARewrittenLiveBranch(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	s := syncing(dir, remote.Options{Interval: soon})
	set(s.Admin(), "hello", "title", "Withdrawn")
	set(s.agent(), "history", "title", "Proposed")
	submit(s.agent())
	s.inStep()
	s.Git("reset", "-q", "--hard", "HEAD~")
	s.Git("push", "-q", "--force", "origin", "main")
	s.until("the remote's change has only its own edit", func() bool {
		return !strings.Contains(origin.Git("diff", "--name-only", "main...galley/bot/1"), helloPath)
	})
	expectContains(t, origin.Git("diff", "main...galley/bot/1"), "Proposed")
}

func TestABareRepositoryStaysInStep(t *testing.T) {
	t.Parallel()
	_, origin := withFolderRemote(t)
	s := syncing(origin.Clone("--bare"), remote.Options{Interval: soon})
	set(s.Admin(), "hello", "title", "Direct")
	set(s.agent(), "history", "title", "Proposed")
	submit(s.agent())
	s.inStep()
	origin.Expect(s.Git("rev-parse", "galley/bot/1"), "rev-parse", "galley/bot/1")

	other := origin.Clone()
	other.Commit("Elsewhere", "notes.txt", "Theirs.\n")
	other.Git("push", "-q", "origin", "main")
	s.must("change_merge", M{"change": "bot/1"})
	s.until("both sides have all", func() bool {
		return strings.Contains(s.Git("ls-tree", "main"), "notes.txt") && s.Head() == origin.Git("rev-parse", "main")
	})
	expectContains(t, origin.Git("show", "main:"+helloPath, "main:content/posts/history.md"), "Direct", "Proposed")
}
