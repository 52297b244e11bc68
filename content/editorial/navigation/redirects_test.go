package navigation_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

func TestAMoveNamesTheURLsThatNothingRedirects(t *testing.T) {
	t.Parallel()
	const plugin = "plugins:\n  - redirects:\n      redirect_maps:\n        old.md: about.md\n"
	move := M{"from": "docs/guide", "to": "docs/manual"}
	siteOf(t, "docs/", "mkdocs.yml", "site_name: A\n").Admin().Call("content_move", move).
		Expect("lostUrls", []string{"/guide/one/", "/guide/two/"})
	siteOf(t, "docs/", "mkdocs.yml", "site_name: A\n"+plugin).Admin().Call("content_move", move).Expect("lostUrls", nil)
	siteOf(t, "content/", "hugo.toml", "title = 'A'\n").Admin().
		Call("content_move", M{"from": "content/guide", "to": "content/manual"}).Expect("lostUrls", nil)
}

func TestOneFileDoesNotCrowdOutTheMentionsInOthers(t *testing.T) {
	t.Parallel()
	const link = "<a href=\"/guide/one/\">\n"
	s := siteOf(t, "content/", "hugo.toml", "title = 'A'\n", "layouts/a.html", strings.Repeat(link, 60), "layouts/b.html", link)
	s.Admin().Call("content_move", M{"from": "content/guide", "to": "content/manual"}).
		Expect("mentionTotal", 61, "mentions.5.path", "layouts/b.html")
}

const (
	mkdocsMap     = "site_name: A\nplugins:\n  - redirects:\n      redirect_maps:"
	docusaurusMap = "export default {\n  presets: [['classic', {}]],\n  plugins: [['@docusaurus/plugin-client-redirects', {redirects: "
	vitepress     = ".vitepress/config.mts"
)

func TestAMoveIsWrittenToTheFirstListOfRedirectsThatTakesIt(t *testing.T) {
	for name, c := range map[string]struct {
		folder, to string
		files      []string
		lost       any
	}{
		"an empty map": {"docs/", "uno.md", []string{"mkdocs.yml", mkdocsMap + "\n«|        guide/one.md: uno.md\n»"}, nil},
		"a URL that is taken": {"docs/", "uno.md",
			[]string{"mkdocs.yml", mkdocsMap + "\n        «uno/index.md: about.md|guide/one.md: uno.md»\n"}, nil},
		"one of several": {"docs/", "uno.md", []string{"docusaurus.config.js", docusaurusMap +
			"[«|{ from: '/docs/guide/one', to: '/docs/uno' }, »{from: [«'/docs/uno', |»'/a'], to: '/docs/about'}]}]],\n}\n"}, nil},
		"a computed list": {"docs/", "uno.md",
			[]string{"docusaurus.config.js", docusaurusMap + "load()}]],\n}\n"}, []string{"/docs/guide/one"}},
		"the host's instead": {"docs/", "uno.md", []string{
			"docusaurus.config.js", docusaurusMap + "load()}]],\n}\n", "static/_redirects", "«|/docs/guide/one /docs/uno\n»# None yet\n",
		}, nil},
		"below a base": {"", "uno.md", []string{
			vitepress, "export default {base: '/b/'}\n", "public/_redirects", "«|/b/guide/one.html /b/uno.html\n»/a /b/\n",
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := siteOf(t, c.folder, atStage(c.files, 0)...)
			site.Admin().Call("content_move", M{"from": c.folder + "guide/one.md", "to": c.folder + c.to}).Expect("lostUrls", c.lost)
			want := atStage(c.files, 1)
			for i := 0; i < len(want); i += 2 {
				if got := site.Read(want[i]); got != want[i+1] {
					t.Errorf("%s:\n%s", want[i], got)
				}
			}
		})
	}
}

func TestMkDocsRedirectsFromTheFileThatWouldBeAtTheOldURL(t *testing.T) {
	t.Parallel()
	const settings = "site_name: A\nplugins:\n  - blog\n  - redirects:\n      redirect_maps:\n"
	site := siteOf(t, "docs/", "mkdocs.yml", settings, "docs/blog/posts/a.md", "---\ndate: 2024-01-02\nslug: one\n---\n").
		ListFiles("mkdocs.yml")
	admin := site.Admin()
	edits := []M{{"find": "one", "replace": "two"}}
	admin.Call("file_edit", M{"path": "docs/blog/posts/a.md", "edits": edits, "status": "published"})
	if got := site.Read("mkdocs.yml"); got != settings+"        blog/2024/01/02/one.md: blog/posts/a.md\n" {
		t.Error(got)
	}
}

func TestAListThatMayNotBeWrittenLosesTheURL(t *testing.T) {
	siteFor(t, "mkdocs").ListFiles("data").Admin().Call("content_move", M{"from": "docs/about.md", "to": "docs/us.md"}).
		Expect("lostUrls", []string{"/about/"})
}

