package changes_test

import (
	"testing"

	"github.com/galley-cms/galley/content/base/access"
)

func TestAFixPublishesAloneBesideSomeoneElsesDraft(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	person, agent := s.Direct("writer", access.Editor), s.agent("bot")
	update(person, "hello", M{"title": "Rewritten", "body": "One.\n\nTwo.\n\nThree, at length.\n"})
	agent.Call("content_edit", get(agent, "hello").Entry("field", "body", "edits", []M{{"find": "One.", "replace": "Uno."}}))
	submit(agent).Expect("published", []string{"posts/hello"})
	s.Expect(helloPath, "diff", "--name-only", "main...galley/bot/1")
	update(person, "hello", M{"summary": "Better"})

	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("One.", "Uno."))
	person.Call("content_publish", get(person, "hello").Entry())
	s.expectFile(helloPath, helloWith("One.", "Uno.", "Hello", "Rewritten", "Three.", "Three, at length.", "A first post", "Better"))
}

func TestADiscardedDraftStaysDiscarded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	person, agent := s.Direct("writer", access.Editor), s.agent("bot")
	update(person, "hello", M{"title": "Regretted"})
	update(agent, "hello", M{"summary": "Fixed"})
	person.Call("content_discard_draft", get(person, "hello").Entry())
	submit(agent)
	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("A first post", "Fixed"))
}

func TestWhatSubmittingLeavesAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Direct("writer", access.Editor).Call("content_create", M{"collection": "posts", "slug": "unfinished", "data": M{"title": "Theirs"}})

	agent := s.agent("bot")
	update(agent, "unfinished", M{"summary": "Helped"})
	agent.Call("content_unpublish", get(agent, "other").Entry())
	update(agent, "hello", M{"title": "Hi"})
	agent.Call("change_submit", M{"title": "Drafts only", "publish": false}).Expect("published", []string{})
	submit(agent).Expect("published", []string{"posts/hello"}, "leftAsDrafts.*.entry", []string{"posts/unfinished"})
	get(agent, "other").Expect("item.status", "draft")
	head := s.Git("rev-parse", "galley/bot/1")
	submit(agent).Expect("published", []string{}, "change.head", head)

	junior := s.Reviewed("junior", access.Contributor)
	junior.Call("content_create", M{"collection": "posts", "slug": "mine", "data": M{"title": "Mine"}})
	submit(junior).Expect("published", []string{}, "leftAsDrafts.*.entry", []string{"posts/mine"})
}
