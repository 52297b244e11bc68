package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

const searchedNotes = ".galley/schema/collections/notes.yaml"

// searchSite has a collection that marks no field as searchable.
func searchSite(t *testing.T) *sitetest.Site {
	s := sitetest.New(t)
	s.Commit("Add notes",
		searchedNotes, "path: notes/{slug}.md\nbody: body\nfields:\n- {slug: title, type: string}\n- {slug: aside, type: text}\n- {slug: body, type: markdown}\n",
		"notes/moss.md", "---\ntitle: Moss\naside: lichen\n---\nIt **grows** on the [north wall](https://example.com/hidden), 1 < 2.\n",
		"notes/snails.md", "\ufeff---\r\ntitle: Snails\r\n---\r\nSnails were running over moss\r\nby the café.\r\n",
		"notes/tokyo.md", "---\ntitle: 1984\n---\n東京タワーに行く。\n",
		"notes/broken.md", "---\ntitle: [moss\n---\nmoss\n",
	)
	s.Settle()
	return s
}

func expectFound(t *testing.T, c *sitetest.Client, query string, slugs ...string) sitetest.JSON {
	t.Helper()
	return c.Call("search", sitetest.M{"query": query}).Expect("items.*.slug", append([]string{}, slugs...))
}

func TestSearchQueries(t *testing.T) {
	t.Parallel()
	c := searchSite(t).Admin()
	for query, want := range map[string][]string{
		"moss": {"moss", "snails"}, "runs": {"snails"}, "runni": {"snails"}, "CAFE": {"snails"}, "1984": {"tokyo"},
		`"north wall"`: {"moss"}, `"wall north"`: nil, `"moss it"`: nil, `"moss by"`: {"snails"}, "north-wa": {"moss"},
		"moss NOT snail": {"moss"}, "wall snails": nil, "(wall OR 東京) NOT grow": {"tokyo"}, "タワー": {"tokyo"}, "京東": nil,
		"hidden": nil, "lichen": nil, "": nil, "NOT moss": nil, `AND "(*`: nil,
	} {
		t.Log(query)
		expectFound(t, c, query, want...)
	}
	expectFound(t, c, "wall", "moss").Expect("items.0.title", "Moss", "items.0.snippet", "It grows on the north <mark>wall</mark>, 1 &lt; 2.")
	c.Call("search", sitetest.M{"query": "wall", "collections": []string{"nope"}}).Expect("items", []any{})
	c.Call("search", sitetest.M{"query": "wall", "locale": "fr"}).Expect("items", []any{})
	c.Call("search", sitetest.M{"query": "wall", "locale": "EN", "collections": []string{"notes"}}).Expect("items.*.slug", []string{"moss"})

	_, found := c.REST(http.MethodGet, "/search?q=mos&limit=5", nil)
	found.Expect("data.items.*.slug", []string{"moss", "snails"})
	_, found = c.REST(http.MethodGet, "/search/suggest?q=mos", nil)
	found.Expect("data.items.*.title", []string{"Moss"})
	_, found = c.REST(http.MethodGet, "/search?q=moss&query=wall", nil)
	found.Expect("error.code", "VALIDATION_ERROR")
}

func TestSearchTellsSubscribersNothingOfDrafts(t *testing.T) {
	t.Parallel()
	s := searchSite(t)
	editor, reader := s.Admin(), s.Direct("reader", access.Subscriber)
	answers := func() (all []string) {
		for _, query := range []string{"moss", "secret", "moss OR secret", "moss NOT secret", "wall", "snail"} {
			all = append(all, reader.Call("search", sitetest.M{"query": query, "limit": 1}).Text(""))
		}
		return all
	}
	before := answers()
	editor.Call("content_create", sitetest.M{"collection": "notes", "slug": "new", "data": sitetest.M{"title": "Secret moss", "body": "snails snails"}})
	moss := editor.Call("content_get", sitetest.M{"collection": "notes", "id": "moss"})
	moss = editor.Call("content_update", moss.Entry("data", sitetest.M{"title": "Plans", "body": "A secret."}))
	if after := answers(); !slices.Equal(before, after) {
		t.Errorf("drafts changed a subscriber's results:\n%s\n%s", before, after)
	}
	expectFound(t, editor, "secret", "new", "moss").Expect("items.1.title", "Plans")
	expectFound(t, editor, "wall")

	moss = editor.Call("content_publish", moss.Entry())
	expectFound(t, reader, "secret", "moss")
	editor.Call("content_delete", moss.Target())
	expectFound(t, reader, "secret")
	expectFound(t, editor, "secret", "new")
}

