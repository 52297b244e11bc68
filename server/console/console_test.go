package console_test

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func post(t *testing.T, b *sitetest.Browser, tool string, arguments M, headers ...string) sitetest.Page {
	t.Helper()
	body, err := json.Marshal(arguments)
	if err != nil {
		t.Fatal(err)
	}
	return b.Do(http.MethodPost, "/admin/call/"+tool, body, headers...)
}

func TestPagesByRole(t *testing.T) {
	t.Parallel()
	s := furnish(t, markup)
	lowest := map[string]access.Role{
		"inbox": access.Contributor, "trash": access.Contributor, "new-entry": access.Contributor, "history": access.Contributor, "editor-draft": access.Contributor,
		"pages": access.Contributor, "page": access.Contributor,
		"change": access.Editor, "change-page": access.Editor, "documents": access.Editor, "document": access.Editor, "settings": access.Editor, "sync": access.Editor,
		"people": access.Admin, "audit": access.Admin, "plugins": access.Admin, "transfer": access.Admin,
	}
	for _, role := range access.BuiltInRoles() {
		person := s.SignedIn("a-"+string(role), role)
		for name, path := range s.Pages {
			page, allowed := person.Get(path), role.Covers(cmp.Or(lowest[name], access.Subscriber))
			if allowed != (page.Status == http.StatusOK) || page.Status >= http.StatusInternalServerError {
				t.Errorf("%s gets %d for %s", role, page.Status, name)
			}
			if strings.Contains(page.Body, "<x-injected") {
				t.Errorf("%s has a user's markup", name)
			}
			if role == access.Subscriber && strings.Contains(page.Body, "north**") {
				t.Errorf("%s shows a draft to a subscriber", name)
			}
			if role != access.Admin && strings.Contains(page.Body, "Desktop assistant") {
				t.Errorf("%s shows someone else's app to %s", name, role)
			}
		}
	}
	for name, path := range s.Pages {
		if page := s.Visitor().Get(path); page.Status != http.StatusFound {
			t.Errorf("a stranger gets %d for %s", page.Status, name)
		}
	}
}

func TestRefusedCalls(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	author, editor, admin := s.SignedIn("an-author", access.Author), s.SignedIn("an-editor", access.Editor), s.SignedIn("an-admin", access.Admin)
	change, head := M{"change": "writer/1"}, s.Head()
	for name, c := range map[string]struct {
		page sitetest.Page
		want int
	}{
		"a stranger":             {post(t, s.Visitor(), "change_merge", change), http.StatusUnauthorized},
		"a token":                {post(t, s.Visitor(), "change_merge", change, "Authorization", "Bearer "+s.admin.Token), http.StatusForbidden},
		"another site":           {post(t, admin, "change_merge", change, "Sec-Fetch-Site", "cross-site"), http.StatusForbidden},
		"an author's merge":      {post(t, author, "change_merge", change), http.StatusForbidden},
		"an editor's token":      {post(t, editor, "console_create_token", M{"name": "mine", "role": "admin"}), http.StatusForbidden},
		"an editor's promotion":  {post(t, editor, "console_update_account", M{"name": "an-editor", "role": "admin"}), http.StatusForbidden},
		"someone else's app":     {post(t, editor, "console_disconnect", M{"id": s.App.Accounts.ListGrants()[0].ID}), http.StatusNotFound},
		"the command line's own": {post(t, admin, "plugin_add", M{"id": "shell", "command": []string{"true"}}), http.StatusNotFound},
		"someone else's entry": {
			post(t, author, "console_save", M{
				"subject": "entry", "target": M{"collection": "walks", "id": "river"}, "version": "old", "edits": []M{{"path": []string{"data", "code"}, "value": "mine"}},
			}), http.StatusForbidden,
		},
	} {
		if c.page.Status != c.want {
			t.Errorf("%s: %d, want %d: %s", name, c.page.Status, c.want, c.page.Body)
		}
	}
	if s.Head() != head {
		t.Error("a refused call made a commit")
	}
}

func TestPreview(t *testing.T) {
	t.Parallel()
	person := sitetest.New(t).SignedIn("reader", access.Subscriber)
	for markdown, want := range map[string]string{
		"*a* <script>alert(1)</script>":            "<p><em>a</em> </p>\n",
		"[a](javascript:alert(1))":                 "<p>a</p>\n",
		`<p id="entry">a</p>`:                      "<p>a</p>",
		"![a](/media/a.png?x=1&y)":                 `<p><img src="/admin/file?src=%2Fmedia%2Fa.png%3Fx%3D1%26y" alt="a"></p>` + "\n",
		`<img alt="a" src="/admin/x" onerror="b">`: `<img alt="a" src="/admin/file?src=%2Fadmin%2Fx">`,
	} {
		sitetest.Parse(t, []byte(post(t, person, "console_preview", M{"markdown": markdown}).Body)).Expect("html", want)
	}
}

