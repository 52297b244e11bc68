package links_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func page(front, body string) string { return "---\ntitle: " + front + "\n---\n" + body + "\n" }

// editor works on a site with a direct token.
type editor struct {
	*sitetest.Site
	*sitetest.Client
}

func newEditor(t *testing.T, files ...string) editor {
	t.Parallel()
	s := sitetest.New(t, files...)
	return editor{s, s.Direct("editor", access.Editor)}
}

func hugoEditor(t *testing.T, settings string, files ...string) editor {
	return newEditor(t, append([]string{"hugo.toml", "baseURL = 'https://example.org/'\n" + settings}, files...)...)
}

// on returns the arguments that name the entry at a path, with its _rev and more.
func (e editor) on(path string, more ...any) M {
	entry := e.App.Site.Live().AtFile(path)
	if entry == nil {
		e.T.Fatalf("no entry is at %s", path)
		return nil
	}
	arguments := M{"collection": entry.Collection, "id": entry.ID, "_rev": entry.Rev()}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func withoutRev(arguments M) M {
	delete(arguments, "_rev")
	return arguments
}

func (e editor) publish(path string, more ...any) sitetest.JSON {
	e.T.Helper()
	return e.Call("content_update", e.on(path, append(more, "status", "published")...))
}

func (e editor) expectIn(path string, wanted ...string) {
	e.T.Helper()
	for _, want := range wanted {
		if got := e.Read(path); !strings.Contains(got, want) {
			e.T.Errorf("%s lacks %q:\n%s", path, want, got)
		}
	}
}

func (e editor) expectSound() {
	e.T.Helper()
	if found := linkChecker().Site(e.App.Site.Live()); found != nil {
		e.T.Errorf("the site has broken links: %v", found)
	}
}

func TestEveryWayOfChangingAnAddressTakesLinksAlong(t *testing.T) {
	const post = "content/posts/a.md"
	for name, c := range map[string]struct {
		permalink, was, now string
		change              func(editor) sitetest.JSON
	}{
		"a slug": {"/posts/:contentbasename/", "/posts/a/", "/posts/b/", func(e editor) sitetest.JSON { return e.publish(post, "slug", "b") }},
		"a staged slug": {"/posts/:contentbasename/", "/posts/a/", "/posts/b/", func(e editor) sitetest.JSON {
			e.Call("content_update", e.on(post, "slug", "b")).Expect("references", nil)
			return e.Call("content_publish", e.on(post))
		}},
		"a title": {"/:year/:title/", "/2024/colour/", "/2024/color/", func(e editor) sitetest.JSON { return e.publish(post, "data", M{"title": "Color"}) }},
		"a date":  {"/:year/:title/", "/2024/colour/", "/2023/colour/", func(e editor) sitetest.JSON { return e.publish(post, "data", M{"date": "2023-01-02"}) }},
		"a replacement": {"/:year/:title/", "/2024/colour/", "/2024/color/", func(e editor) sitetest.JSON {
			return e.Call("content_replace", M{"pattern": "Colour", "replacement": "Color", "status": "published"})
		}},
		"a batch": {"/posts/:contentbasename/", "/posts/a/", "/posts/b/", func(e editor) sitetest.JSON {
			return e.Call("batch", M{"calls": []M{{"tool": "content_update", "arguments": e.on(post, "slug", "b", "status", "published")}}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			e := hugoEditor(t, "[permalinks]\nposts = '"+c.permalink+"'\n", post, page("Colour\ndate: 2024-01-02", "## Top"),
				"content/docs/from.md", page("From", "[a]("+c.was+"#top) [b](https://example.org"+c.was+") `"+c.was+"`"),
				"layouts/footer.html", "<p>\n<a href=\""+c.was+"\">")
			id := e.on(post)["id"]
			c.change(e).Expect("references.links", 2, "references.broken", nil, "references.mentions.*.line", []int{2})
			e.expectIn("content/docs/from.md", "[a]("+c.now+"#top) [b](https://example.org"+c.now+") `"+c.was+"`")
			e.expectIn(e.Call("content_get", M{"collection": "posts", "id": id}).Expect("item.url", c.now).String("item.path"), c.was)
			e.expectSound()
		})
	}
}

func TestARenamedCategoryTakesLinksAlong(t *testing.T) {
	e := newEditor(t, "_config.yml", "permalink: pretty\n", "Gemfile", "gem 'jekyll'\n",
		"_posts/2024-01-02-a.md", page("A\ncategories: [moss]", "A."), "about.md", page("About", "[a](/moss/2024/01/02/a/)"))
	e.Admin().Call("taxonomy_update_term", M{"taxonomy": "category", "termSlug": "moss", "slug": "fern"}).Expect("references.links", 1)
	e.expectIn("about.md", "(/fern/2024/01/02/a/)")
	e.expectIn("_posts/2024-01-02-a.md", "redirect_from", "/moss/2024/01/02/a/")
}

func TestANewSlugRespellsThePagesOwnLinksAndNoCode(t *testing.T) {
	e := newEditor(t, "docs/pic.png", "x", "docs/other.md", page("Other", "[[one]] [[one#Top|it]] [[docs/one]]"),
		"docs/one.md", page("One\ncover: pic.png", "# Top\n```sh\ncat ./pic.png\n```\n<img src=pic.png srcset=\"pic.png 2x\"> ![p] <p style=\"background:url(pic.png)\">\n\n[p]:\n  pic.png"))
	e.publish("docs/one.md", "slug", "sub/two", "data", M{"title": "Two"})
	e.expectIn("docs/sub/two.md", "cover: ../pic.png", "cat ./pic.png", `<img src=../pic.png srcset="../pic.png 2x">`, "url(../pic.png)", "[p]:\n  ../pic.png")
	e.expectIn("docs/other.md", "[[two]] [[two#Top|it]] [[docs/sub/two]]")
}

func TestALinkThatTheSameWriteMakesIsLeftAlone(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/a.md", page("A", "[b](b.md)"), "content/docs/b.md", page("B", "B."),
		"content/docs/c.md", page("C", "C."), "content/docs/sub/c.md", page("Sub", "C."))
	e.publish("content/docs/a.md", "slug", "sub/a", "data", M{"body": "[b](b.md) [new](c.md)\n"})
	e.expectIn("content/docs/sub/a.md", "[b](../b.md) [new](c.md)")
}

func TestHugosRefsStayUnambiguous(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/a.md", page("A", "A."), "content/posts/b.md", page("B", "B."),
		"content/news/n.md", page("N", `{{< ref "a" >}} {{< ref "b" >}} [t](../../tags/x/)`),
		"content/docs/trip/index.md", page("Trip", `{{< ref "a" >}} {{< ref "../a.md" >}}`))
	e.publish("content/docs/a.md", "slug", "b")
	e.expectIn("content/news/n.md", `{{< ref "/docs/b" >}} {{< ref "/posts/b" >}}`)
	e.expectIn("content/docs/trip/index.md", `{{< ref "b" >}} {{< ref "../b.md" >}}`)
	e.publish("content/news/n.md", "slug", "old/n")
	e.expectIn("content/news/old/n.md", "(../../../tags/x/)")
}

func TestLinksFollowTheirHeadings(t *testing.T) {
	const before = "## Front matter\nKeys go first.\n\n## Notes\nOn soil.\n\n## Notes\nOn water.\n\n## Tips {#tips}\n\n## Gone\nOld advice here.\n\n[self](#front-matter)"
	const after = "## Frontmatter\nKeys go first.\n\n## Notes\nOn light.\n\n## Notes\nOn soil.\n\n## Notes\nOn water.\n\n## Tips {#hints}\n\n## Other\nSomething quite new, and longer too.\n\n[self](#front-matter)\n"
	e := hugoEditor(t, "", "content/docs/a.md", page("A", before),
		"content/docs/b.md", page("B", "[a](../a/#front-matter) {{< ref \"a#notes\" >}} [b](/docs/a/#notes-1) [c](/docs/a/#tips)\n[d](/docs/a/#gone)"))
	e.publish("content/docs/a.md", "data", M{"body": after}).
		Expect("references.links", 5, "references.broken.*.target", []string{"/docs/a/#gone"}, "references.broken.0.line", 5)
	e.expectIn("content/docs/a.md", "[self](#frontmatter)")
	e.expectIn("content/docs/b.md", `[a](../a/#frontmatter) {{< ref "a#notes-1" >}} [b](/docs/a/#notes-2) [c](/docs/a/#hints)`)
}

func TestAReplacementKeepsLabelsAndAnchors(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/a.md", page("A", "## Acme\n\n## Why Acme\nSee [Acme], and [it][acme].\n\n[Acme]: https://acme.example/"),
		"content/docs/b.md", page("B", "[a](/docs/a/#acme) [b](/docs/a/#why-acme)"))
	arguments := M{"pattern": "Acme", "replacement": "Zenith", "status": "published", "dryRun": true}
	head := e.Head()
	e.Call("content_replace", arguments).Expect("referencesPreview.links", 2, "references", nil)
	e.Expect(head, "rev-parse", "HEAD")
	arguments["dryRun"] = false
	e.Call("content_replace", arguments).Expect("count", 3, "references.links", 2, "references.broken", nil)
	e.expectIn("content/docs/a.md", "See [Zenith], and [it][Zenith].\n\n[Zenith]: https://acme.example/")
	e.expectIn("content/docs/b.md", "#zenith) [b](/docs/a/#why-zenith)")
	e.expectSound()

	e.Call("content_edit", e.on("content/docs/a.md", "status", "published", "edits", []M{{"find": "[Zenith]:", "replace": "[Z]:"}})).
		Expect("references.broken.*.target", []string{"[Zenith]", "[Zenith]"})
}

