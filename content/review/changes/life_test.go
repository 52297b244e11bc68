package changes_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestFromFirstWriteToMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	agent.Refused("NOT_FOUND", "change_submit", M{"title": "Nothing"})
	update(agent, "hello", M{"title": "Hi"}).Expect("change.id", "bot/1")
	agent.Call("content_create", M{"collection": "posts", "slug": "new", "data": M{"title": "New", "next": "hello"}})
	agent.Call("change_get", M{}).Expect("change.state", "open", "items.*.live", []bool{false, false})
	agent.Refused("VALIDATION_ERROR", "change_submit", M{})

	agent.Call("change_submit", M{"title": "Greet @everyone", "summary": "Fixes #1\nSigned-off-by: Nobody <n@example.test>"}).
		Expect("change.state", "submitted", "leftAsDrafts", nil)
	got := agent.Call("change_get", M{"change": "1"}).Expect("findings", nil, "items", []M{
		{"name": "posts/hello", "path": helloPath, "action": "Edited", "live": true, "fields": []string{"title"}},
		{"name": "posts/new", "path": "content/posts/new.md", "action": "Added", "live": true, "fields": []string{"title", "next"}},
	})
	if !strings.Contains(got.String("diff"), "-title: Hello # shown in lists\n+title: Hi # shown in lists\n") {
		t.Fatal(got.String("diff"))
	}
	s.expectFile(helloPath, hello)

	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("Hello", "Hi"))
	s.Expect("Merge bot/1: Greet @\u2060everyone|Person|", "log", "-1", "--format=%s|%an|%(trailers:key=Signed-off-by)")
	s.Expect("", "branch", "--list", "galley*")
	s.ExpectSound()
	agent.Call("change_get", M{}).Expect("change.state", "merged")
	agent.Refused("CONFLICT", "change_close", M{})
	update(agent, "hello", M{"title": "Again"}).Expect("change.id", "bot/2")
}

func TestSeveralChangesOfOneAgent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "First"})
	agent.Call("change_start", M{"title": "Second"}).Expect("change.id", "bot/2", "change.state", "open")
	agent.Refused("VALIDATION_ERROR", "change_submit", M{})
	s.commit("README", "moved on\n")
	get(agent, "hello").Expect("item.data.title", "Hello")
	update(agent, "other", M{"title": "Second"}).Expect("change.id", "bot/2")
	s.Expect("1", "rev-list", "--count", "main..galley/bot/2")
	agent.Call("content_get", M{"collection": "posts", "id": "hello", "change": "bot/1"}).Expect("item.data.title", "First")

	page := agent.Call("change_list", M{"limit": 1}).Expect("items.*.id", []string{"bot/1"})
	agent.Call("change_list", M{"cursor": page.String("nextCursor")}).Expect("items.*.title", []string{"Second"})
	if status, reply := agent.REST("POST", "/changes/bot%2F2/close", M{}); status != 200 || reply.String("data.change.state") != "closed" {
		t.Fatal(status, reply.Text(""))
	}
	s.Expect("galley-closed/bot/2\ngalley/bot/1", "branch", "--list", "--format=%(refname:short)", "galley*")
	update(agent, "other", M{"title": "Third"}).Expect("change.id", "bot/3") // not into bot/1
	agent.Call("change_list", M{"all": true}).Expect("items.*.state", []string{"open", "closed", "open"})

	s.Git("branch", "galley/bot/2", "galley-closed/bot/2")
	gittest.Eventually(t, "it reopens", func() bool { return agent.Call("change_get", M{"change": "2"}).String("change.state") == "open" })
	agent.Call("change_close", M{"change": "2"})
}

func TestWhoMayTouchAChange(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	update(s.agent("bot"), "hello", M{"title": "Secret"})
	for _, other := range []*sitetest.Client{s.agent("rival"), s.Admin()} {
		other.Call("change_list", M{"all": true}).Expect("items", []M{})
		for _, tool := range []string{"change_get", "change_submit", "change_sync", "change_close", "whoami"} {
			other.Refused("NOT_FOUND", tool, M{"change": "bot/1"})
		}
		for _, tool := range []string{"change_merge", "change_approve", "change_allow"} {
			if _, failure := other.Try(tool, M{"change": "bot/1"}); failure == nil {
				t.Fatalf("a token called %s", tool)
			}
		}
	}
	if _, err := s.App.Catalogue.Call(t.Context(), access.Owner("Person", false), "change_get", []byte(`{"change":"bot/1"}`)); err == nil {
		t.Fatal("the owner's reviewed agent read another's change")
	}
	s.Reviewed("bot", access.Editor, access.MediaWrite).Call("change_get", M{}).Expect("diff", "", "itemCount", 1)

	read := s.call("content_get", M{"collection": "posts", "id": "hello", "change": "bot/1"}).Expect("item.data.title", "Secret")
	s.call("content_update", read.Entry("change", "bot/1", "data", M{"title": "Corrected"})).Expect("change.id", "bot/1")
}

