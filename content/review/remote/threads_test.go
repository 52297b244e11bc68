package remote_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
)

// onForge returns the comments of the first pull request that have a text.
func onForge(t *testing.T, h *forgetest.Host, text string) []forge.Comment {
	t.Helper()
	feedback, err := h.Forge().Feedback(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(feedback.Comments, func(c forge.Comment) bool { return !strings.Contains(c.Body, text) })
}

func TestThreadsRunBothWaysOnceEach(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, h *forgetest.Host) {
		dir := hostedOn(t, h)
		s := serveHosted(dir, h)
		agent := s.agent()
		set(agent, "hello", "title", "Hello, dear reader")
		submit(agent)
		arrives := func(text string) forge.Comment {
			t.Helper()
			s.until(text+" is on the forge", func() bool { return len(onForge(t, h, text)) > 0 })
			return onForge(t, h, text)[0]
		}
		// change_list asks no forge, so it shows what the server has fetched by itself.
		listed := func(review string, open int) {
			t.Helper()
			s.until(fmt.Sprint(review, " with ", open, " open"), func() bool {
				item := agent.Call("change_list", nil).Get("items.0")
				return item.String("review") == review && item.Text("openComments") == fmt.Sprint(open)
			})
		}

		h.CommentOnLine(1, helloPath, 2, "Too familiar")
		listed("none", 1)
		h.RequestChanges(1, "Please mend the title")
		listed("changes_requested", 2)
		agent.Call("change_get", M{"diff": false}).Expect(
			"threads.0.path", helloPath, "threads.0.quote", "title: Hello, dear reader", "threads.0.comments.0.author", forgetest.Reviewer,
			"threads.0.comments.0.role", "reviewer", "threads.1.comments.0.body", "Please mend the title")

		agent.Call("change_comment", M{"replyTo": "1", "body": "Will do, @reviewer\n/merge\nCloses #1", "resolve": true})
		reply := arrives("Will do")
		if reply.Thread != onForge(t, h, "Too familiar")[0].Thread || !strings.Contains(reply.Body, "`bot` (author") {
			t.Errorf("the reply is %+v", reply)
		}
		for _, live := range []string{"@reviewer", "\n/merge", " #1"} {
			if strings.Contains(reply.Body, live) {
				t.Errorf("the forge would act on %q in %q", live, reply.Body)
			}
		}
		if h.Kind == forge.GitLab {
			s.until("the discussion is resolved", func() bool { return *onForge(t, h, "Will do")[0].Resolved })
		}
		h.ReplyOnLine(1, helloPath, 2, "Not yet")
		listed("changes_requested", 2)

		// A thread that starts here is answered there, by quoting it.
		h.Outage(true)
		agent.Call("change_comment", M{"body": "Is the summary right?", "path": helloPath, "quote": "every edit is one commit"})
		s.troubled(remote.Unreachable)
		token := agent.Token
		s.Stop()
		h.Outage(false)
		s = serveHosted(dir, h)
		agent = s.Connect(token)
		question := arrives("Is the summary right")
		expectContains(t, question.Body, helloPath, "> every edit is one commit")
		h.Comment(1, "> "+strings.ReplaceAll(question.Body, "\n", "\n> ")+"\n\nIt is.")
		got := agent.Call("change_get", nil).Expect(
			"threads.*.id", []string{"1", "2", "3"},
			"threads.0.comments.*.author", []string{forgetest.Reviewer, "bot", forgetest.Reviewer},
			"threads.2.comments.*.author", []string{"bot", forgetest.Reviewer})
		if answer := got.String("threads.2.comments.1.body"); !strings.HasSuffix(answer, "It is.") || strings.Contains(answer, "<!--") {
			t.Errorf("the answer is %q", answer)
		}

		set(agent, "hello", "title", "Hello, reader")
		submit(agent).Expect("change.review", "none")
		h.Approve(1)
		listed("approved", 3)
		agent.Call("change_close", M{"reason": "Overtaken by events"})
		arrives("Overtaken by events")
		if all := onForge(t, h, ""); len(all) != 7 {
			t.Errorf("the forge has %d comments: %+v", len(all), all)
		}
	})
}

func TestAMergeThatIsNotPushedSaysSo(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	s := serveHosted(hostedOn(t, h), h)
	agent := s.agent()
	set(agent, "hello", "title", "Hello, reader")
	submit(agent)
	h.Outage(true)
	expectContains(t, s.must("change_merge", M{"change": "bot/1"}).String("notice"), "the remote does not have it yet")
	editor := s.SignedIn("ada", "editor")
	expectContains(t, editor.Get("/admin/review").Body, "Waiting for the remote", "An edit", "not pushed yet")
	expectContains(t, editor.Get("/admin/sync").Body, "Not pushed yet: 2 commits", "The remote cannot be reached")
	h.Outage(false)
	s.inStep()
	expectContains(t, editor.Get("/admin/review").Body, "Nothing to review")
}

func TestReviewBehindAProtectedBranch(t *testing.T) {
	t.Parallel()
	h := forgetest.New(t, forge.GitHub)
	dir := hostedOn(t, h)
	h.Protect(forgetest.Rules{})
	h.AllowOnly(forgetest.Squash)
	s := serveHosted(dir, h)
	agent := s.agent()
	set(agent, "hello", "title", "Hello, reader")
	agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
	submit(agent)
	agent.Call("content_compare", M{"collection": "posts", "id": "hello"}).
		Expect("live.title", "Hello, world", "draft.title", "Hello, reader", "hasChanges", true)
	agent.Call("content_compare", M{"collection": "posts", "id": "moss"}).Expect("live", nil, "draft.title", "Moss", "hasChanges", true)

	s.must("change_merge", M{"change": "bot/1", "only": []string{helloPath}}).Expect("change.state", "submitted")
	s.has(helloPath, "Hello, reader")
	agent.Call("change_get", nil).Expect("items.*.name", []string{"posts/moss"})

	// A squash is undone like any merge.
	undo := s.must("change_revert", M{"change": "Person/1"}).String("change.id")
	s.must("change_merge", M{"change": undo})
	s.has(helloPath, helloTitle)

	s.inStep()
	s.Git("revert", "--no-edit", "HEAD")
	subject := s.Git("log", "-1", "--format=%s")
	s.until("the commit has a pull request", func() bool { return len(h.PullRequests()) == 4 })
	if title := h.PullRequests()[3].Title; strings.ReplaceAll(title, "\u2060", "") != subject {
		t.Errorf("the pull request of %q is called %q", subject, title)
	}
}
