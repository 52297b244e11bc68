package app_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestOnlyAPersonWhoIsAnEditorActsOnAChange(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	site := sitetest.Starter(t)
	agent, rival := site.Reviewed("bot", access.Admin), site.Direct("rival", access.Admin, access.AdminScope)
	for _, slug := range []string{"hello", "history"} {
		agent.Call("content_update", agent.Call("content_get", M{"collection": "posts", "id": slug}).Entry("data", M{"title": "New " + slug}))
	}
	agent.Call("change_comment", M{"body": "Mine"})
	author, editor := site.SignedIn("al", access.Author), site.SignedIn("eve", access.Editor)
	head := site.Git("rev-parse", "main", "galley/bot/1")
	calls := [][2]string{
		{"change_comment", `"body":"x","replyTo":"1","resolve":true`},
		{"change_mark", `"items":[],"read":true`},
		{"change_request", `"body":"x"`},
		{"change_correct", `"path":"content/posts/hello.md","find":"New","replace":"Old"`},
		{"change_part", `"only":["content/posts/hello.md"]`},
		{"change_merge", `"only":["content/posts/hello.md"]`},
		{"change_revert", ``},
	}
	body := func(arguments string) []byte {
		return []byte(strings.Replace(`{"change":"bot/1",`+arguments+`}`, ",}", "}", 1))
	}
	for _, call := range append(calls, [2]string{"change_drop", `"paths":["content/posts/hello.md"]`}) {
		if page := author.Do(http.MethodPost, "/admin/call/"+call[0], body(call[1])); page.Status != http.StatusForbidden && page.Status != http.StatusNotFound {
			t.Errorf("%s gives an author %d", call[0], page.Status)
		}
		if reply, _ := rival.Do(http.MethodPost, "/api/tools/"+call[0], body(call[1])); reply.StatusCode != http.StatusNotFound { //nolint:bodyclose // Do has closed it
			t.Errorf("%s gives a token %d", call[0], reply.StatusCode)
		}
	}
	if page := author.Get("/admin/review/bot/1"); page.Status != http.StatusNotFound || site.Git("rev-parse", "main", "galley/bot/1") != head {
		t.Fatalf("an author gets the page with %d, or has moved a branch", page.Status)
	}
	for _, call := range calls {
		if page := editor.Do(http.MethodPost, "/admin/call/"+call[0], body(call[1])); page.Status != http.StatusOK {
			t.Errorf("%s gives an editor %d %s", call[0], page.Status, page.Body)
		}
	}
}

func TestAChangeWithHiddenFilesOffersAnEditorNothing(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	site := sitetest.Starter(t)
	coder := site.Reviewed("coder", access.Admin)
	source := coder.Call("get_component_source", M{"uid": card})
	coder.Call("save_component_source", M{"uid": card, "version": source.String("version"), "body": "// zqsecret\n" + source.String("body")})
	coder.Call("content_create", M{"collection": "posts", "data": M{"title": "Moss"}})
	file := coder.Call("change_comment", M{"body": "zqsecret is new", "quote": "zqsecret"}).String("thread.path")
	editor := site.SignedIn("eve", access.Editor)
	for _, address := range []string{"", "?diff=1", "?item=" + file} {
		if page := editor.Get("/admin/review/coder/1" + address).Body; strings.Contains(page, "zqsecret") || strings.Contains(page, file) {
			t.Errorf("the page %q gives the code away", address)
		}
	}
	if page := editor.Get("/admin/review/coder/1").Body; !strings.Contains(page, "disabled>Merge") || !strings.Contains(page, "Ask an admin to merge") {
		t.Error("the page offers a merge")
	}
	for tool, arguments := range map[string]string{
		"change_merge": `"only":["posts/moss"]`, "change_drop": `"paths":["posts/moss"]`,
		"change_comment": `"body":"x","quote":"zqsecret"`,
	} {
		if page := editor.Do(http.MethodPost, "/admin/call/"+tool, []byte(`{"change":"coder/1",`+arguments+`}`)); page.Status == http.StatusOK {
			t.Errorf("%s succeeds", tool)
		}
	}
}

