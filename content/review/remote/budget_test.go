package remote_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
)

// sweep lets a minute pass, and waits for the sweep that it brings.
func (s site) sweep() {
	s.T.Helper()
	s.Skip(time.Minute)
	from := s.Now().UTC().Truncate(time.Second)
	s.App.Syncer().Wake()
	s.until("a sweep has run", func() bool {
		syncedAt := s.App.Syncer().Status().SyncedAt
		at, _ := time.Parse(time.RFC3339, string(*syncedAt))
		return !at.Before(from)
	})
}

func TestAHundredDueChangesStayUnderTheBudget(t *testing.T) {
	t.Parallel()
	const count, budget = 100, 1000
	on(t, forge.GitLab, func(t *testing.T, h *forgetest.Host) { // which counts every request
		if h.Kind == forge.Gitea {
			t.Skip("its pages cannot be made longer for one test")
		}
		h.Restrict(forgetest.Terms{FullPages: true})
		dir := hostedOn(t, h)
		s := serve(dir, app.ReviewOptions{})
		agent := s.Reviewed("bot", access.Editor)
		for i := range count {
			agent.Call("change_start", M{"title": fmt.Sprint("Post ", i)})
			agent.Call("content_create", M{"collection": "posts", "data": M{"title": fmt.Sprint("Post ", i)}})
			agent.Call("change_submit", M{"mergeAt": s.Now().Format(time.RFC3339)})
		}
		s.Stop()
		dir.Git("push", "-q", h.BotRemote(), "refs/heads/galley/*") // which is quicker than a hundred pushes

		options := remote.Options{Forge: h.Options}
		options.Forge.Budget = 0
		s = syncing(dir, options)
		for calls := 0; len(h.PullRequests()) < count; calls = h.Calls() {
			s.until("more are opened", func() bool { return h.Calls() > calls })
		}
		s.inStep()
		s.Skip(time.Hour) // so that the budget starts full
		calls, counted := h.Calls(), h.Counted()
		for end := s.Now().Add(59 * time.Minute); s.Now().Before(end); {
			s.sweep()
		}
		calls, counted = h.Calls()-calls, h.Counted()-counted
		t.Logf("%d requests in the hour, of which %d count", calls, counted)
		if counted >= budget {
			t.Errorf("%d requests in the hour", counted)
		}

		h.Close(7)
		s.until("the closing is noticed", func() bool {
			s.sweep()
			return s.status().Text("openChanges") == fmt.Sprint(count-1)
		})
	})
}

func TestALimitedForgeStopsNoPush(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	dir, options := hostedOn(t, h), remote.Options{Forge: h.Options, Interval: soon}
	s := syncing(dir, options)
	set(s.agent(), "hello", "title", "Before")
	submit(s.agent())
	s.inStep()

	h.RateLimit(true)
	for _, title := range []string{"While it runs", "After a restart"} {
		set(s.Admin(), "history", "title", title)
		set(s.agent(), "hello", "title", title)
		head := submit(s.agent()).String("change.head")
		s.until("both are pushed", func() bool { return h.Head("main") == s.Head() && h.Head("galley/bot/1") == head })
		s.troubled(remote.ForgeFailed)
		s.Stop()
		s = syncing(dir, options)
	}
	h.RateLimit(false)
	s.until("the description follows", func() bool { return strings.Contains(h.PullRequests()[0].Body, "After a restart") })
}

func TestARepositoryMadePublicGetsNoPushWhileItsForgeIsLimited(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	dir, options := hostedOn(t, h), remote.Options{Forge: h.Options, Interval: soon}
	s := syncing(dir, options)
	s.inStep()
	s.Stop()
	pushed := h.Head("main")
	dir.Commit("Private", "notes.txt", "Not for strangers.\n")
	h.SetPublic(true)
	h.RateLimit(true)
	syncing(dir, options).troubled(remote.ForgeFailed)
	if h.Head("main") != pushed {
		t.Fatal("it was pushed")
	}
}
