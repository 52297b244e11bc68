package console_test

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

var rowTitle = regexp.MustCompile(`<div><a href="/admin/content/[^"]*">([^<]*)</a>`)

func titlesOn(page sitetest.Page) (titles []string) {
	for _, row := range rowTitle.FindAllStringSubmatch(page.Body, -1) {
		titles = append(titles, html.UnescapeString(row[1]))
	}
	return titles
}

// expectOn checks that a page has each text, or lacks one that starts with "!".
func expectOn(t *testing.T, person *sitetest.Browser, path string, texts ...string) {
	t.Helper()
	page := person.Get(path)
	for _, text := range texts {
		if text, isUnwanted := strings.CutPrefix(text, "!"); strings.Contains(page.Body, text) == isUnwanted {
			t.Errorf("%s (%d): having %q is %v", path, page.Status, text, isUnwanted)
		}
	}
}

func TestSearchAndFiltersWorkTogether(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	files := []string{
		"content/posts/moss.md", "---\ntitle: Moss\ntags: [walls]\n---\n",
		"content/posts/cakes/eclair.md", "---\ntitle: Éclair\n---\nMoss, moss, moss.\n",
		"content/posts/cakes/iced/zebra.md", "---\ntitle: zebra moss moss\ndraft: true\ntags: [walls]\n---\n",
		"content/posts/cakes-and-ale.md", "---\ntitle: Ale\n---\n",
	}
	for i := range 60 {
		files = append(files, fmt.Sprintf("content/posts/note-%02d.md", i), fmt.Sprintf("---\ntitle: Zz %d\ntags: [tag%[1]d]\n---\nA filler.\n", i))
	}
	s.Commit("Add posts", files...)
	s.Settle()
	admin := s.Admin()
	edited := admin.Call("content_update", admin.Call("content_get", M{"collection": "posts", "id": "hello"}).Entry("data", M{"summary": "Later"}))
	admin.Call("content_schedule", edited.Entry("scheduledAt", "2200-01-01T00:00:00Z"))
	editor, reader := s.SignedIn("an-editor", access.Editor), s.SignedIn("reader", access.Subscriber)
	for query, want := range map[string][]string{
		"q=moss":                             {"Moss", "zebra moss moss", "Éclair"},
		"q=moss&status=draft":                {"zebra moss moss"},
		"q=moss&term=tag:walls&folder=cakes": {"zebra moss moss"},
		"q=cakes-and-ale":                    {"Ale"},
		"q=walls&status=published":           {"Moss"},
		"q=filler&term=tag:tag59":            {"Zz 59"},
		"folder=cakes&order=title":           {"Éclair", "zebra moss moss"},
		"status=scheduled":                   {"Hello, world"},
	} {
		if got := titlesOn(editor.Get("/admin/content/posts?" + query)); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", query, got, want)
		}
	}
	both := slices.Concat(titlesOn(editor.Get("/admin/search?q=filler")), titlesOn(editor.Get("/admin/search?q=filler&cursor=50")))
	if slices.Sort(both); len(both) != 60 || len(slices.Compact(both)) != 60 {
		t.Errorf("two pages give %q", both)
	}
	expectOn(t, editor, "/admin/search?q=filler", "cursor=50")
	expectOn(t, editor, "/admin/content/posts?folder=cakes", "<span>cakes</span><small>2</small>", "<span>iced</span>")
	expectOn(t, reader, "/admin/content/posts?folder=cakes&q=moss", "Éclair", "!zebra", "!iced")
	expectOn(t, editor, "/admin/terms/tag?q=tag59", "<strong>tag59</strong>", "!tag58")
	result(t, post(t, editor, "console_choices", M{"source": "parents", "within": "tag", "query": "TAG59"})).Expect("0.label", "tag59")
}

func TestPeopleAndTheirTokens(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	owner, zoe := s.SignedIn("owner", access.Admin), s.SignedIn("Zoë Ng", access.Editor)
	hello := M{"collection": "posts", "id": "hello"}
	post(t, zoe, "content_create", M{"collection": "posts", "data": M{"title": "Hers"}})
	s.Expect("Zoë Ng", "log", "-1", "--format=%an")
	result(t, post(t, zoe, "content_lock", hello)).Expect("holder.userName", "Zoë Ng")
	post(t, owner, "console_create_token", M{"name": "Zoë Ng", "role": "editor", "direct": true})
	expectOn(t, owner, "/admin/agents", "<strong>Zoë Ng</strong>", "console_revoke_token", `<option value="editor" selected>`)

	post(t, owner, "console_disable", M{"name": "Zoe-Ng"})
	result(t, post(t, owner, "content_lock", hello)).Expect("heldByCaller", true)
	expectOn(t, owner, "/admin/audit?kind=user&q=zoe", "disabled <strong>Zoë Ng", "!made a token", "!user.disable", "!invited <strong>owner")
}

