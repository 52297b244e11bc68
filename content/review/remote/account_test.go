package remote_test

import (
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/server/app"
)

func TestCommitsCarryAnAddressThatTheForgeKnows(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	dir := hostedOn(t, h)
	s := syncing(dir, remote.Options{Forge: h.Options, Interval: soon})
	s.inStep()
	const known, who = "2+galley@users.noreply.127.0.0.1", "--format=%an <%ae>, %cn <%ce>"
	agent := s.agent()
	set(agent, "hello", "title", "Proposed")
	s.Expect("bot <"+known+">, Galley <"+known+">", "log", "-1", who, "galley/bot/1")
	submit(agent)
	s.must("change_merge", M{"change": "bot/1"})
	set(s.Admin(), "hello", "title", "Direct")
	revisions := M{"collection": "posts", "id": "hello"}
	authors := s.Admin().Call("revision_list", revisions).Text("items.*.authorId")
	expectContains(t, authors, agent.Call("whoami", M{}).String("id"), s.Admin().Call("whoami", M{}).String("id"))
	if addresses := s.Git("log", "--format=%ae %ce", "main", "--not", "main~2"); strings.Contains(addresses, ".invalid") {
		t.Fatal(addresses)
	}
	s.Stop()

	// A command knows the address without the forge, and a clone tells the authors apart.
	s = serve(dir, app.ReviewOptions{})
	set(s.Admin(), "history", "title", "Offline")
	s.Expect("admin <"+known+">, Galley <"+known+">", "log", "-1", who)
	s.Stop()
	clone := dir.Clone()
	clone.Git("config", "galley.authorEmail", "owner@example.test")
	s = serve(clone, app.ReviewOptions{})
	if got := s.Admin().Call("revision_list", revisions).Text("items.*.authorId"); got != authors {
		t.Errorf("a clone has the authors %s, want %s", got, authors)
	}
	set(s.Admin(), "history", "title", "Chosen")
	s.Expect("admin <owner@example.test>, Galley <owner@example.test>", "log", "-1", who)
}

func TestARefusedWorkflowFileNamesThePermission(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	h.Restrict(forgetest.Terms{Lacks: []string{"workflows"}})
	dir := hostedOn(t, h)
	dir.Commit("Add CI", ".github/workflows/ci.yml", "on: push\n")
	s := syncing(dir, remote.Options{Forge: h.App(time.Hour), Interval: soon})
	s.troubled(remote.Rejected)
	expectContains(t, s.status().String("sync.troubles.0.message"), `the permission "Workflows"`)
	h.Restrict(forgetest.Terms{})
	s.inStep()
}

func TestForksOfAnAppAndInASubgroup(t *testing.T) {
	t.Parallel()
	for _, kind := range []forge.Kind{forge.GitHub, forge.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			h := forgetest.New(t, kind)
			dir, options := hostedOn(t, h), h.Options
			if kind == forge.GitHub {
				options = h.App(time.Hour)
			}
			_, address := h.Fork()
			_, withoutLogin, _ := strings.Cut(address, "@")
			dir.Git("remote", "add", "mine", "http://"+withoutLogin)
			s := syncing(dir, remote.Options{Forge: options, Fork: "mine", Interval: soon})
			set(s.agent(), "hello", "title", "Proposed")
			submit(s.agent())
			if len(h.PullRequests()) != 1 {
				t.Fatal(s.status().Text("sync"))
			}
		})
	}
}
