package entries_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func setting(path string, data sitetest.M) sitetest.M { return sitetest.M{"path": path, "data": data} }

func TestSetIsOneCommitAndTakesStandardKeys(t *testing.T) {
	t.Parallel()
	site := twoCollections(t)
	site.Reviewed("agent", access.Editor).Call("content_set", sitetest.M{"entries": []sitetest.M{
		setting("content/docs/a.md", sitetest.M{"description": "First", "menus": []string{"main"}, "lastmod": "2026-03-01"}),
		setting("content/posts/a.md", sitetest.M{"Description": "Second"}),
		setting("content/docs/c.md", sitetest.M{"title": "C"}),
	}}).Expect("entries", 2, "staged", nil)
	if log := site.Git("log", "--format=%s", "--name-only", "main..galley/agent/1"); !strings.HasSuffix(log, " in 2 entries\n\ncontent/docs/a.md\ncontent/posts/a.md") {
		t.Error(log)
	}
	const want = "---\ntitle: A\ndescription: First\nlastmod: 2026-03-01\nmenus:\n  - main\n---\nOne\nTwo\nThree"
	if got := site.Git("show", "galley/agent/1:content/docs/a.md"); got != want {
		t.Error(got)
	}
	if got := site.Git("show", "galley/agent/1:content/posts/a.md"); !strings.Contains(got, "title: D\ndescription: Second\n---") {
		t.Error(got)
	}
}

func TestSetWritesAllOrNothing(t *testing.T) {
	t.Parallel()
	site := twoCollections(t)
	head := site.Head()
	refused := site.Admin().Refused("VALIDATION_ERROR", "content_set", sitetest.M{"entries": []sitetest.M{
		setting("content/docs/a.md", sitetest.M{"description": "Fine"}), setting("content/docs/c.md", sitetest.M{"weight": "heavy"}),
		setting("content/posts/a.md", sitetest.M{"ghost": 1}), setting("content/gone.md", sitetest.M{"title": "A"}),
	}})
	refused.Meta.Expect("details.refused.*.path", []string{"content/docs/c.md", "content/posts/a.md", "content/gone.md"})
	if site.Head() != head {
		t.Error("a commit was made")
	}
}

func TestSetLeavesAPendingDraftPending(t *testing.T) {
	t.Parallel()
	site := twoCollections(t)
	admin := site.Admin()
	set := func(status any, data sitetest.M) sitetest.JSON {
		return admin.Call("content_set", sitetest.M{"entries": []sitetest.M{setting("content/docs/c.md", data)}, "status": status})
	}
	set(nil, sitetest.M{"title": "Waits"}).Expect("staged", 1)
	set("published", sitetest.M{"description": "Live"}).Expect("staged", nil)
	if got := site.Read("content/docs/c.md"); got != "---\ntitle: C\ndescription: Live\n---\nText\n" {
		t.Error(got)
	}
	admin.Call("content_get", sitetest.M{"id": "content/docs/c.md"}).Expect("item.data.title", "Waits", "item.data.description", "Live")
}

func TestABatchAnswersBrieflyUnlessAsked(t *testing.T) {
	t.Parallel()
	admin := twoCollections(t).Admin()
	create := sitetest.M{"tool": "content_create", "arguments": sitetest.M{"collection": "docs", "data": sitetest.M{"title": "New"}}}
	admin.Call("batch", sitetest.M{"calls": []sitetest.M{create}}).Expect("results.0.item.path", "content/docs/new.md", "results.0.item.data", nil)
	admin.Call("batch", sitetest.M{"calls": []sitetest.M{create}, "whole": true}).Expect("results.0.item.data.title", "New")
}
