package app_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

const helloPath = "content/posts/hello.md"

// helloFile has what other CMSs lose: comments, odd spacing, and keys that no other file has.
const helloFile = `---
# Ask before moving
title:   'Hello'   # shown in tabs
date: 2026-03-01
tags: [moss,ferns]
menu: {main: {weight: 3}}
---
First paragraph.

{{< note >}}

Last paragraph.
`

// blog adopts a small Hugo site.
func blog(t *testing.T, more ...string) *sitetest.Site {
	t.Helper()
	return sitetest.New(t, append([]string{
		"hugo.toml", "title = 'Blog'\n", helloPath, helloFile,
		"content/posts/other.md", "---\ntitle: Other\nsummary: Short\n---\nOther text.\n",
	}, more...)...)
}

func post(c *sitetest.Client, id string) sitetest.JSON {
	return c.Call("content_get", sitetest.M{"collection": "posts", "id": id, "markdown": true})
}

func setTitle(c *sitetest.Client, entry sitetest.JSON, title string, more ...any) sitetest.JSON {
	return c.Call("content_update", entry.Entry(append(more, "data", sitetest.M{"title": title})...))
}

// liveThrough takes a new entry through every step of its life, and returns it restored from the trash.
func liveThrough(c *sitetest.Client) sitetest.JSON {
	entry := c.Call("content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "Snails", "body": "Slow.\n"}}).
		Expect("item.slug", "snails", "item.status", "draft", "item.version", 1, "item.path", "content/posts/snails.md")
	entry = c.Call("content_publish", entry.Entry()).Expect("item.status", "published")
	entry = setTitle(c, entry, "Slugs").Expect("item.data.title", "Slugs", "item.liveData.title", "Snails", "item.slug", "snails")
	c.Call("content_compare", entry.Target()).Expect("hasChanges", true, "live.title", "Snails", "draft.title", "Slugs")
	entry = c.Call("content_publish", entry.Entry()).Expect("item.liveData", nil, "item.draftRevisionId", nil)
	revisions := c.Call("revision_list", entry.Target()).Expect("total", 4, "items.*.data.title", []string{"Slugs", "Slugs", "Snails", "Snails"})
	c.Call("revision_restore", sitetest.M{"revisionId": revisions.String("items.3.id")}).Expect("item.data.title", "Snails", "item.liveData.title", "Slugs")
	c.Call("content_delete", entry.Target()).Expect("deleted", true)
	c.Refused("NOT_FOUND", "content_get", entry.Target())
	c.Call("content_list_trashed", sitetest.M{"collection": "posts"}).Expect("items.*.data.title", []string{"Snails"})
	return c.Call("content_restore", entry.Target()).Expect("restored", true, "item.status", "draft", "item.data.title", "Snails", "item.version", 7)
}

// expectSameInClone compares what a site and a fresh clone of it say of every post.
func expectSameInClone(t *testing.T, site *sitetest.Site) {
	t.Helper()
	here, there := site.Admin(), sitetest.Serve(site.Clone(), app.Options{}).Admin()
	compare := func(tool string, arguments sitetest.M) sitetest.JSON {
		want := here.Call(tool, arguments)
		if got := there.Call(tool, arguments); got.Text("") != want.Text("") {
			t.Errorf("%s in the clone:\n%s\nwant:\n%s", tool, got.Text(""), want.Text(""))
		}
		return want
	}
	compare("content_list_trashed", sitetest.M{"collection": "posts"})
	for _, id := range compare("content_list", sitetest.M{"collection": "posts"}).Get("items.*.id").Value.([]any) {
		compare("content_get", sitetest.M{"collection": "posts", "id": id})
		compare("revision_list", sitetest.M{"collection": "posts", "id": id})
	}
}

func TestEachWriteIsOneReadableCommit(t *testing.T) {
	site := blog(t)
	entry := liveThrough(site.Direct("agent", access.Editor))
	site.Expect(strings.Join([]string{
		"agent: Restore posts/snails", "agent: Trash posts/snails", "agent: Restore posts/snails as of " + site.Git("rev-parse", "--short=7", "HEAD~6"),
		"agent: Publish posts/snails: title", "agent: Update posts/snails: title", "agent: Publish posts/snails", "agent: Create posts/snails",
		"Person: Adopt the site into Galley", "Person: First",
	}, "\n"), "log", "--format=%an: %s")
	site.Expect("Galley-Tool: content_restore\nGalley-Principal: agent ("+entry.String("item.authorId")+")", "log", "-1", "--format=%(trailers)")
	site.ExpectClean()
	site.ExpectSound()
	expectSameInClone(t, site)
}

func TestEditOfAnAdoptedFileLeavesOneChangedLine(t *testing.T) {
	site := blog(t)
	c, start := site.Admin(), site.Head()
	entry := post(c, "hello").Expect("item.data.menu.main.weight", 3, "item.authorId", nil, "item.publishedAt", "2026-03-01T00:00:00.000Z")
	c.Call("content_update", entry.Entry("data", entry.Get("item.data").Value))
	if site.Head() != start {
		t.Fatal("saving what was read made a commit")
	}
	entry = setTitle(c, entry, "Hi")
	if site.Read(helloPath) != helloFile {
		t.Fatal("a draft changed the live file")
	}
	c.Call("content_publish", entry.Entry()).Expect("item.id", entry.String("item.id"))
	site.Expect("1\t1\t"+helloPath, "diff", "--numstat", start, "HEAD")
	if want := strings.Replace(helloFile, "'Hello'", "'Hi'", 1); site.Read(helloPath) != want {
		t.Errorf("the file is:\n%s", site.Read(helloPath))
	}
}

func TestReviewedWritesLeaveMainAndTheCheckoutAlone(t *testing.T) {
	site := blog(t)
	agent, start := site.Reviewed("agent", access.Editor), site.Head()
	agent.Call("whoami", nil).Expect("name", "agent", "kind", "agent", "direct", false, "change", nil)
	entry := setTitle(agent, post(agent, "hello"), "Hi").Expect("change.branch", "galley/agent/1")
	agent.Call("content_publish", entry.Entry())
	site.Expect("1\t1\t"+helloPath, "diff", "--numstat", "main...galley/agent/1")

	liveThrough(agent)
	site.Expect(start, "rev-parse", "main")
	site.ExpectClean()
	site.ExpectSound()
	admin := site.Admin()
	post(admin, "hello").Expect("item.data.title", "Hello")
	admin.Refused("NOT_FOUND", "content_get", sitetest.M{"collection": "posts", "id": "snails"})

	// The agent reads today's main with its own edits on top, even in one file.
	admin.Call("content_update", post(admin, "hello").Entry("status", "published", "data", sitetest.M{"date": "2026-04-01"}))
	post(agent, "hello").Expect("item.data.title", "Hi", "item.data.date", "2026-04-01")
}

func TestOfTwoWritersWithOneRevExactlyOneWins(t *testing.T) {
	site := blog(t)
	clients := []*sitetest.Client{site.Direct("one", access.Editor), site.Direct("two", access.Editor)}
	for round := range 20 {
		entry := post(clients[0], "hello")
		var won atomic.Int32
		var wg sync.WaitGroup
		for i, c := range clients {
			wg.Go(func() {
				if _, failure := c.Try("content_update", entry.Entry("data", sitetest.M{"title": fmt.Sprint(round, " by ", i)})); failure == nil {
					won.Add(1)
				} else if failure.Code != "CONFLICT" {
					t.Error(failure.Text)
				}
			})
		}
		if wg.Wait(); won.Load() != 1 {
			t.Fatalf("round %d had %d winners", round, won.Load())
		}
	}
}

func TestRevOutlivesRestartsAndOtherCommits(t *testing.T) {
	site := blog(t)
	entry := post(site.Admin(), "hello")
	site.Stop()
	site.Commit("Elsewhere", "README.md", "Hi\n")
	site.Git("commit", "-q", "--amend", "-m", "Rewritten")
	c := sitetest.Serve(site.Dir, app.Options{}).Admin()
	c.Refused("VALIDATION_ERROR", "content_update", entry.Target("_rev", ""))
	c.Refused("CONFLICT", "content_update", entry.Target("_rev", "junk"))
	setTitle(c, entry, "Hi")
}

func TestUnpublishDiscardAndDuplicate(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	entry := setTitle(c, post(c, "hello"), "Draft")
	c.Call("content_duplicate", entry.Target()).Expect("item.data.title", "Draft (Copy)", "item.slug", "draft-copy", "item.status", "draft")
	entry = c.Call("content_discard_draft", entry.Entry()).Expect("item.data.title", "Hello", "item.draftRevisionId", nil)

	entry = c.Call("content_unpublish", entry.Entry()).Expect("item.status", "draft", "item.id", entry.String("item.id"), "item.publishedAt", "2026-03-01T00:00:00.000Z")
	site.Expect("content/posts/other.md", "ls-files", "content")
	head := site.Head()
	c.Call("content_unpublish", entry.Entry())
	c.Call("content_discard_draft", entry.Entry()).Expect("item.data.title", "Hello")
	if site.Head() != head {
		t.Error("steps with nothing to do made a commit")
	}
	c.Call("content_publish", entry.Entry()).Expect("item.version", 5)
	if site.Read(helloPath) != helloFile {
		t.Errorf("the file came back as:\n%s", site.Read(helloPath))
	}
	expectSameInClone(t, site)
}

func TestTrashKeepsTheSlugUntilItIsEmptied(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	entry, again := post(c, "hello"), sitetest.M{"collection": "posts", "slug": "hello", "status": "published", "data": sitetest.M{"title": "New"}}
	c.Refused("CONFLICT", "content_restore", entry.Target())
	c.Refused("NOT_FOUND", "content_permanent_delete", entry.Target())
	c.Call("content_delete", entry.Target())
	c.Refused("SLUG_CONFLICT", "content_create", again)
	c.Call("content_permanent_delete", sitetest.M{"collection": "posts", "id": "hello"}).Expect("id", entry.String("item.id"))
	c.Refused("NOT_FOUND", "revision_list", entry.Target())
	site.Expect("", "ls-files", ".galley/entries", ".galley/trash")
	c.Call("revision_list", c.Call("content_create", again).Target()).Expect("total", 1)
}

func TestTheSitesOwnDraftsAreEditedInPlace(t *testing.T) {
	const path, text = "content/posts/soon.md", "---\ntitle: Soon\ndraft: true # not yet\n---\n"
	site := blog(t, path, text)
	c := site.Admin()
	entry := setTitle(c, post(c, "soon").Expect("item.status", "draft"), "Now")
	c.Refused("VALIDATION_ERROR", "content_update", entry.Entry("data", sitetest.M{"draft": false}))
	c.Refused("VALIDATION_ERROR", "content_update", entry.Entry("data", sitetest.M{"draft": nil}))
	entry = c.Call("content_publish", entry.Entry()).Expect("item.status", "published")
	if want := "---\ntitle: Now\ndraft: false # not yet\n---\n"; site.Read(path) != want {
		t.Errorf("the file is:\n%s", site.Read(path))
	}
	c.Call("content_unpublish", entry.Entry()).Expect("item.status", "draft")
	site.Expect("1\t1\t"+path, "diff", "--numstat", "HEAD~3", "HEAD")
}

func TestCollectionThatStagesNothingWritesThrough(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	c.Call("schema_update_collection", sitetest.M{"slug": "posts", "supports": []string{}})
	setTitle(c, post(c, "hello"), "Hi").Expect("item.draftRevisionId", nil)
	site.Expect("1\t1\t"+helloPath, "diff", "--numstat", "HEAD~", "HEAD")
}

func TestMissedScheduleFlipsTheSitesDraftKeyInOneCommit(t *testing.T) {
	const path = "content/posts/soon.md"
	site := blog(t, path, "---\ntitle: Soon\ndraft: true\n---\n")
	c, due := site.Admin(), time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	c.Call("content_schedule", post(c, "soon").Entry("scheduledAt", due))
	site.Stop()
	before := site.Head()
	later := core.Options{Watch: true, Now: func() time.Time { return time.Now().Add(2 * time.Hour) }}
	restarted, err := app.Open(site.Path, app.Options{Options: later})
	if err != nil {
		t.Fatal(err)
	}
	defer restarted.Close()
	gittest.Eventually(t, "the entry goes live", func() bool { return site.Head() != before })
	site.Expect(before, "rev-parse", "HEAD~")
	if want := "---\ntitle: Soon\ndraft: false\n---\n"; site.Read(path) != want {
		t.Errorf("the file is:\n%s", site.Read(path))
	}
}

func TestNoTokenReachesTheCommandLinesTools(t *testing.T) {
	site := sitetest.New(t)
	admin := site.Admin()
	if len(site.App.Local) == 0 {
		t.Fatal("there are none")
	}
	for _, tool := range site.App.Local {
		if _, err := site.App.Catalogue.Find(tool.Name); err == nil {
			t.Errorf("%s is in the catalogue", tool.Name)
		}
		admin.Refused("NOT_FOUND", tool.Name, nil)
	}
}
