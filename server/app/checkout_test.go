package app_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// awaitPost waits until a post reads with a value at a path.
func awaitPost(t *testing.T, c *sitetest.Client, id, path, want string) sitetest.JSON {
	t.Helper()
	var entry sitetest.JSON
	gittest.Eventually(t, id+" has "+want, func() bool {
		entry, _ = c.Try("content_get", sitetest.M{"collection": "posts", "id": id, "markdown": true})
		return entry.String(path) == want
	})
	return entry
}

func helloWith(oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(helloFile)
}

func TestHandEditIsReadAndCommittedFirst(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	stale := post(c, "hello")
	site.Write(helloPath, helloWith("First paragraph.", "By hand."))
	c.Refused("CONFLICT", "content_update", stale.Entry("data", sitetest.M{"title": "Hi"})) // even before the watcher has told

	entry := setTitle(c, post(c, "hello"), "Hi")
	site.Expect(" M "+helloPath, "status", "--porcelain")
	c.Call("content_publish", entry.Entry())
	site.Expect("admin\nPerson\nadmin", "log", "-3", "--format=%an")
	if want := helloWith("First paragraph.", "By hand.", "'Hello'", "'Hi'"); site.Read(helloPath) != want {
		t.Errorf("the file is:\n%s", site.Read(helloPath))
	}
	site.ExpectClean()
}

func TestChangeNeverCarriesAHandEdit(t *testing.T) {
	site := blog(t)
	agent := site.Reviewed("agent", access.Editor)
	site.Write(helloPath, helloWith("'Hello'", "Private"))
	entry := awaitPost(t, agent, "hello", "item.data.title", "Private")
	agent.Refused("CONFLICT", "content_update", entry.Entry("data", sitetest.M{"date": "2027-01-01"}))
	setTitle(agent, post(agent, "other"), "Another", "status", "published")
	site.Expect("content/posts/other.md", "diff", "--name-only", "main...galley/agent/1")
	post(agent, "hello").Expect("item.data.title", "Private")
}

func TestPublishingKeepsWhatLandedMeanwhile(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	c.Call("content_edit", post(c, "hello").Target("edits", []sitetest.M{{"find": "Last", "replace": "Final"}, {"field": "title", "find": "Hello", "replace": "Hi"}}))
	site.Commit("Theirs", helloPath, helloWith("First", "Opening", "2026-03-01", "2026-04-01"))
	site.Settle()
	// A shallow clone has lost the commit that the draft started from.
	clone := sitetest.Serve(site.Clone("--depth=1"), app.Options{})
	for _, s := range []*sitetest.Site{site, clone} {
		s.Admin().Call("content_publish", post(s.Admin(), "hello").Entry())
		if want := helloWith("First", "Opening", "2026-03-01", "2026-04-01", "Last", "Final", "'Hello'", "'Hi'"); s.Read(helloPath) != want {
			t.Errorf("the file is:\n%s", s.Read(helloPath))
		}
	}
}

func TestClashStandsUntilEachFieldIsSetAgain(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	entry := post(c, "hello")
	c.Call("content_update", entry.Entry("data", sitetest.M{"title": "Ours", "body": strings.Replace(entry.String("item.data.body"), "First", "Our", 1)}))
	site.Commit("Theirs", helloPath, helloWith("'Hello'", "Theirs", "First", "Their"))
	site.Settle()
	entry = post(c, "hello").Expect("item.conflicts", []string{"title", "body"}, "item.liveData.title", "Theirs")
	c.Refused("CONFLICT", "content_publish", entry.Entry()).Meta.Expect("details.fields", []string{"title", "body"})

	entry = c.Call("content_update", entry.Entry("data", sitetest.M{"date": "2027-01-01"})).Expect("item.conflicts", []string{"title", "body"})
	entry = setTitle(c, entry, "Ours").Expect("item.conflicts", []string{"body"})
	entry = c.Call("content_update", entry.Entry("data", sitetest.M{"body": "Both.\n"})).Expect("item.conflicts", nil)
	c.Call("content_publish", entry.Entry()).Expect("item.data.title", "Ours", "item.data.body", "Both.\n", "item.data.date", "2027-01-01")
}