func TestMergesMadeWithGitAreNoticed(t *testing.T) {
	t.Parallel()
	squash := [][]string{{"merge", "--squash", "galley/bot/1"}, {"commit", "-m", "Squashed"}}
	for name, c := range map[string]struct {
		commands [][]string
		want     string
	}{
		"merge":              {[][]string{{"merge", "galley/bot/1"}}, "merged"},
		"squash":             {squash, "merged"},
		"rebase":             {[][]string{{"cherry-pick", "main..galley/bot/1"}}, "merged"},
		"squash and delete":  {append(squash, []string{"branch", "-D", "galley/bot/1"}), "merged"},
		"merge, stay on it":  {[][]string{{"merge", "galley/bot/1"}, {"checkout", "galley/bot/1"}}, "merged"},
		"delete":             {[][]string{{"branch", "-D", "galley/bot/1"}}, "closed"},
		"only the first one": {[][]string{{"cherry-pick", "galley/bot/1~"}}, "submitted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			agent := s.agent("bot")
			update(agent, "hello", M{"title": "Hi"})
			submit(agent)
			s.commit(helloPath, helloWith("Three.", "Four."))
			s.Stop()
			for _, command := range c.commands {
				s.Git(command...)
			}
			agent = serve(s.Dir).Connect(agent.Token)
			agent.Call("change_get", M{}).Expect("change.state", c.want)
			if c.want != "submitted" {
				update(agent, "other", M{"title": "Next"}).Expect("change.id", "bot/2")
			}
		})
	}
}

func TestASquashShowsAtOnceAndOutlivesLaterEdits(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Hi"})
	submit(agent)
	s.Git("merge", "--squash", "galley/bot/1")
	agent.Call("whoami", M{}).Expect("change.id", "bot/1") // staged is not merged
	s.Git("commit", "-m", "Squashed")
	s.commit(helloPath, helloWith("Hello", "Later"))
	agent.Call("whoami", M{}).Expect("change", nil)
	get(agent, "hello").Expect("item.data.title", "Later")
}

func TestBranchesMakeSenseWithoutTheLedger(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Hi"})
	agent.Call("change_start", M{"title": "Given up"})
	update(agent, "other", M{"title": "No"})
	agent.Call("change_close", M{})
	s.Stop()
	serve(s.Clone()).agent("bot").Call("change_start", M{"title": "In a clone"}).Expect("change.id", "bot/2")

	if err := os.RemoveAll(s.Path + "/.git/galley"); err != nil {
		t.Fatal(err)
	}
	s.Write(".git/galley/changes/bot@1.json", `{"id":"bo`) // torn
	s = serve(s.Dir)
	s.call("change_list", M{}).Expect("items.*.id", []string{"bot/1"})
	update(s.agent("bot"), "other", M{"title": "Yes"}).Expect("change.id", "bot/3")
	s.merge("bot/1")
}

func TestMergeAt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	in := func(d time.Duration) M { return M{"title": "Tuesday", "mergeAt": s.Now().Add(d).Format(time.RFC3339)} }
	staysOpen := func() {
		t.Helper()
		time.Sleep(600 * time.Millisecond) // two looks
		agent.Call("change_get", M{}).Expect("change.state", "submitted")
	}
	update(agent, "hello", M{"title": "Hi"})
	agent.Refused("VALIDATION_ERROR", "change_submit", M{"title": "T", "mergeAt": "Tuesday"})
	head := agent.Call("change_submit", in(time.Hour)).String("change.head")
	s.call("change_approve", M{"change": "bot/1"}).Expect("change.approvedBy", "Person")
	agent.Call("change_submit", in(0)).Expect("change.approvedBy", nil) // an agent cannot bring the time forward
	staysOpen()

	agent.Call("change_submit", in(time.Hour))
	s.call("change_approve", M{"change": "bot/1"})
	update(agent, "hello", M{"title": "Unread"})
	submit(agent).Expect("change.approvedBy", nil)
	if _, err := s.try("change_approve", M{"change": "bot/1", "head": head}); err == nil {
		t.Fatal("approved a commit that was not read")
	}
	s.call("change_approve", M{"change": "bot/1"})
	staysOpen()
	s.Skip(time.Hour)
	gittest.Eventually(t, "it is merged", func() bool { return s.Read(helloPath) == helloWith("Hello", "Unread") })
}

func TestALongDiffComesInParts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "other", M{"body": strings.Repeat("é", 40_000) + "\n" + numbered("Line %d.\n", 5000)})
	var diff string
	parts := 0
	for offset := any(0); offset != nil; parts++ {
		part := agent.Call("change_get", M{"diffOffset": offset})
		diff, offset = diff+part.String("diff"), part.Get("nextDiffOffset").Value
	}
	if parts < 3 || strings.Count(diff, "é") != 40_000 || strings.Count(diff, "\n+Line") != 5000 {
		t.Fatalf("%d parts, %d bytes", parts, len(diff))
	}
}
