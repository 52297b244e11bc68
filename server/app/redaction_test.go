package app_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestNothingIsCalledPublishedBeforeAProtectedMainHasIt(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	site.App.Site.SetRules(core.Rules{Protected: true})
	editor := site.Direct("editor", access.Editor)
	expect := func(result sitetest.JSON, want string) {
		t.Helper()
		item := func(key string) string { return result.String("item." + key) }
		if got := item("status") + ">" + item("statusAfterMerge") + " " + item("liveData.title"); got != want {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	made := editor.Call("content_create", sitetest.M{"collection": "posts", "slug": "fresh", "status": "published", "data": sitetest.M{"title": "Fresh", "date": "2026-01-01"}})
	if expect(made, "draft>published "); made.String("item.publishedAt") != "" || made.String("item.liveRevisionId") != "" {
		t.Errorf("the entry has the marks of a published one: %s", made.Text("item"))
	}
	expect(editor.Call("content_get", sitetest.M{"collection": "posts", "id": "fresh"}), "draft>published ")
	editor.Call("content_list", sitetest.M{"collection": "posts", "status": "draft"}).Expect("items.*.slug", []string{"fresh"})
	editor.Call("content_list", sitetest.M{"collection": "posts", "where": sitetest.M{"status": "published", "slug": "fresh"}}).Expect("total", 0)

	hello := editor.Call("content_get", sitetest.M{"collection": "posts", "id": "hello"})
	expect(hello, "published> ")
	hello = editor.Call("content_update", sitetest.M{"collection": "posts", "id": "hello", "_rev": hello.String("_rev"), "status": "published", "data": sitetest.M{"title": "New"}})
	expect(hello, "published>published Hello, world")
	expect(editor.Call("content_unpublish", sitetest.M{"collection": "posts", "id": "hello", "_rev": hello.String("_rev")}), "published>draft Hello, world")
}

func TestATokenThatOnlyWritesIsToldNoValues(t *testing.T) {
	t.Parallel()
	writer := sitetest.Starter(t).Direct("writer", access.Editor, access.ContentWrite)
	target := sitetest.M{"collection": "posts", "id": "hello", "_rev": "guess"}
	target["_rev"] = writer.Refused("CONFLICT", "content_update", target).Meta.String("details._rev")
	if got := writer.Call("content_update", target); got.Text("item.data") != "{}" || strings.Contains(got.Text(""), "galley") {
		t.Errorf("got %s", got.Text(""))
	}
}