func TestWhatCannotFollowIsNamed(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/a.md", page("A", "A."), "content/docs/z.md", page("Z", "Z."), "content/docs/y.md", page("Y", "Y."),
		"content/docs/locked.md", page("L", `{{< ref "a" >}}`), "content/docs/typed.md", page("T", "[a](/docs/a/)"),
		"content/docs/b.md", page("B", "[z](/docs/z/)\n[y](y.md)"))
	e.Admin().REST("POST", "/content/docs/locked/lock", M{})
	e.Write("content/docs/typed.md", page("T", "Not ready. [a](/docs/a/)"))
	e.Settle()
	e.publish("content/docs/a.md", "slug", "c").Expect("references.broken.*.path", []string{"content/docs/locked.md", "content/docs/typed.md"})
	e.Expect("content/docs/typed.md", "diff", "--name-only", "HEAD")

	e.Call("content_unpublish", e.on("content/docs/y.md")).Expect("references.broken.*.target", []string{"y.md"}, "references.broken.0.line", 5)
	e.Call("batch", M{"calls": []M{
		{"tool": "content_delete", "arguments": withoutRev(e.on("content/docs/z.md"))},
		{"tool": "content_edit", "arguments": e.on("content/docs/b.md", "status", "published", "edits", []M{{"find": "[z](/docs/z/)", "replace": "z"}})},
	}}).Expect("references", nil)
}

