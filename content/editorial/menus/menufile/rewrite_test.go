package menufile_test

import (
	"errors"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestRewritesAddUpInOneWrite(t *testing.T) {
	const path, broken = "data/menus/main.yaml", "items: [{entry: a.md}\n"
	site := sitetest.Starter(t)
	site.Commit("Add menus", "data/menus/broken.yaml", broken, path, `items:
- {label: A, entry: a.md} # first
- {label: Old, taxonomy: tag, term: old}
- {label: Other, taxonomy: category, term: old}
- label: Gone
  taxonomy: tag
  term: gone
  children:
  - {label: B, entry: b.md}
`)
	site.Settle()
	respell := func(slug, _ string) string { return map[string]string{"old": "new"}[slug] }
	_, _, err := core.Write(t.Context(), site.App.Site, core.Request{Caller: access.Owner("owner", true), Tool: "test"}, func(tx *core.Tx) (core.Reply[bool], error) {
		tx.Describe("Rewrite")
		return core.Returns(true), errors.Join(menufile.MoveEntry(tx, "a.md", "z.md"), menufile.RespellTerms(tx, "tag", respell))
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = `items:
- {label: A, entry: z.md} # first
- {label: Old, taxonomy: tag, term: new}
- {label: Other, taxonomy: category, term: old}
- label: B
  entry: b.md
`
	if got := site.Read(path); got != want || site.Read("data/menus/broken.yaml") != broken {
		t.Errorf("the menu is\n%s", got)
	}
}