func withRev(c *sitetest.Client, id string) M {
	return M{"id": id, "_rev": c.Call("content_get", M{"id": id}).String("_rev")}
}

func TestARedirectGoesWithItsPageAndYieldsToANewOne(t *testing.T) {
	site := siteFor(t, "mkdocs")
	admin := site.Admin()
	expect := func(isThere bool) {
		t.Helper()
		if got := site.Read("mkdocs.yml"); strings.Contains(got, "about.md: us.md") != isThere {
			t.Error(got)
		}
	}
	admin.Call("content_move", M{"from": "docs/about.md", "to": "docs/us.md"})
	id := admin.Call("content_unpublish", withRev(admin, "docs/us.md")).String("item.id")
	expect(false)
	admin.Call("content_publish", withRev(admin, id)).Expect("references.broken", nil, "references.links", 1)
	expect(true)
	admin.Call("file_edit", M{"path": "docs/about.md", "text": "# About\n", "status": "published"})
	expect(false)
}

func TestAnchorsInNavigationFollowTheirHeadings(t *testing.T) {
	t.Parallel()
	files := []string{
		vitepress, "export default {themeConfig: {nav: [{link: '/a#«set-up|install»'}, {link: '/a#gone'}, {link: '/about#set-up'}]}}\n",
		"data/cards.yaml", "- /a.html#«set-up|install»\n",
	}
	site := siteOf(t, "", append(atStage(files, 0), "a.md", "## Set up\n\nRun it.\n\n## Gone\n\nSoon.\n")...).ListFiles(vitepress, "data")
	site.Admin().Call("file_edit", M{"path": "a.md", "text": "## Install\n\nRun it.\n", "status": "published"}).
		Expect("references.links", 2, "references.broken.*.target", []string{"/a#gone"})
	if want := atStage(files, 1); site.Read(want[0]) != want[1] || site.Read(want[2]) != want[3] {
		t.Error(site.Read(want[0]), site.Read(want[2]))
	}
}

func TestPublishingARestoredPagePutsItsItemBack(t *testing.T) {
	for _, g := range generators {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			files := atStage(g.files, 0)
			site := siteOf(t, g.folder, files...)
			admin := site.Admin()
			id := admin.Call("content_delete", M{"id": g.folder + "guide/two.md"}).String("id")
			admin.Call("content_restore", M{"id": id})
			reply := admin.Call("content_publish", withRev(admin, id))
			for i := 0; i < len(files); i += 2 {
				if got := site.Read(files[i]); got != files[i+1] && !strings.HasSuffix(files[i], "_redirects") {
					t.Errorf("%s:\n%s\nafter %s", files[i], got, reply.Text("references"))
				}
			}
		})
	}
}

func TestAnItemReturnsOnlyToThePlaceThatItHad(t *testing.T) {
	const (
		start = "site_name: A\nnav:\n  - First:\n      - about.md\n"
		both  = start + "  - More:\n      - guide/two.md\n      - One: guide/one.md\n"
	)
	for name, c := range map[string]struct{ meanwhile, want string }{
		"another has gone":   {"docs/about.md", strings.Replace(both, "  - First:\n      - about.md\n", "", 1)},
		"its group has gone": {"docs/guide/two.md", start},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := siteOf(t, "docs/", "mkdocs.yml", both)
			admin := site.Admin()
			id := admin.Call("content_delete", M{"id": "docs/guide/one.md"}).String("id")
			admin.Call("content_delete", M{"id": c.meanwhile})
			reason := admin.Call("content_restore", M{"id": id}).String("references.broken.0.reason")
			if !strings.HasSuffix(reason, ": - One: guide/one.md") || strings.Contains(reason, "file_edit") != (c.want == start) {
				t.Error(reason)
			}
			reply := admin.Call("content_publish", withRev(admin, id))
			if c.want == start {
				reply.Expect("references.broken.*.line", []int{7})
			} else {
				reply.Expect("references.broken", nil, "references.files", []string{"mkdocs.yml"})
			}
			if got := site.Read("mkdocs.yml"); got != c.want {
				t.Error(got)
			}
		})
	}
}

func TestAnItemThatIsBackAlreadyIsLeftAlone(t *testing.T) {
	admin := siteFor(t, "mkdocs").Admin()
	id := admin.Call("content_delete", M{"id": "docs/guide/one.md"}).String("id")
	admin.Call("content_restore", M{"id": id}).Expect("references.broken.*.line", []int{4, 10})
	admin.Call("file_edit", M{"path": "mkdocs.yml", "edits": []M{{"find": "nav:\n", "replace": "nav:\n  - guide/one.md\n"}}})
	admin.Call("content_publish", withRev(admin, id)).Expect("references", nil)
}