func TestARestoredTextIsBroughtUpToDate(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/b.md", page("B", "B."), "static/gone.png", "x", "content/docs/map.png", "x",
		"content/docs/a.md", page("A", `{{< ref "b" >}} [b](/docs/b/) ![m](map.png)`+"\n![g](/gone.png)"))
	id := e.on("content/docs/a.md")["id"]
	first := e.Call("revision_list", M{"collection": "docs", "id": id}).String("items.0.id")
	e.publish("content/docs/a.md", "slug", "deep/a", "data", M{"body": "New.\n"})
	e.publish("content/docs/b.md", "slug", "c")
	e.Git("rm", "static/gone.png")
	e.Git("commit", "-m", "Drop the picture")
	e.Settle()
	e.Call("revision_restore", M{"revisionId": first}).Expect("references.links", 3, "references.broken.*.target", []string{"/gone.png"})
	e.Call("content_publish", e.on("content/docs/deep/a.md"))
	e.expectIn("content/docs/deep/a.md", `{{< ref "../c" >}} [b](/docs/c/) ![m](../map.png)`, "/docs/a/")
}

func TestAPageOutOfTheTrashFindsPagesThatHaveMoved(t *testing.T) {
	e := newEditor(t, "docs/a.md", page("A", "[b](b.md)"), "docs/b.md", page("B", "B."))
	target := withoutRev(e.on("docs/a.md"))
	e.Call("content_delete", target)
	e.publish("docs/b.md", "slug", "c")
	e.Call("content_restore", target).Expect("references.links", 1, "item.data.body", "[b](c.md)\n")
}

