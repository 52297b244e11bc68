package entries_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/locks"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func (d fixture) inAnHour() string { return string(core.TimeOf(d.Now().Add(time.Hour))) }

func (d fixture) awaitLive(slug, title string) {
	d.T.Helper()
	gittest.Eventually(d.T, slug+" is published", func() bool {
		got := d.get(slug)
		return got.String("item.scheduledAt") == "" && got.String("item.status") == "published"
	})
	d.expectIn("content/posts/"+slug+".md", "title: "+title+"\n")
}

func TestScheduledEntriesGoLive(t *testing.T) {
	d := newFixture(t)
	when := d.inAnHour()
	draft := func(title string) sitetest.JSON { return d.post(title, nil, "status", "draft") }
	d.Call("content_schedule", draft("New").Entry("scheduledAt", when)).Expect("item.status", "scheduled")
	edited := d.Call("content_update", d.post("Old", nil).Entry("data", M{"title": "Newer"}))
	d.Call("content_schedule", edited.Entry("scheduledAt", when)).Expect("item.status", "published")
	d.Direct("holder", access.Editor).REST("POST", "/content/posts/old/lock", nil)
	d.Call("content_unschedule", d.Call("content_schedule", draft("Held").Entry("scheduledAt", when)).Target())
	d.Reviewed("agent", access.Editor).Call("content_schedule", d.post("Proposed", nil).Entry("scheduledAt", when))
	d.Refused("VALIDATION_ERROR", "content_schedule", d.get("held").Entry("scheduledAt", "2001-01-01T00:00Z"))
	d.Refused("VALIDATION_ERROR", "content_schedule", draft("").Entry("scheduledAt", when))
	d.Reviewed("other", access.Editor).Refused("CONFLICT", "content_schedule", d.get("held").Entry("scheduledAt", when))

	d.expectCommits("2", func() {
		d.Skip(time.Hour)
		d.awaitLive("new", "New")
		d.awaitLive("old", "Newer")
	})
	d.get("new").Expect("item.publishedAt", when)
	d.get("old").Expect("item.publishedAt", edited.String("item.publishedAt"))
	d.get("held").Expect("item.status", "draft")
}

func TestMissedSchedulesRunAtStartAndOneFailureStopsNoOther(t *testing.T) {
	d := newFixture(t)
	soon := d.Now().Add(time.Hour)
	for _, title := range []string{"Clash", "Fine"} {
		draft := d.Call("content_update", d.post(title, nil).Entry("data", M{"title": "Ours"}))
		d.Call("content_schedule", draft.Entry("scheduledAt", core.TimeOf(soon)))
	}
	d.Stop()
	for record := range strings.Lines(d.Git("ls-files", ".galley/entries") + "\n") { // as if the hour had passed
		before, _, _ := strings.Cut(d.Read(strings.TrimSpace(record)), "scheduledAt:")
		d.Write(strings.TrimSpace(record), before+"scheduledAt: 2020-01-01T09:00:00Z\n")
	}
	d.Git("add", "-A")
	d.Commit("Retitle", "content/posts/clash.md", "---\ntitle: Theirs\n---\n")
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	site := sitetest.Serve(d.Dir, app.Options{Options: core.Options{Log: slog.New(slog.NewTextHandler(log, nil))}})
	d = fixture{site, site.Admin()}
	d.awaitLive("fine", "Ours")
	gittest.Eventually(t, "the failure is logged", func() bool {
		text, _ := os.ReadFile(log.Name())
		return strings.Contains(string(text), "entry=posts/clash")
	})
	d.expectIn("content/posts/clash.md", "Theirs")
	d.Call("content_update", d.get("clash").Entry("data", M{"title": "Both"}))
	d.awaitLive("clash", "Both")
}

func TestLocksHoldOffOtherWriters(t *testing.T) {
	d := newFixture(t)
	const route = "/content/posts/wall/lock"
	entry, holder := d.post("Wall", nil), d.Direct("holder", access.Editor)
	lock := func(c *sitetest.Client, method string, body M) sitetest.JSON {
		_, reply := c.REST(method, route, body)
		return reply
	}
	d.expectCommits("0", func() { lock(holder, "POST", M{"token": "tab"}).Expect("data.heldByCaller", true) })
	lock(d.Client, "POST", nil).Expect("data.heldByCaller", false, "data.holder.userName", "holder")
	lock(d.Client, "DELETE", nil).Expect("data.released", false)
	lock(d.Direct("author", access.Author), "POST", M{"takeover": true}).Expect("error.code", "FORBIDDEN")
	lock(d.Direct("reader", access.Editor, access.ContentRead), "POST", nil).Expect("error.code", "INSUFFICIENT_SCOPE")
	for tool, arguments := range map[string]M{
		"content_update": entry.Entry("_rev", "stale"), "content_publish": entry.Entry(), "content_unpublish": entry.Entry(), "content_discard_draft": entry.Entry(),
		"content_schedule": entry.Entry("scheduledAt", d.inAnHour()), "content_unschedule": entry.Target(), "content_delete": entry.Target(),
		"content_edit": entry.Target("edits", []M{{"find": "W", "replace": "H", "field": "title"}}), "revision_restore": {"revisionId": entry.String("item.liveRevisionId")},
	} {
		d.Refused("ENTRY_LOCKED", tool, arguments).Meta.Expect("details.userName", "holder")
		d.Refused("ENTRY_LOCKED", "batch", M{"calls": []M{{"tool": tool, "arguments": arguments}}})
	}
	entry = d.Call("content_update", entry.Entry("data", M{"title": "Forced"}, "overrideLock", true))

	d.Skip(locks.Term - time.Minute)
	entry = holder.Call("content_update", entry.Entry("data", M{"title": "Renewed"}))
	d.Skip(locks.Term - time.Minute)
	d.Refused("ENTRY_LOCKED", "content_publish", entry.Entry())
	d.Skip(time.Minute)
	lock(d.Client, "GET", nil).Expect("data.holder", nil)

	lock(holder, "POST", M{"token": "new tab"})
	lock(holder, "DELETE", M{"token": "tab"}).Expect("data.released", false)
	lock(d.Client, "POST", M{"takeover": true}).Expect("data.heldByCaller", true)
	lock(d.Client, "DELETE", nil).Expect("data.released", true)
	lock(holder, "POST", nil)
	d.Call("schema_update_collection", M{"slug": "posts", "editLocking": false})
	lock(holder, "POST", nil).Expect("data.enabled", false, "data.holder", nil)
	d.Call("content_publish", entry.Entry())
}
