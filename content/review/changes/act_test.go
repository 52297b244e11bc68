package changes_test

import (
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

const otherPath = "content/posts/other.md"

func linkedSite(t *testing.T) site {
	return newSite(t, "content/posts/a.md", "---\ntitle: A\n---\nRead [this](hello.md).\n", "content/posts/b.md", "---\ntitle: B\n---\nSee [that](./hello.md).\n")
}

func moveHello(agent *sitetest.Client) {
	agent.Call("content_update", get(agent, "hello").Entry("slug", "greeting"))
}

func (s site) refuses(tool string, arguments M, why string) {
	s.T.Helper()
	head := s.Head()
	if _, err := s.try(tool, arguments); err == nil || !strings.Contains(err.Error(), why) || s.Head() != head {
		s.T.Fatalf("want a refusal of %s that says %q, got %v", tool, why, err)
	}
}

func (s site) restarted() site {
	s.Stop()
	return serve(s.Dir)
}

func TestAPartMergesAndTheRestGoesOn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Howdy"})
	update(agent, "other", M{"title": "Another"})
	agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
	submit(agent)
	s.commit(helloPath, helloWith("Three.", "Four."), otherPath, "---\ntitle: Clashing\n---\nText.\n")
	s.refuses("change_merge", M{"change": "bot/1", "only": []string{"content/nothing.md"}}, "does not touch")
	s.refuses("change_merge", M{"change": "bot/1", "only": []string{otherPath}}, "both changed")
	s.refuses("change_merge", M{"change": "bot/1", "except": []string{"content"}}, "Nothing was merged")

	s.call("change_merge", M{"change": "bot/1", "only": []string{"./" + helloPath}}).Expect("change.state", "submitted", "items", []string{helloPath})
	s.expectFile(helloPath, helloWith("Hello", "Howdy", "Three.", "Four."))
	expectContains(t, s.Git("log", "--format=%an: %s", "-3"), "Person: Merge part of bot/1", "bot: Part of bot/1")
	agent.Call("change_get", nil).Expect("items.*.name", []string{"posts/moss", "posts/other"}, "conflicts.*.field", []string{"title"})

	// What was merged can be edited again, without clashing with itself.
	s = s.restarted()
	agent = s.Connect(agent.Token)
	conflict := agent.Call("change_get", nil).String("conflicts.0.id")
	agent.Call("change_sync", M{"keepChange": []string{conflict}})
	expectContains(t, update(agent, "hello", M{"title": "Hi"}).String("change.notice"), "Person merged 1 item")
	submit(agent)
	s.call("change_merge", M{"change": "bot/1", "except": []string{otherPath}})
	s.expectFile(helloPath, helloWith("Hello", "Hi", "Three.", "Four."))
	agent.Call("change_get", nil).Expect("items.*.name", []string{"posts/other"})
	s.merge("bot/1")
	s.Git("fsck", "--strict")

	// The change keeps all three parts, and they are undone together.
	past := agent.Call("change_get", M{"change": "1"}).Expect("items.*.name", []string{"posts/hello", "posts/moss", "posts/other"}, "change.endedBy", "Person")
	expectContains(t, past.String("diff"), "+title: Hi #", "+title: Another")
	s.merge(s.call("change_revert", M{"change": "bot/1"}).String("change.id"))
	s.expectFile(helloPath, helloWith("Three.", "Four."))
	expectContains(t, s.Read(otherPath), "Clashing")
	if files := s.Git("ls-files", "content", ".galley/entries"); files != helloPath+"\n"+otherPath {
		t.Errorf("the site has %s", files)
	}
}

func TestItemsThatDependOnEachOtherGoTogether(t *testing.T) {
	t.Parallel()
	s := linkedSite(t)
	agent := s.agent("bot")
	moveHello(agent)
	agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
	update(agent, "other", M{"body": "See [moss](moss.md).\n"})
	submit(agent)
	const a, b, greeting, moss = "content/posts/a.md", "content/posts/b.md", "content/posts/greeting.md", "content/posts/moss.md"
	for _, c := range []struct {
		how, path string
		want      []string
	}{
		{"only", greeting, []string{a, b, greeting}},
		{"only", helloPath, []string{a, b, greeting}},
		{"only", a, []string{a, b, greeting}},
		{"except", b, []string{moss, otherPath}},
		{"only", otherPath, []string{moss, otherPath}},
		{"only", moss, []string{moss}},
		{"except", moss, []string{a, b, greeting}},
	} {
		s.call("change_part", M{"change": "bot/1", c.how: []string{c.path}}).Expect("items", c.want)
	}
	s.call("change_merge", M{"change": "bot/1", "only": []string{greeting}})
	expectContains(t, s.Read(a), "greeting.md")
	s.call("content_check", nil).Expect("errors", 0, "warnings", 0)
}