func TestUnreadableAndOddFiles(t *testing.T) {
	t.Parallel()
	s := bare(t)
	s.Commit("Save as people do",
		"content/walks/broken.md", "---\ntitle: [\n---\n",
		"content/walks/odd.md", "\ufeff---\r\ntitle: 1984\r\nstops: none\r\nseasons: [1]\r\nwalked: last spring\r\nlayout: [{_type: gone}]\r\n---\r\nText\r\n")
	s.Settle()
	person := s.SignedIn("an-editor", access.Editor)
	for path, want := range map[string]string{
		"/admin/content/walks":             "content/walks/broken.md:3</code> cannot be read",
		"/admin/content/walks/odd":         `value="last spring"`,
		"/admin/content/walks/odd/history": "1984",
		"/admin/content/walks/broken":      "broken.md",
		"/admin/content/walks?cursor=x":    "Go back to its start",
		"/admin/nowhere/at/all":            "no page at this address",
	} {
		if page := person.Get(path); !strings.Contains(page.Body, want) || !strings.Contains(page.Body, "</html>") {
			t.Errorf("%s (%d) lacks %s", path, page.Status, want)
		}
	}
}

func TestAWriterSetsTheGeneratorsOwnKeys(t *testing.T) {
	t.Parallel()
	s := bare(t)
	person := s.SignedIn("an-editor", access.Editor)
	expectKeys := func(shown, folded []string) {
		t.Helper()
		page := person.Get("/admin/content/walks/ridge").Body
		above, below, _ := strings.Cut(page, "More fields")
		below, _, _ = strings.Cut(below, "</details>")
		for _, key := range []string{"title", "description", "weight", "keywords", "slug", "draft"} {
			has := func(part string) bool { return strings.Contains(part, `data-key="`+key+`"`) }
			if has(above) != slices.Contains(shown, key) || has(below) != slices.Contains(folded, key) {
				t.Errorf("%s is shown: %t, and folded: %t", key, has(above), has(below))
			}
		}
	}
	expectKeys([]string{"title", "description"}, []string{"weight", "keywords"})
	target := M{"collection": "walks", "id": "ridge"}
	post(t, person, "console_save", M{
		"subject": "entry", "target": target, "version": s.admin.Call("content_get", target).String("_rev"),
		"edits": []M{{"path": []string{"data", "description"}, "value": "High up"}, {"path": []string{"data", "weight"}, "value": 3}},
	})
	s.admin.Call("content_get", target).Expect("item.data.description", "High up", "item.data.weight", 3)
	expectKeys([]string{"title", "description", "weight"}, []string{"keywords"})
}

func TestAConflictBlocksTheMergeButton(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	s.admin.Call("content_update", s.admin.Call("content_get", M{"collection": "walks", "id": "river"}).Entry("data", M{"title": "Down the river"}, "status", "published"))
	body := s.SignedIn("an-editor", access.Editor).Get(s.Pages["change"]).Body
	for _, want := range []string{"<mark>Down</mark> the river", "<mark>Along</mark> the river", "disabled>Merge"} {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestEmptyingTheOnlyKeyLeavesAnMkDocsPageAsItWas(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"# Guide\n\nText.\n", "# Guide\r\n\r\nText.\r\n"} {
		dir := gittest.New(t)
		dir.Commit("Add the site", "mkdocs.yml", "site_name: Docs\n", "docs/guide.md", text)
		s := served(sitetest.Init(dir, nil), app.Options{})
		person, target := s.SignedIn("an-editor", access.Editor), M{"collection": "pages", "id": "guide"}
		save := func(edit M) string {
			edit["path"] = []string{"data", "description"}
			version := s.admin.Call("content_get", target).String("_rev")
			post(t, person, "console_save", M{"subject": "entry", "target": target, "version": version, "edits": []M{edit}, "publish": true})
			return s.Read("docs/guide.md")
		}
		if set, emptied := save(M{"value": "Short"}), save(M{"base": "Short", "remove": true}); !strings.Contains(set, "description: Short") || emptied != text {
			t.Errorf("%q became %q, and then %q", text, set, emptied)
		}
	}
}
