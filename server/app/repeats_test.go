package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// A result is kept from the second time that it is asked for, so each is asked for three times.
func TestRepeatedReadsFollowEveryChange(t *testing.T) {
	s := sitetest.New(t, "content/posts/a.md", "---\ntitle: Moss live\n---\n")
	editor, agent, reader := s.Direct("editor", access.Editor), s.Reviewed("agent", access.Editor), s.Direct("reader", access.Subscriber)
	shows := func(c *sitetest.Client, title string) bool {
		for _, path := range []string{"/api/content/posts?limit=5&order=asc", "/api/search?q=moss"} {
			var tags [3]string
			for i := range tags {
				reply, body := c.Do(http.MethodGet, path, nil) //nolint:bodyclose // Do has closed it
				if tags[i] = reply.Header.Get("ETag"); !strings.Contains(string(body), `"title":"Moss `+title+`"`) || tags[i] != tags[0] {
					return false
				}
			}
		}
		return true
	}
	expect := func(when, toEditor, toAgent, toReader string) {
		t.Helper()
		if got := [3]bool{shows(editor, toEditor), shows(agent, toAgent), shows(reader, toReader)}; got != [3]bool{true, true, true} {
			t.Fatalf("%s, who of editor, agent and reader is shown the right title: %v", when, got)
		}
	}
	retitle := func(c *sitetest.Client, title string) {
		entry := sitetest.M{"collection": "posts", "id": "a"}
		entry["_rev"], entry["data"] = c.Call("content_get", entry).Get("_rev").Value, sitetest.M{"title": "Moss " + title}
		c.Call("content_update", entry)
	}
	expect("at first", "live", "live", "live")

	s.Write("content/posts/a.md", "---\ntitle: Moss by hand\n---\n")
	gittest.Eventually(t, "the hand edit shows", func() bool { return shows(editor, "by hand") })
	expect("after a hand edit", "by hand", "by hand", "by hand")

	s.Commit("Retitle")
	s.Settle()
	retitle(editor, "drafted")
	expect("with a draft", "drafted", "drafted", "by hand")

	retitle(agent, "proposed")
	expect("with a change", "drafted", "proposed", "by hand")

	if err := s.App.Accounts.SetRole("editor", access.Subscriber); err != nil {
		t.Fatal(err)
	}
	expect("once the editor is a subscriber", "by hand", "proposed", "by hand")
}
