//go:build unix

package buildtest

import (
	"bytes"
	"maps"
	"os/exec"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// drive runs a script of fixtures/node in Chromium, signed in as an editor.
func (s site) drive(t *testing.T, script string, more M) {
	t.Helper()
	cookie := s.SignedIn("reviewer", access.Editor).Cookie
	setting := M{"url": s.URL, "cookie": M{"name": cookie.Name, "value": cookie.Value}, "chromium": gittest.Need(t, "chromium")}
	maps.Copy(setting, more)
	input, err := json.Marshal(setting)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", script)
	node.Dir, node.Stdin = sitetest.NodeDir(t), bytes.NewReader(input)
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestAScriptOfTheOwnersIsPreviewedLikeAnyGenerator(t *testing.T) {
	s := newSite(t, "site.css", "h1 { color: rgb(1, 2, 3) }", "posts/other.md", "---\ntitle: Other\n---\n<h1>Usage</h1>\nRun it daily.\n")
	s.update("other", M{"body": "<h1>Usage</h1>\nRun it weekly.\n"})
	s.submit()
	s.drive(t, "build-preview.mjs", M{"page": s.build().String("previewUrl") + "other/"})
}

func TestAScriptInAPreviewCannotMerge(t *testing.T) {
	s := newSite(t)
	s.update("other", M{"body": `<script>
fetch("` + s.URL + `/admin/call/change_merge", {method: "POST", mode: "no-cors", credentials: "include", body: '{"change": "bot/1"}'})
  .finally(() => { document.title = "tried" })
</script>`})
	s.submit()
	if err := s.owner("change_allow", M{"change": "bot/1"}); err != nil {
		t.Fatal(err)
	}
	head := s.Head()
	s.drive(t, "build-script.mjs", M{"page": s.build().Expect("state", "passed").String("previewUrl") + "other/"})
	if s.Head() != head {
		t.Fatal("it was merged")
	}
	// The same request does merge when it comes from the console.
	s.SignedIn("second", access.Editor).Do("POST", "/admin/call/change_merge", []byte(`{"change": "bot/1"}`), "Content-Type", "text/plain")
	if s.Head() == head {
		t.Fatal("the request that the script sent is not one that merges")
	}
}

func TestAReviewerOverrulesAFailedBuildAndAWriterPreviewsADraft(t *testing.T) {
	s := newSite(t)
	s.update("other", M{"body": "include nothing\n"})
	s.update("hello", M{"body": "Left out.\n"})
	s.submit()
	writer := s.Direct("writer", access.Contributor)
	draft := writer.Call("content_create", M{"collection": "posts", "slug": "soon", "data": M{"title": "Soon", "body": "Not out yet.\n"}})
	s.drive(t, "build-console.mjs", M{"draft": draft.String("item.id")})
	writer.Call("content_get", draft.Target()).Expect("item.status", "draft")
	expectIn(t, s.Read("posts/other.md"), "include nothing")
	expectIn(t, s.Read("posts/hello.md"), "One two three.")
}

func TestWithoutACommandTheConsoleRendersMarkdown(t *testing.T) {
	s := serve(repository(t), app.Options{})
	s.update("other", M{"body": "Some *stress*.<script>alert(1)</script>\n"})
	s.submit()
	page := s.SignedIn("reviewer", access.Editor).Get("/admin/review/bot/1")
	expectIn(t, page.Body, "The site was not built", "Some <em>stress</em>.</p>")
}