func TestAReviewerDropsAnItem(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
	update(agent, "hello", M{"title": "Howdy"})
	head := submit(agent).String("change.head")
	s.call("change_drop", M{"change": "bot/1", "paths": []string{"posts/moss"}, "head": head})
	s.refuses("change_drop", M{"change": "bot/1", "paths": []string{helloPath}}, "nothing would be left")
	s.refuses("change_merge", M{"change": "bot/1", "head": head}, "has moved on")
	s.merge("bot/1")
	if files := s.Git("diff", "--name-only", "HEAD^"); files != helloPath {
		t.Errorf("the merge changes %s", files)
	}
}

func TestAReviewerCorrectsAWord(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Zhe title", "body": "Zhe one, zhe two, zhe three.\n"})
	submit(agent)
	update(agent, "other", M{"body": "Zhe draft.\n"})
	fix := func(path string, more M) M {
		arguments := M{"change": "bot/1", "path": path, "find": "Zhe", "replace": "The"}
		for key, value := range more {
			arguments[key] = value
		}
		return arguments
	}
	s.refuses("change_correct", fix(helloPath, nil), "occur 2 times")
	s.refuses("change_correct", fix(helloPath, M{"find": "absent"}), "are not in")
	s.call("change_correct", fix(helloPath, M{"field": "title"}))
	s.call("change_correct", fix(helloPath, M{"field": "body", "find": "zhe", "replace": "the", "prefix": "Zhe one, zhe two, "}))
	s.call("change_correct", fix(otherPath, nil))
	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("Hello", "The title", "One.\n\nTwo.\n\nThree.\n", "Zhe one, zhe two, the three.\n"))
	expectContains(t, s.Read(otherPath), "Text.")
	get(agent, "other").Expect("item.data.body", "The draft.\n")
}

func TestAConflictShowsOnlyThePassagesThatClash(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"body": "Uno.\n\nTwo small cats.\n\nThree.\n"})
	update(agent, "other", M{"title": "Another"})
	submit(agent)
	s.commit(helloPath, helloWith("Two.", "Two large cats.", "Three.", "Tres."))
	s.Admin().Call("content_delete", M{"collection": "posts", "id": "other"})
	agent.Call("change_get", nil).Expect("conflicts.0.passages", []M{{"change": "Two small cats.\n", "live": "Two large cats.\n"}})
	agent.Call("change_get", M{"diff": false}).Expect("conflicts.0.change", "Two small cats.\n", "conflicts.0.live", "Two large cats.\n")
	s.refuses("change_merge", M{"change": "bot/1"}, `"Two small cats.\n" in the change, "Two large cats.\n" on`)
	agent.Call("change_list", nil).Expect("items.0.waitsFor", "conflict")
	expectContains(t, s.page(), "Two <mark>small</mark> cats", "Two <mark>large</mark> cats", "The entry is moved to the trash.", "disabled>Merge")
	s.refuses("change_approve", M{"change": "bot/1"}, "it has conflicts")
}

