package console_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// materialSite has pages that their headings name, and posts whose dates have two shapes.
func materialSite(t *testing.T) *furnished {
	dir := gittest.New(t)
	dir.Commit("Add the site",
		"mkdocs.yml", "site_name: Docs\ntheme: {name: material}\nplugins: [blog]\n"+
			"nav:\n  - index.md\n  - guide.md\n  - blog/index.md\n",
		"docs/index.md", "# Home\n\nRead [the guide](guide.md).\n", "docs/guide.md", "# Guide\n",
		"docs/blog/index.md", "# Blog\n",
		"docs/blog/posts/one.md", "---\ndate: 2026-03-01\nslug: first\n---\n# One\n",
		"docs/blog/posts/two.md", "---\ndate:\n  created: 2026-03-02\n  updated: 2026-04-01\n---\n# Two\n")
	return served(sitetest.Init(dir, nil), app.Options{})
}

func TestAPostHasDateBoxesWhateverItsSchemaSays(t *testing.T) {
	t.Parallel()
	editor := materialSite(t).SignedIn("an-editor", access.Editor)
	expectOn(t, editor, "/admin/content/posts/two", `data-kind="date" data-key="created"`, `data-kind="date" data-key="updated"`)
	for _, id := range []string{"one", "new"} {
		address := "/admin/content/posts/" + id
		expectOn(t, editor, address, `data-kind="date" data-key="date" data-label="Date" data-value=`)
		if count := strings.Count(editor.Get(address).Body, `data-key="date"`); count != 1 {
			t.Errorf("%s has %d dates", address, count)
		}
	}
}

func TestANewPageAndANewPostInABrowser(t *testing.T) {
	t.Parallel()
	materialSite(t).drive("console-new-page.mjs")
}
