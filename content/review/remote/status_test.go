//go:build unix

package remote_test

import (
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
)

// building serves a site whose build waits for the file "open" in gate, and fails on a post that says Broken.
func building(t *testing.T, h *forgetest.Host) (s site, gate gittest.Dir) {
	gate = gittest.Dir{T: t, Path: t.TempDir()}
	s = serve(hostedOnWithRules(t, h), app.ReviewOptions{
		Sync: true, Remote: remote.Options{Forge: h.Options, Interval: time.Hour}, Builds: app.BuildOptions{Folder: t.TempDir()},
	})
	s.inStep()
	script := "until test -e " + gate.Path + "/open; do sleep 0.05; done; ! grep Broken " + helloPath +
		" && mkdir -p out/posts/hello && grep ^title " + helloPath + " >out/posts/hello/index.html"
	if err := s.App.Builds().Set(builds.Settings{Command: []string{"sh", "-c", script}, Output: "out", Read: []string{gate.Path}}); err != nil {
		t.Fatal(err)
	}
	return s, gate
}

func hostedOnWithRules(t *testing.T, h *forgetest.Host) gittest.Dir {
	dir := hostedOn(t, h)
	h.Protect(forgetest.Rules{Status: forge.StatusName})
	return dir
}

func (s site) hasStatus(h *forgetest.Host, want forge.CheckState) {
	s.T.Helper()
	s.until("the status is "+string(want), func() bool {
		feedback, err := h.Forge().Feedback(s.T.Context(), 1)
		return err == nil && len(feedback.Checks) == 1 && feedback.Checks[0].Name == forge.StatusName && feedback.Checks[0].State == want
	})
}

func TestTheBuildIsACommitStatusAndListsItsPages(t *testing.T) {
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		s, gate := building(t, h)
		agent := s.agent()
		isBlocked := func() {
			t.Helper()
			if h.Kind == forge.Gitea && h.TryMerge(1) {
				t.Fatal("the merge button worked")
			}
		}
		set(agent, "hello", "title", "Broken")
		submit(agent)
		s.hasStatus(h, forge.Pending)
		isBlocked()
		gate.Write("open", "")
		s.hasStatus(h, forge.Failed)
		isBlocked()
		expectContains(t, h.PullRequests()[0].Body, "The build failed", "title: Broken")

		set(agent, "hello", "title", "Mended")
		submit(agent)
		s.hasStatus(h, forge.Passed)
		s.until("the pages are listed", func() bool { return strings.Contains(h.PullRequests()[0].Body, "- Changed [`/posts/hello/`](<http://") })
		h.Merge(1, forgetest.MergeCommit)
	})
}

func TestOverrulingABuildSatisfiesTheRequiredStatus(t *testing.T) {
	h := forgetest.New(t, forge.Gitea)
	s, gate := building(t, h)
	gate.Write("open", "")
	agent := s.agent()
	set(agent, "hello", "title", "Broken")
	submit(agent)
	s.hasStatus(h, forge.Failed)
	s.until("it is merged", func() bool { // Gitea refuses while it looks for conflicts
		_, err := s.local("change_merge", M{"change": "bot/1", "anyway": true})
		return err == nil
	})
	s.has(helloPath, "Broken")
}
