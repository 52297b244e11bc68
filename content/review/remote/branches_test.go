package remote_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/remote"
)

const inlineTemplate = "{{< now.inline >}}{{ now }}{{< /now.inline >}}\n"

func TestCodeWaitsForAPerson(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	s := syncing(dir, remote.Options{})
	agent := s.agent()
	isPushed := func(branch string) bool {
		return origin.Git("for-each-ref", "--format=%(objectname)", "refs/heads/"+branch) == s.Git("rev-parse", branch)
	}
	set(agent, "hello", "body", inlineTemplate)
	if submit(agent).Expect("held.*.kind", []string{"template code"}); isPushed("galley/bot/1") {
		t.Fatal("pushed unread")
	}
	s.must("change_allow", M{"change": "bot/1"})
	s.until("it is pushed", func() bool { return isPushed("galley/bot/1") })

	set(agent, "hello", "title", "Prose needs no second look")
	if submit(agent).Expect("held", nil); !isPushed("galley/bot/1") {
		t.Fatal("held again")
	}
	s.must("change_merge", M{"change": "bot/1"})
	set(agent, "history", "body", inlineTemplate) // which the site now uses
	submit(agent).Expect("held", nil)
	set(agent, "history", "body", strings.Replace(inlineTemplate, "{{ now }}", `{{ getenv "HOME" }}`, 1))
	if submit(agent).Expect("held.0.path", "content/posts/history.md"); isPushed("galley/bot/2") {
		t.Fatal("pushed unread")
	}

	agent.Call("change_start", M{"title": "Source"})
	s.Git("checkout", "-q", "galley/bot/3")
	s.Commit("Add source", "components/hero.ts", "export default () => 1\n")
	s.Git("checkout", "-q", "main")
	s.until("source is held", func() bool { return agent.Call("change_get", M{}).String("held.0.kind") == "source file" })
}

func TestReviewersCommitsAreTakenIn(t *testing.T) {
	t.Parallel()
	for name, amend := range map[string]bool{"added": false, "amended": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, origin := withFolderRemote(t)
			s := syncing(dir, remote.Options{})
			agent := s.agent()
			set(agent, "hello", "title", "Proposed")
			submit(agent)
			set(agent, "hello", "title", "Second thoughts")
			set(agent, "hello", "summary", "Not yet pushed")

			reviewer := origin.Clone("--branch", "galley/bot/1")
			reviewer.Commit("Correct", helloPath, strings.Replace(reviewer.Read(helloPath), "Proposed", "Corrected", 1), "layouts/new.html", "{{ now }}")
			if amend {
				reviewer.Git("reset", "--soft", "HEAD~")
				reviewer.Git("commit", "-q", "--amend", "-m", "Amended")
			}
			reviewer.Git("push", "-qf")

			head := submit(agent).String("change.head")
			origin.Expect(head, "rev-parse", "galley/bot/1")
			origin.Git("merge-base", "--is-ancestor", reviewer.Git("rev-parse", "HEAD"), head)
			expectContains(t, origin.Git("show", head+":"+helloPath), "title: Corrected", "summary: Not yet pushed")
		})
	}
}

func TestWithoutAForgeTheBranchesTell(t *testing.T) {
	t.Parallel()
	dir, origin := withFolderRemote(t)
	s := syncing(dir, remote.Options{Interval: soon})
	agent := s.agent()
	set(agent, "hello", "title", "Refused")
	submit(agent)
	origin.Git("branch", "-D", "galley/bot/1")
	s.becomes(agent, "bot/1", "closed")

	set(agent, "hello", "title", "Squashed")
	submit(agent)
	set(agent, "history", "title", "Too late")
	reviewer := origin.Clone()
	reviewer.Git("merge", "--squash", "origin/galley/bot/2")
	reviewer.Git("commit", "-qm", "Squash")
	reviewer.Git("push", "-q")
	s.becomes(agent, "bot/3", "open")
	s.becomes(agent, "bot/2", "merged")
	agent.Call("change_get", M{}).Expect("items.*.name", []string{"posts/history"})
	s.until("the merged branch is deleted", func() bool { return origin.Git("branch", "--format=%(refname:short)") == "main" })
}