func TestFileThatDoesNotParseIsReportedAndHidesNothing(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	entry, broken := post(c, "hello"), "---\ntitle: Hello\ntags: [a\n---\n"
	site.Write(helloPath, broken)
	c.Refused("INVALID_FILE", "content_update", entry.Entry("data", sitetest.M{"title": "Hi"})).Meta.Expect("details.path", helloPath)
	c.Refused("INVALID_FILE", "content_delete", entry.Target())
	c.Refused("SLUG_CONFLICT", "content_create", sitetest.M{"collection": "posts", "slug": "hello", "data": sitetest.M{"title": "x"}})
	list := c.Call("content_list", sitetest.M{"collection": "posts"}).Expect("items.*.slug", []string{"other"}, "problems.*.path", []string{helloPath})
	if list.Get("problems.0.line").Value == nil || site.Read(helloPath) != broken {
		t.Errorf("want a line, and the file untouched: %s", list.Text("problems"))
	}
	site.Direct("reader", access.Subscriber).Call("content_list", sitetest.M{"collection": "posts"}).Expect("total", 2, "problems", nil) // as committed
}

func TestBrokenDefinitionLeavesItsLastVersionInForce(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	site.Write(".galley/schema/collections/posts.yaml", "fields: [oops\n")
	c.Refused("INVALID_FILE", "schema_update_collection", sitetest.M{"slug": "posts", "label": "Notes"})
	setTitle(c, post(c, "hello"), "Hi")
}

func TestEntriesFollowGitMv(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	made := c.Call("content_create", sitetest.M{"collection": "posts", "status": "published", "data": sitetest.M{"title": "Made", "body": "Text.\n"}})
	adopted := setTitle(c, post(c, "hello"), "Hi")
	site.Git("mv", "content/posts/made.md", "content/posts/moved.md")
	site.Git("mv", helloPath, "content/posts/hi.md")
	awaitPost(t, c, "moved", "item.id", made.String("item.id"))
	site.Commit("Move")
	site.Settle()
	c.Call("revision_list", made.Target()).Expect("items.*.author.name", []string{"Person", "admin"})
	c.Call("content_publish", post(c, "hi").Expect("item.data.title", "Hi").Entry()).Expect("item.id", adopted.String("item.id"))
	c.Call("revision_list", adopted.Target()).Expect("items.*.data.title", []string{"Hi", "Hello", "Hi", "Hello"})
	expectSameInClone(t, site)
}

func TestNewFileAtAUsedPathInheritsNothing(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	old := setTitle(c, post(c, "hello"), "Draft of the old one")
	site.Git("rm", "-q", helloPath)
	site.Commit("Remove")
	site.Commit("Another", helloPath, "---\ntitle: Unrelated\n---\n")
	site.Settle()
	entry := post(c, "hello").Expect("item.data.title", "Unrelated", "item.draftRevisionId", nil, "item.version", 1)
	if entry.String("item.id") == old.String("item.id") {
		t.Error("the new file has the old one's id")
	}
	// The old draft is not lost, and cannot replace the new file.
	old = post(c, old.String("item.id")).Expect("item.status", "draft", "item.data.title", "Draft of the old one")
	c.Refused("SLUG_CONFLICT", "content_publish", old.Entry())
	c.Call("content_update", old.Entry("slug", "rescued", "status", "published")).Expect("item.path", "content/posts/rescued.md")
	expectSameInClone(t, site)
}

func TestMainIsServedWhileAnotherBranchIsCheckedOut(t *testing.T) {
	site := blog(t)
	site.Stop()
	site.Git("checkout", "-qb", "topic")
	site.Commit("Topic", helloPath, helloWith("'Hello'", "Topic"))
	site = sitetest.Serve(site.Dir, app.Options{})
	c := site.Admin()
	setTitle(c, post(c, "hello").Expect("item.data.title", "Hello"), "Hi", "status", "published")
	site.ExpectClean()
	site.Git("checkout", "-q", "main")
	if site.Read(helloPath) != helloWith("'Hello'", "'Hi'") {
		t.Errorf("main has:\n%s", site.Read(helloPath))
	}
}

func TestBareRepositoryIsServed(t *testing.T) {
	site := sitetest.Serve(blog(t).Clone("--bare"), app.Options{})
	liveThrough(site.Admin())
	site.ExpectSound()
}
