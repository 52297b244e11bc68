package entries_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

const page = "---\ntitle: A\n---\n"

// adopted is a fixture at a site made of files, as path, content, path, content.
func adopted(t *testing.T, files ...string) fixture {
	t.Helper()
	t.Parallel()
	site := sitetest.New(t, files...)
	return fixture{site, site.Admin()}
}

func (d fixture) rename(slug, to string) sitetest.JSON {
	d.T.Helper()
	return d.Call("content_update", d.get(slug).Entry("slug", to, "status", "published"))
}

func (d fixture) expectTree(folder string, files ...string) {
	d.T.Helper()
	d.Expect(strings.Join(files, "\n"), "ls-files", folder)
	d.ExpectClean()
}

func TestARedirectIsKeptOnlyWhileItIsNeeded(t *testing.T) {
	d := adopted(t, "hugo.toml", "", "content/posts/a.md", page, "content/posts/pinned.md", "---\nurl: /here/\n---\n", "content/posts/wip.md", "---\ndraft: true\n---\n")
	d.rename("a", "b").Expect("item.url", "/posts/b/")
	d.rename("b", "c").Expect("item.data.aliases", []string{"/posts/a/", "/posts/b/"})
	d.rename("c", "a").Expect("item.data.aliases", []string{"/posts/b/", "/posts/c/"})
	d.post("B", nil)
	d.get("a").Expect("item.data.aliases", []string{"/posts/c/"})

	d.rename("pinned", "elsewhere").Expect("item.url", "/here/", "item.data.aliases", nil)
	d.rename("wip", "done").Expect("item.data.aliases", nil)

	offline := d.Call("content_unpublish", d.get("b").Entry())
	d.Call("content_publish", d.Call("content_update", offline.Entry("slug", "d")).Entry()).Expect("item.data.aliases", []string{"/posts/b/"})
}

func TestADatedFileFollowsItsDate(t *testing.T) {
	d := adopted(t, "_config.yml", "", "_posts/2026-01-01-wip.md", page, "_posts/2026-01-05-talk.md", "---\ntitle: Talk\ndate: 2026-01-05 09:30:00 +0100\n---\n")
	d.Call("content_update", d.get("wip").Entry("data", M{"title": "Launch"}, "status", "published")).Expect("item.path", "_posts/2026-01-01-wip.md")
	d.expectCommits("1", func() {
		d.rename("wip", "2026-02-03-launch").Expect("item.path", "_posts/2026-02-03-launch.md", "item.slug", "launch", "item.version", 3)
	})
	talk := d.Call("content_update", d.get("talk").Entry("data", M{"date": "2026-03-01 09:30:00 +0100"})).Expect("item.path", "_posts/2026-01-05-talk.md")
	d.Call("content_publish", talk.Entry()).Expect("item.path", "_posts/2026-03-01-talk.md")
}

func TestAssetsGoWhereTheirPageGoes(t *testing.T) {
	const trip = "content/posts/trip/"
	child := []string{trip + "day/index.md", trip + "day/photo.png"}
	d := adopted(t, "zola.toml", "[languages.fr]\n", trip+"index.md", page, trip+"index.fr.md", page, trip+"img/map.png", "png",
		child[0], page, child[1], "photo", "content/posts/other.md", page)
	french := func() sitetest.JSON {
		return d.Call("content_get", M{"collection": "posts", "id": "trip", "locale": "fr"})
	}
	english := d.Call("content_unpublish", d.get("trip").Entry())
	d.expectTree(trip, append(child, trip+"img/map.png", trip+"index.fr.md")...)
	trashed := french()
	d.Call("content_delete", trashed.Target())
	d.expectTree(trip, child...)

	d.Call("content_publish", english.Entry())
	d.expectTree(trip, append(child, trip+"img/map.png", trip+"index.md")...)
	d.Call("content_restore", trashed.Target())
	english = d.rename("trip", "journey")
	d.expectTree(trip, child...)
	d.Call("content_publish", french().Entry())
	d.expectFile(trip+"img/map.png", "png")
	d.expectFile("content/posts/journey/img/map.png", "png")

	d.Call("content_delete", english.Target())
	d.expectTree("content/posts/journey")
	d.Call("content_permanent_delete", english.Target())
	d.expectTree(".galley/drafts")
	d.Call("schema_delete_collection", M{"slug": "posts", "force": true})
	d.expectTree("content")
	d.ExpectSound()
}

func TestAnAssetThatAChildPageUsesStays(t *testing.T) {
	const trip = "content/posts/trip/"
	d := adopted(t, "hugo.toml", "", trip+"index.md", page, trip+"map.png", "map", trip+"own.png", "own", trip+"day/index.md", page+"![](../map.png)", "content/posts/other.md", page)
	d.Call("content_delete", d.get("trip").Target())
	d.expectTree(trip, trip+"day/index.md", trip+"map.png")
	d.rename("trip/day", "day")
	d.expectIn("content/posts/day/index.md", "![](../trip/map.png)")
}