func TestAChangeThatACheckBlocksIsNotApproved(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"code": "same"})
	agent.Call("change_submit", M{"title": "Later", "mergeAt": s.Now().Add(time.Hour).Format(time.RFC3339)})
	s.commit(otherPath, "---\ntitle: Other\ncode: same\n---\n")
	s.refuses("change_approve", M{"change": "bot/1"}, "cannot be merged as it is")
	agent.Call("change_list", nil).Expect("items.0.waitsFor", "agent", "items.0.review", "none")
	if page := s.page(); strings.Contains(page, "To be merged") || !strings.Contains(page, "disabled>Approve for later") {
		t.Errorf("the page offers a merge:\n%s", page)
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	t.Parallel()
	for how, merge := range map[string]func(site){
		"galley":       func(s site) { s.merge("bot/1") },
		"merge commit": func(s site) { s.Git("merge", "--no-ff", "--no-edit", "galley/bot/1") },
		"fast-forward": func(s site) { s.Git("merge", "--ff-only", "galley/bot/1") },
		"squash": func(s site) {
			s.Git("merge", "--squash", "galley/bot/1")
			s.Git("commit", "-qm", "Squashed")
		},
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			agent := s.agent("bot")
			update(agent, "hello", M{"title": "Howdy", "summary": "Mine", "body": "Uno.\n\nTwo.\n\nThree.\n"})
			agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
			agent.Call("content_create", M{"collection": "posts", "data": M{"title": "Fern"}})
			submit(agent)
			s.refuses("change_revert", M{"change": "bot/1"}, "nothing to undo")
			merge(s)
			s = s.restarted()
			agent = s.Connect(agent.Token)
			s.commit(helloPath, strings.NewReplacer("Mine", "Theirs", "Three.", "Tres.").Replace(s.Read(helloPath)), "content/posts/fern.md", "---\ntitle: Ferns\n---\n")
			fern := get(agent, "fern").String("item.id")
			expectContains(t, s.page(), "This change was merged", "<ins>Howdy</ins>", "<ins>Mine</ins>", "change_revert")

			undo := s.call("change_revert", M{"change": "bot/1"}).Expect("change.id", "Person/1", "change.reverts", "bot/1", "change.state", "submitted")
			expectContains(t, undo.String("notice"), "summary of posts/hello", "posts/fern")
			s.refuses("change_revert", M{"change": "bot/1"}, "undoes bot/1 already")
			s.merge("Person/1")
			s.expectFile(helloPath, helloWith("A first post", "Theirs", "Three.", "Tres."))
			get(agent, "fern").Expect("item.id", fern, "item.data.title", "Ferns")
			agent.Refused("NOT_FOUND", "content_get", M{"collection": "posts", "id": "moss"})
			s.refuses("change_revert", M{"change": "bot/1"}, "nothing to undo")
		})
	}
}

func TestUndoGivesWayToTheChangeThatUndoes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent, reviewer := s.agent("bot"), s.SignedIn("ada", access.Editor)
	expectOffered := func(want string) {
		t.Helper()
		page := reviewer.Get("/admin/review/bot/1").Body
		if !strings.Contains(page, want) || strings.Contains(page, "change_revert") != (want == "change_revert") {
			t.Fatalf("want only %s in:\n%s", want, page)
		}
	}
	update(agent, "hello", M{"title": "Howdy"})
	update(agent, "other", M{"title": "Another"})
	submit(agent)
	s.call("change_merge", M{"change": "bot/1", "only": []string{helloPath}})
	s.call("change_revert", M{"change": "bot/1"})
	expectOffered(`href="/admin/review/Person/1">Being undone in Person/1`)
	s.call("change_close", M{"change": "Person/1"})
	expectOffered("change_revert")
	s.merge(s.call("change_revert", M{"change": "bot/1"}).String("change.id"))
	expectOffered(`href="/admin/review/Person/2">Undone in Person/2`)
	s.merge("bot/1") // the rest, which nothing has undone
	expectOffered("change_revert")
}

func TestUndoTakesAMoveBackWithItsLinks(t *testing.T) {
	t.Parallel()
	s := linkedSite(t)
	agent := s.agent("bot")
	moveHello(agent)
	submit(agent)
	s.merge("bot/1")
	s.commit("content/posts/greeting.md", strings.Replace(s.Read("content/posts/greeting.md"), "Three.", "Tres.", 1))
	s.merge(s.call("change_revert", M{"change": "bot/1"}).String("change.id"))
	s.expectFile(helloPath, helloWith("Three.", "Tres."))
	expectContains(t, s.Read("content/posts/a.md"), "(hello.md)")
	s.call("content_check", nil).Expect("errors", 0, "warnings", 0)
}

func TestARequestForChangesStopsATimedMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Howdy"})
	agent.Call("change_submit", M{"title": "Later", "mergeAt": s.Now().Add(time.Hour).Format(time.RFC3339)})
	s.call("change_approve", M{"change": "bot/1"})
	agent.Call("change_list", nil).Expect("items.0.review", "approved", "items.0.waitsFor", "time")
	s.call("change_request", M{"change": "bot/1", "body": "On second thoughts"})
	submit(agent)
	s.Skip(2 * time.Hour)
	gittest.Eventually(t, "it is found blocked", func() bool { return agent.Call("change_list", nil).String("items.0.blocked") != "" })
	s.expectFile(helloPath, hello)
	s.SignedIn("ada", access.Editor).Do("POST", "/admin/call/change_approve", []byte(`{"change":"bot/1"}`))
	gittest.Eventually(t, "it is merged", func() bool { return strings.Contains(s.Read(helloPath), "Howdy") })
}