func TestButtonsAreForThoseWhoMayUseThem(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	author, admin := s.SignedIn("an-author", access.Author), s.SignedIn("an-admin", access.Admin)
	for page, tool := range map[string]string{
		"trash": "content_restore", "media": "media_delete", "history": "revision_restore", "editor": "content_delete",
		"menus": "menu_create", "terms": "taxonomy_create",
	} {
		expectOn(t, admin, s.Pages[page], `data-tool="`+tool)
		expectOn(t, author, s.Pages[page], `!data-tool="`+tool)
	}
	expectOn(t, admin, s.Pages["library"], `<span>Settings</span><span class="count">1</span>`) // a transfer waits
}

func TestTheLibraryHasSearchAndThumbnails(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	s.Admin().Call("media_upload", M{"filename": "one.png", "base64": hills(0), "alt": "Green hills"})
	s.Admin().Call("media_upload", M{"filename": "two.png", "base64": hills(90)})
	reader := s.SignedIn("reader", access.Subscriber)
	expectOn(t, reader, "/admin/media?q=green", "one.png", "!two.png", "/admin/thumbnail?")
	size, _, err := image.DecodeConfig(strings.NewReader(reader.Get("/admin/thumbnail?src=/media/one.png").Body))
	if err != nil || size.Width != 400 || size.Height != 225 {
		t.Errorf("the thumbnail is %d by %d: %v", size.Width, size.Height, err)
	}
}

func TestOnAnAdoptedSite(t *testing.T) {
	t.Parallel()
	dir := gittest.New(t)
	dir.Commit("Start a site",
		"hugo.toml", "title = 'Theirs'\n[[menus.top]]\nname = 'Home'\nurl = '/'\n",
		"layouts/index.html", "{{ range site.Data.menus.main.items }}{{ end }}",
		"content/posts/trip/index.md", "---\ntitle: Trip\ndraft: false\n---\n![](view.png) [Back]({{< relref \"home\" >}})\n",
		"content/posts/trip/view.png", string(hills(0)), "content/posts/home.md", "---\ntitle: Home\ndraft: true\n---\n")
	s := sitetest.Serve(sitetest.Init(dir, nil), app.Options{})
	owner := s.SignedIn("owner", access.Admin)
	expectOn(t, owner, "/admin/settings", "No template in this repository mentions <code>data/settings")
	expectOn(t, owner, "/admin/menus", "!No template", "keeps this menu in <code>hugo.toml", `!href="/admin/menus/top`)
	expectOn(t, owner, "/admin/menus/top", "!Not Found", `!data-save="menu"`)
	expectOn(t, owner, "/admin/content/posts/trip", `data-key="title"`, `!data-key="draft"`)

	trip := s.Admin().Call("content_get", M{"collection": "posts", "id": "trip"}).String("item.id")
	result(t, post(t, owner, "console_link_to", M{"collection": "posts", "to": trip})).Expect("target", `{{% relref "/posts/trip" %}}`)
	shown := result(t, post(t, owner, "console_preview", M{"markdown": "![](view.png)", "entry": trip})).String("html")
	address := html.UnescapeString(regexp.MustCompile(`src="([^"]*)`).FindStringSubmatch(shown)[1])
	if !bytes.Equal([]byte(owner.Get(address).Body), hills(0)) {
		t.Errorf("%s is not the bundle's image", address)
	}
}

func TestPickersOnABookInTwoLanguagesUnderABasePath(t *testing.T) {
	t.Parallel()
	dir := gittest.New(t)
	dir.Commit("Start a site",
		"hugo.toml", "baseURL = 'https://example.org/book/'\n[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
		"static/media/view.png", string(hills(0)),
		"content/docs/start.md", "---\nweight: 1\n---\n# Start\n\nSee [this](/docs/setup/).\n",
		"content/docs/setup.md", "---\nweight: 2\n---\n# Setup *and* care\n",
		"content/docs/setup.de.md", "---\ntitle: Setup\n---\n")
	s := sitetest.Serve(sitetest.Init(dir, nil), app.Options{})
	owner := s.SignedIn("owner", access.Admin)
	expectOn(t, owner, "/admin/content/docs", ">Setup and care<")

	setup := s.Admin().Call("content_get", M{"id": "content/docs/setup.md"}).String("item.id")
	choices := post(t, owner, "console_choices", M{"source": "entries", "query": "setup", "locale": "en"})
	result(t, choices).Expect("0.value", setup, "0.label", "Setup and care", "1.label", "Setup")
	for to, want := range map[string]string{setup: "/docs/setup/", "/media/view.png": "/book/media/view.png"} {
		result(t, post(t, owner, "console_link_to", M{"collection": "docs", "to": to})).Expect("target", want)
	}
}
