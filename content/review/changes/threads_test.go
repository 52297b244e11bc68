package changes_test

import (
	"testing"

	"github.com/galley-cms/galley/content/base/access"
)

func TestAReviewIsAConversation(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"body": "One.\n\nThe tool is very fast and\nalways safe.\n"})
	submit(agent)
	agent.Call("change_list", nil).Expect("items.0.review", "none", "items.0.openComments", 0, "items.0.waitsFor", "reviewer")
	s.call("change_comment", M{"change": "bot/1", "body": "How fast?", "quote": "very fast"}).Expect("thread.path", helloPath, "thread.line", 8)
	s.call("change_comment", M{"change": "bot/1", "body": "<b>Always</b>?", "path": helloPath, "quote": "and always\r\nsafe"})
	s.call("change_request", M{"change": "bot/1", "body": "Please be exact."})

	s = s.restarted()
	agent = s.Connect(agent.Token)
	agent.Call("change_list", nil).Expect("items.0.review", "changes_requested", "items.0.openComments", 3, "items.0.waitsFor", "agent")
	agent.Call("content_update", get(agent, "hello").Entry("slug", "tool", "data", M{"body": "Zero.\n\nOne.\n\nThe tool is rather fast and\n"})).
		Expect("change.review", "changes_requested", "change.openComments", 3)
	agent.Call("change_comment", M{"replyTo": "1", "body": "Mended.", "resolve": true}).Expect("change.openComments", 2)
	agent.Call("change_comment", M{"replyTo": "3", "resolve": true})
	submit(agent)
	brief := agent.Call("change_get", M{"diff": false}).Expect(
		"change.review", "none", "change.waitsFor", "reviewer", "threads.*.resolved", []bool{true, false, true},
		"threads.0.path", "content/posts/tool.md", "threads.0.quote", "very fast", "threads.0.nowReads", "rather fast",
		"threads.0.comments.*.author", []string{"Person", "bot"}, "threads.0.comments.*.role", []string{"reviewer", "author"},
		"threads.2.comments.0.act", "requested changes")
	if size := len(brief.Text("")); size > 2500 {
		t.Errorf("reading the review takes %d bytes", size)
	}
	s.call("change_comment", M{"change": "bot/1", "replyTo": "1", "body": "Still vague."}).Expect("thread.resolved", false)

	s.merge("bot/1")
	expectContains(t, s.page(), "was merged by <strong>Person</strong>", "How fast?", "&lt;b&gt;Always&lt;/b&gt;?", "rather fast")
}

func TestBadCommentsAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"summary": "Shared words"})
	update(agent, "other", M{"summary": "Shared words"})
	for why, arguments := range map[string]M{
		"is empty":          {"body": " \n"},
		"has no thread":     {"body": "x", "replyTo": "9"},
		"stays where":       {"body": "x", "replyTo": "1", "path": helloPath},
		"are not in":        {"body": "x", "path": helloPath, "quote": "nowhere"},
		"Name one with":     {"body": "x", "quote": "Shared words"},
		"Neither the chang": {"body": "x", "path": "content/none.md"},
	} {
		arguments["change"] = "bot/1"
		s.refuses("change_comment", arguments, why)
	}
	agent.Call("change_get", nil).Expect("threads", []M{})
}

func TestAClosedChangeKeepsItsEditsAndSaysWhy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.Reviewed("bot", access.Editor)
	update(agent, "hello", M{"title": "Howdy"})
	submit(agent)
	s.call("change_close", M{"change": "bot/1", "reason": "Too informal"})
	s.commit(otherPath, "---\ntitle: Later\n---\n")
	agent.Call("change_get", nil).Expect("closeReason", "Too informal", "change.endedBy", "Person", "items.*.name", []string{"posts/hello"})
	expectContains(t, s.page(), "was closed by <strong>Person</strong>", "Too informal", "<ins>Howdy</ins>")
	expectContains(t, update(agent, "hello", M{"title": "Good day"}).Expect("change.id", "bot/2").String("change.notice"), "Too informal")
}
