package entries_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func twoCollections(t *testing.T) *sitetest.Site {
	return sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/'\n",
		"content/docs/a.md", "---\ntitle: A\n---\nOne\nTwo\nThree\n", "content/docs/c.md", "---\ntitle: C\n---\nText\n",
		"content/posts/a.md", "---\ntitle: D\ndescription: Has one\n---\nText\n", "content/posts/b.md", "---\ntitle: B\n---\nText\n")
}

func TestAPathIsEnoughToNameAnEntry(t *testing.T) {
	t.Parallel()
	site := twoCollections(t)
	admin := site.Admin()
	admin.Call("content_get", sitetest.M{"id": "content/posts/a.md"}).Expect("item.data.title", "D")
	admin.Call("content_get", sitetest.M{"id": "b"}).Expect("item.data.title", "B")
	admin.Refused("CONFLICT", "content_get", sitetest.M{"id": "a"})
	admin.Refused("NOT_FOUND", "content_get", sitetest.M{"collection": "docs", "id": "content/posts/a.md"})
	admin.Call("content_delete", sitetest.M{"id": "content/posts/b.md"})
	site.Direct("reader", access.Subscriber).Refused("NOT_FOUND", "content_get", sitetest.M{"id": "content/posts/b.md"})
	admin.Call("content_list_trashed", sitetest.M{"brief": true}).Expect("items.*.path", []string{"content/posts/b.md"})
	admin.Call("content_restore", sitetest.M{"id": "content/posts/b.md", "brief": true}).Expect("item.status", "draft", "item.data", nil)
}

func TestLinesAreThoseOfTheFile(t *testing.T) {
	t.Parallel()
	admin := twoCollections(t).Admin()
	admin.Call("content_grep", sitetest.M{"pattern": "Two"}).Expect("items.0.line", 5)
	for lines, want := range map[string]string{"5": "Two\n", "5-": "Two\nThree\n", "1-4": "One\n", "1-2": "", "9-": ""} {
		admin.Call("content_get", sitetest.M{"id": "content/docs/a.md", "lines": lines}).Expect("item.data.body", want, "totalLines", 6)
	}
	for _, lines := range []string{"0-2", "3-2", "x", "-4", "1-x"} {
		admin.Refused("VALIDATION_ERROR", "content_get", sitetest.M{"id": "content/docs/a.md", "lines": lines})
	}
}

func TestListAcrossCollections(t *testing.T) {
	t.Parallel()
	admin := twoCollections(t).Admin()
	var titles []string
	for query := (sitetest.M{"brief": true, "fields": []string{"title"}, "orderBy": "title", "order": "asc", "limit": 1}); query["cursor"] != ""; {
		page := admin.Call("content_list", query).Expect("total", 4)
		titles, query["cursor"] = append(titles, page.String("items.0.data.title")), page.String("nextCursor")
	}
	if !slices.Equal(titles, []string{"A", "B", "C", "D"}) {
		t.Error(titles)
	}
	undescribed := sitetest.M{"description": sitetest.M{"exists": false}}
	admin.Call("content_list", sitetest.M{"where": undescribed}).Expect("total", 3)
	admin.Call("content_list", sitetest.M{"collection": "docs", "where": undescribed}).Expect("total", 2)
	admin.Call("content_list", sitetest.M{"path": "content/posts", "where": undescribed, "brief": true}).
		Expect("items", []sitetest.M{{"path": "content/posts/b.md", "status": "published", "url": "/posts/b/"}})
	admin.Refused("VALIDATION_ERROR", "content_list", sitetest.M{"orderBy": "ghost"})

	admin.Call("content_list", nil).Expect("total", 4)
	const bare = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"content_list","arguments":{}}}`
	_, body := admin.Do(http.MethodPost, "/_emdash/api/mcp", []byte(bare), "Content-Type", "application/json") //nolint:bodyclose // Do has closed it
	if !strings.Contains(string(body), "[VALIDATION_ERROR]") {
		t.Errorf("at EmDash's address: %.200s", body)
	}
}
