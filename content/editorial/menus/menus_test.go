package menus_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const mainMenu = "data/menus/main.yaml"

var main = M{"name": "main"}

func starterWith(t *testing.T, files ...string) (*sitetest.Site, *sitetest.Client) {
	site := sitetest.Starter(t)
	if len(files) > 0 {
		site.Commit("Add files", files...)
		site.Settle()
	}
	return site, site.Admin()
}

func expectFile(t *testing.T, site *sitetest.Site, path, want string) {
	t.Helper()
	if got := site.Read(path); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", path, got, want)
	}
}

func post(admin *sitetest.Client, slug string) sitetest.JSON {
	return admin.Call("content_get", M{"collection": "posts", "id": slug})
}

func TestItemsAreATreeOfPathsAndSlugs(t *testing.T) {
	site, admin := starterWith(t)
	hello := post(admin, "hello").String("item.id")
	garden := admin.Call("taxonomy_create_term", M{"taxonomy": "category", "label": "Garden"}).String("term.id")
	admin.Call("menu_create", M{"name": "main", "label": "Main"})
	set := M{"name": "main", "items": []M{
		{"label": "Home", "type": "custom", "customUrl": "/", "cssClasses": "home"},
		{"label": "About", "type": "page", "referenceId": "about"},
		{"label": "Hello", "type": "collection", "referenceId": hello, "parentIndex": 0},
		{"label": "Garden", "type": "taxonomy", "referenceId": garden, "parentIndex": 2},
		{"label": "Posts", "type": "collection", "referenceCollection": "posts", "target": "_blank"},
	}}
	admin.Call("menu_set_items", set).Expect("itemCount", 5)
	expectFile(t, site, mainMenu, `label: Main
items:
  - label: Home
    url: /
    class: home
    children:
      - label: Hello
        type: collection
        entry: content/posts/hello.md
        children:
          - label: Garden
            taxonomy: category
            term: garden
  - label: About
    entry: content/about.md
  - label: Posts
    collection: posts
    target: _blank
`)
	menu := admin.Call("menu_get", main)
	menu.Expect("items.*.type", []string{"custom", "collection", "taxonomy", "page", "collection"},
		"items.1.referenceId", hello, "items.1.referenceCollection", "posts", "items.2.referenceId", garden,
		"items.*.parentId", []any{nil, menu.String("items.0.id"), menu.String("items.1.id"), nil, nil})

	head := site.Head()
	admin.Call("menu_set_items", set)
	admin.Call("menu_update", M{"name": "main", "label": "Main"})
	for _, bad := range []M{
		{"type": "custom", "parentIndex": 0},
		{"type": "custom", "customUrl": "JavaScript:alert(1)"},
		{"type": "custom", "customUrl": " javascript:alert(1)"},
		{"type": "custom", "referenceId": hello},
		{"type": "post"},
		{"type": "post", "referenceId": "nope"},
		{"type": "page", "referenceCollection": "pages", "referenceId": hello},
		{"type": "taxonomy", "referenceId": "nope"},
		{"type": "collection", "referenceCollection": "nope"},
	} {
		bad["label"] = "Bad"
		admin.Refused("VALIDATION_ERROR", "menu_set_items", M{"name": "main", "items": []M{bad}})
	}
	site.Expect(head, "rev-parse", "HEAD")
}