func TestSearchFollowsBranchesHandEditsAndSchema(t *testing.T) {
	t.Parallel()
	s := searchSite(t)
	direct, agent := s.Admin(), s.Reviewed("agent", access.Editor)
	for _, slug := range []string{"fern", "ivy"} {
		agent.Call("content_create", sitetest.M{"collection": "notes", "slug": slug, "data": sitetest.M{"title": slug}})
		expectFound(t, agent, slug, slug)
		expectFound(t, direct, slug)
	}
	s.Write("notes/snails.md", "---\ntitle: Slugs\nrows: [{say: '**Basil**', link: /thyme}]\n---\n")
	gittest.Eventually(t, "search sees the hand edit", func() bool {
		return direct.Call("search", sitetest.M{"query": "slug"}).String("items.0.slug") == "snails"
	})
	expectFound(t, agent, "slug OR running", "snails")
	expectFound(t, agent, "fern", "fern")

	s.Commit("Choose what is searched", searchedNotes, s.Read(searchedNotes)+
		"- {slug: rows, type: repeater, searchable: true, validation: {subFields: [{slug: say, label: Say, type: text}, {slug: link, label: Link, type: url}]}}\n")
	s.Settle()
	for _, c := range []*sitetest.Client{direct, agent} {
		expectFound(t, c, "basil", "snails")
		expectFound(t, c, "wall OR thyme")
	}
}

func TestSearchPagesHoldStillUnderWrites(t *testing.T) {
	t.Parallel()
	c := searchSite(t).Admin()
	create := func(slug, body string) {
		c.Call("content_create", sitetest.M{"collection": "notes", "slug": slug, "data": sitetest.M{"body": body}})
	}
	for i, body := range []string{"fern", "fern fern", "ferns", "a fern", "a fern", "the old fernery"} {
		create(fmt.Sprint("fern-", i), body)
	}
	whole := c.Call("search", sitetest.M{"query": "fern"})
	arguments := sitetest.M{"query": "fern", "limit": 1}
	for i := range 6 {
		page := c.Call("search", arguments).Expect("items.0", whole.Get(fmt.Sprint("items.", i)).Value)
		if arguments["cursor"] = page.String("nextCursor"); (arguments["cursor"] == "") != (i == 5) {
			t.Fatalf("page %d has the cursor %q", i, arguments["cursor"])
		}
		create(fmt.Sprint("other-", i), "words that change the size of the site and the length of its entries")
	}
	c.Refused("INVALID_CURSOR", "search", sitetest.M{"query": "fern", "cursor": "junk"})
	c.Refused("INVALID_CURSOR", "search", sitetest.M{"query": "moss", "cursor": c.Call("search", sitetest.M{"query": "fern", "limit": 1}).String("nextCursor")})
}

func TestSearchTakesAnOpeningHeadingForTheTitle(t *testing.T) {
	t.Parallel()
	s := searchSite(t)
	s.Commit("Add pages",
		"notes/titled.md", "---\ntitle: Fern beds\n---\nThey like shade.\n",
		"notes/plain.md", "# Fern *beds* {#top}\n\nThey like shade.\n",
		"notes/underlined.md", "---\naside: none\n---\nFern beds\r\n=====\r\nThey like shade.\r\n",
		"notes/both.md", "---\ntitle: Ivy\n---\n# Fern\n",
		"notes/lower.md", "## Fern\n")
	s.Settle()
	c := s.Admin()
	for _, path := range []string{"/search/suggest?q=fer", "/search?q=beds"} {
		_, found := c.REST(http.MethodGet, path, nil)
		found.Expect("data.items.*.title", slices.Repeat([]string{"Fern beds"}, 3))
		if first, last := found.Text("data.items.0.score"), found.Text("data.items.2.score"); first != last {
			t.Errorf("%s: the same words score from %s to %s", path, first, last)
		}
	}
	c.Call("search", sitetest.M{"query": "shade"}).
		Expect("items.*.snippet", slices.Repeat([]string{"They like <mark>shade</mark>."}, 3))

	s.Commit("Search only asides", searchedNotes,
		"path: notes/{slug}.md\nfields:\n- {slug: aside, type: text, searchable: true}\n")
	s.Settle()
	expectFound(t, c, "fern")
}