func TestAChangeNamesTheAppThatOpenedIt(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	app := access.Owner("ada", false)
	app.App = "Quill"
	for _, call := range [][2]string{{"content_create", `{"collection":"posts","data":{"title":"Moss"}}`}, {"change_comment", `{"body":"Done"}`}, {"change_start", `{"title":"More"}`}} {
		if _, err := site.App.Catalogue.Call(t.Context(), app, call[0], []byte(call[1])); err != nil {
			t.Fatal(call[0], err)
		}
	}
	editor := site.SignedIn("eve", access.Editor)
	if page := editor.Get("/admin/review/ada/1").Body; strings.Count(page, "Quill") != 2 || strings.Count(editor.Get("/admin/review").Body, "through Quill") != 2 {
		t.Errorf("the app is not named:\n%s", page)
	}
}

func heldTo(site *sitetest.Site, direct bool, paths ...string) *sitetest.Client {
	token, err := site.App.Accounts.CreateToken(accounts.TokenRequest{
		Name: "held", Role: access.Admin, Scopes: []access.Scope{access.AdminScope}, Direct: direct, Paths: paths,
	})
	if err != nil {
		site.T.Fatal(err)
	}
	return site.Connect(token.Secret)
}

func TestATokenWritesOnlyToItsPaths(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	const refusal = "INSUFFICIENT_PERMISSIONS"
	for _, direct := range []bool{false, true} {
		site := sitetest.Starter(t)
		site.Commit("Add posts", "content/posts/ours-a.md", "---\ntitle: A\n---\nWord.\n", "content/posts/ours-b.md", "---\ntitle: B\n---\nWord.\n",
			"content/posts/theirs.md", "---\ntitle: Theirs\n---\nWord, and [b](ours-b.md).\n")
		site.Settle()
		agent, start := heldTo(site, direct, "content/posts/ours-*"), site.Head()
		entry := func(slug string, more ...any) M {
			return agent.Call("content_get", M{"collection": "posts", "id": slug}).Entry(more...)
		}
		agent.Call("whoami", nil).Expect("paths", []string{"content/posts/ours-*"})
		agent.Refused(refusal, "content_update", entry("theirs", "data", M{"title": "No"}))
		agent.Refused(refusal, "content_unpublish", entry("theirs"))
		agent.Refused(refusal, "content_delete", M{"collection": "posts", "id": "theirs"})
		agent.Refused(refusal, "content_create", M{"collection": "posts", "data": M{"title": "Elsewhere"}})
		agent.Refused(refusal, "content_update", entry("ours-a", "slug", "away"))
		agent.Refused(refusal, "content_update", entry("theirs", "slug", "ours-c"))
		agent.Refused(refusal, "content_move", M{"from": "content/posts/ours-a.md", "to": "content/posts/away.md"})
		agent.Refused(refusal, "menu_create", M{"name": "more", "label": "More"})
		agent.Refused(refusal, "batch", M{"calls": []M{
			{"tool": "content_update", "arguments": entry("ours-a", "data", M{"title": "Yes"})},
			{"tool": "content_update", "arguments": entry("theirs", "data", M{"title": "No"})},
		}})
		for _, tool := range site.App.Catalogue.Tools() {
			if tool.Transfer && !tool.ReadOnly {
				agent.Refused(refusal, tool.Name, sampleFor(tool))
			}
		}
		if site.Head() != start || site.Git("branch", "--list", "galley/*") != "" {
			t.Fatal("a refused write left a commit")
		}

		// A job across the site does its part, and names the rest.
		agent.Call("content_replace", M{"pattern": "Word", "replacement": "Term"}).Expect("refused.*.path", []string{"content/posts/theirs.md"})
		agent.Call("content_move", M{"from": "content/posts/ours-b.md", "to": "content/posts/ours-c.md"}).
			Expect("refused.*.path", []string{"content/posts/theirs.md"})
		agent.Call("content_update", entry("ours-a", "slug", "ours-d", "status", "published"))
		agent.Call("content_create", M{"collection": "posts", "slug": "ours-e", "data": M{"title": "E"}})
		agent.Call("content_delete", M{"collection": "posts", "id": "ours-d"})
		written := map[bool]string{true: "main", false: core.BranchOf("held/1")}[direct]
		for file := range strings.Lines(site.Git("diff", "--name-only", start, written)) {
			if !strings.HasPrefix(file, "content/posts/ours-") && !strings.HasPrefix(file, config.Dir+"/") {
				t.Errorf("it wrote %s", file)
			}
		}
	}
}

func sampleFor(tool *mcp.Tool) sitetest.M {
	return mcptest.Sample(tool.Input.FullSchema()).(sitetest.M)
}