func TestTranslations(t *testing.T) {
	site, admin := starterWith(t, mainMenu, "label: Main\nitems:\n  - {label: Hello, entry: content/posts/hello.md}\n")
	source := admin.Call("menu_get", main).String("id")
	french := admin.Call("content_create", M{"collection": "posts", "data": M{"title": "Salut"}, "locale": "fr", "translationOf": post(admin, "hello").String("item.id")})
	admin.Refused("CONFLICT", "menu_create", M{"name": "main", "label": "x"})
	admin.Refused("VALIDATION_ERROR", "menu_create", M{"name": "main", "label": "x", "translationOf": source})
	admin.Refused("VALIDATION_ERROR", "menu_create", M{"name": "main", "label": "x", "locale": "../x"})
	made := admin.Call("menu_create", M{"name": "main", "label": "Principal", "locale": "FR", "translationOf": source}).Expect("locale", "fr", "translationGroup", source)
	expectFile(t, site, "data/menus/main.fr.yaml", "label: Principal\nitems:\n  - label: Hello\n    entry: content/posts/hello.fr.md\n")
	admin.Call("menu_get", M{"name": "main", "locale": "fr"}).Expect("items.0.referenceId", french.String("item.id"))
	site.Direct("reader", access.Subscriber).Call("menu_get", M{"name": "main", "locale": "fr"}).Expect("items.0.referenceId", nil)

	_, reply := admin.REST("POST", "/menus/main/translations", M{"locale": "de"})
	reply.Expect("data.label", "Main")
	admin.Call("menu_get", main).Expect("locale", "en")
	admin.Call("menu_translations", M{"id": made.String("id")}).Expect("translations.*.locale", []string{"de", "en", "fr"})
	admin.Refused("AMBIGUOUS_LOCALE", "menu_delete", main)
	admin.Call("menu_delete", M{"name": "main", "locale": "de"})
	_, reply = admin.REST("GET", "/menus", nil)
	reply.Expect("data.*.locale", []string{"en", "fr"}, "data.0.itemCount", 1)
}

func TestALinkFollowsItsEntry(t *testing.T) {
	site, admin := starterWith(t, mainMenu, "items:\n- {label: A, entry: content/posts/hello.md}\n- {label: B, entry: content/posts/history.md}\n")
	hello := post(admin, "hello")
	admin.Call("content_update", hello.Entry("slug", "hi", "status", "published"))
	site.Git("mv", "content/posts/history.md", "content/posts/past.md")
	site.Commit("Rename by hand")
	site.Settle()
	ids := []string{hello.String("item.id"), post(admin, "past").String("item.id")}
	admin.Call("menu_get", main).Expect("items.*.referenceId", ids)
	admin.Call("menu_update", M{"name": "main", "label": "Later"})
	admin.Call("menu_get", main).Expect("items.*.referenceId", ids)
	admin.Call("content_delete", hello.Target())
	admin.Call("menu_get", main).Expect("items.0.referenceId", nil, "items.0.referenceCollection", "posts")
}

func TestAHandWrittenMenuKeepsItsBytes(t *testing.T) {
	const own = "\ufeff# Top bar\r\nitems:\r\n-   label: 'Home'   # first\r\n    url: /\r\n    icon: house\r\n-   label: Shop\r\n    url: /shop\r\n"
	site, admin := starterWith(t, "data/menus/main.yml", own, "data/menus/bad.yaml", "label: x\nitems: 3\n")
	admin.Call("menu_set_items", M{"name": "main", "items": []M{
		{"label": "Home", "type": "custom", "customUrl": "/"}, {"label": "Store", "type": "custom", "customUrl": "/shop"},
	}})
	expectFile(t, site, "data/menus/main.yml", strings.Replace(own, "Shop", "Store", 1))
	admin.Call("menu_list", M{}).Expect("*.name", []string{"bad", "main"}, "0.problem.line", 2)
	admin.Refused("INVALID_FILE", "menu_get", M{"name": "bad"})
	admin.Refused("INVALID_FILE", "menu_set_items", M{"name": "bad", "items": []M{}})
	admin.Refused("CONFLICT", "menu_create", M{"name": "bad", "label": "x"})
}

func TestASitesOwnMenusFileIsNotHidden(t *testing.T) {
	_, admin := starterWith(t, "data/menus.yml", "main: []\n")
	admin.Refused("CONFLICT", "menu_create", M{"name": "main", "label": "x"})
}

func TestRenamesRewriteTheMenu(t *testing.T) {
	const before = "items:\n- {label: A, entry: content/posts/hello.md}\n- {label: B, taxonomy: category, term: garden}\n"
	site, admin := starterWith(t, mainMenu, before)
	admin.Call("taxonomy_create_term", M{"taxonomy": "category", "label": "Garden"})
	admin.Call("content_update", post(admin, "hello").Entry("slug", "hi", "status", "published"))
	admin.Call("taxonomy_update_term", M{"taxonomy": "category", "termSlug": "garden", "slug": "yard"})
	expectFile(t, site, mainMenu, strings.NewReplacer("hello", "hi", "garden", "yard").Replace(before))
	admin.Call("taxonomy_delete", M{"name": "category"})
	expectFile(t, site, mainMenu, "items:\n- {label: A, entry: content/posts/hi.md}\n")
}