func TestNoPageTakesAnothersAddress(t *testing.T) {
	e := hugoEditor(t, "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
		"content/docs/a.md", page("A\nurl: /pinned/\naliases: [/old/]", "A."), "content/docs/b.md", page("B", "B."), "content/docs/b.de.md", page("B", "B."))
	e.Refused("SLUG_CONFLICT", "content_update", e.on("content/docs/b.md", "status", "published", "data", M{"url": "/pinned/"}))
	e.Call("content_create", M{"collection": "docs", "locale": "de", "translationOf": e.on("content/docs/a.md")["id"], "status": "published", "data": M{"title": "Ah"}}).
		Expect("item.url", "/de/docs/a/", "item.data.aliases", nil)
	e.Call("content_duplicate", withoutRev(e.on("content/docs/a.md"))).Expect("item.url", "/docs/a-copy/", "item.data.aliases", nil)

	e.publish("content/docs/b.md", "data", M{"url": "/old/"})
	if text := e.Read("content/docs/a.md"); strings.Contains(text, "/old/") {
		t.Errorf("another page still redirects from the address:\n%s", text)
	}
}

func TestANewPageLeavesNoRefAmbiguous(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/moss.md", page("Moss", "M."), "content/posts/p.md", page("P", "P."), "content/news/n.md", page("N", `{{< ref "moss" >}}`))
	e.Call("content_create", M{"collection": "posts", "status": "published", "data": M{"title": "Moss"}}).Expect("references.links", 1)
	e.expectIn("content/news/n.md", `{{< ref "/docs/moss" >}}`)
}

func TestWhatACascadeTakesOffTheSiteIsNamed(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/_index.md", page("Docs\ncascade: {weight: 1}", ""), "content/docs/a.md", page("A", ""), "content/news/n.md", page("N", "[a](/docs/a/)"))
	e.publish("content/docs/_index.md", "data", M{"cascade": M{"build": M{"render": "never"}, "target": M{"kind": "page"}}}).
		Expect("references.broken.*.path", []string{"content/news/n.md"})
}

func TestANameThatHidesPagesIsRefusedOrAvoided(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/_index.md", page("Docs", ""), "content/docs/a.md", page("A", ""), "content/docs/trip/index.md", page("B", ""))
	e.Call("content_create", M{"collection": "docs", "status": "published", "data": M{"title": "Index"}}).Expect("item.path", "content/docs/index-1.md")
	e.Refused("SLUG_CONFLICT", "content_update", e.on("content/docs/a.md", "slug", "index"))
	e.Refused("SLUG_CONFLICT", "content_move", M{"from": "content/docs/a.md", "to": "content/docs/trip/below"})
}

func TestTheLinksOfAMaterialPostFollowAndAreChecked(t *testing.T) {
	const post = "docs/blog/posts/news.md"
	e := newEditor(t, "mkdocs.yml", "site_name: A\ntheme: {name: material}\nplugins: [blog]\n",
		"docs/index.md", "# Home\n", "docs/setup.md", "# Setup\n\n## On Linux\n",
		post, "---\ndate: 2026-01-02\nlinks:\n  - setup.md#on-linux\n  - Start: index.md\n  - Away: https://example.org/a.md\n  - gone.md\n---\n# News\n")
	e.Call("content_move", M{"from": "docs/setup.md", "to": "docs/guides/install.md"})
	edits := []M{{"find": "On Linux", "replace": "On Debian"}}
	e.Call("content_edit", M{"id": "docs/guides/install.md", "edits": edits, "status": "published"})
	e.expectIn(post, "  - guides/install.md#on-debian\n  - Start: index.md\n  - Away: https://example.org/a.md\n")
	found := e.Call("content_check", M{}).Text("")
	if strings.Count(found, "The link to") != 1 || !strings.Contains(found, "gone.md") {
		t.Errorf("check says %s", found)
	}
}

func TestRepliesSpareAnAgentASecondLook(t *testing.T) {
	e := hugoEditor(t, "", "content/docs/stores.md", "# Stores\n\nSee [below](#setup-stores).\n\n## Setup stores\n",
		"content/docs/other.md", "---\ntitle: Other\n---\n# Unused\n\n[A store](/docs/stores/#gone)\n")
	for _, isDry := range []bool{true, false} {
		replace := M{"pattern": "Setup stores", "replacement": "Plain stores", "status": "published", "dryRun": isDry}
		if samples := e.Call("content_replace", replace).Text("samples"); !strings.Contains(samples, "+See [below](#plain-stores)") {
			t.Errorf("the samples are %s", samples)
		}
	}
	e.Call("content_list", M{"brief": true, "fields": []string{"title"}, "orderBy": "slug", "order": "asc"}).
		Expect("items.0.heading", nil, "items.1.heading", "Stores")
	if found := e.Call("content_check", M{}).Text(""); !strings.Contains(found, `"leadsTo":"content/docs/stores.md"`) {
		t.Errorf("check says %s", found)
	}
}
