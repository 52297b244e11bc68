package entries_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestEntriesFollowTheirTermsAndBylines(t *testing.T) {
	d := newFixture(t)
	garden := d.term("category", "Garden")
	d.term("category", "Moss", "parentId", garden.String("term.id"))
	ida := d.Call("byline_create", M{"slug": "ida", "displayName": "Ida"})
	uses := []any{"taxonomies", M{"category": []string{"garden", "moss"}}, "bylines", []M{{"bylineId": "ida", "roleLabel": "Words"}}}
	d.Call("content_update", d.post("Wall", nil, uses...).Entry("data", M{"title": "Fence"}))
	trashed := d.post("Gone", nil, uses...)
	d.Call("content_delete", trashed.Target())

	d.expectCommits("1", func() {
		d.Call("taxonomy_update_term", M{"taxonomy": "category", "termSlug": "garden", "slug": "yard"}).Expect("term.id", garden.String("term.id"))
	})
	d.expectCommits("1", func() {
		d.Call("byline_update", M{"id": ida.String("id"), "slug": "ida-fern"}).Expect("id", ida.String("id"))
	})
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\nbylines:\n  - slug: ida-fern\n    role: Words\ncategory:\n  - yard\n  - moss\n---\n")
	d.expectIn("data/taxonomies/category/terms/moss.yaml", "parent: yard\n")
	d.Call("taxonomy_list_terms", M{"taxonomy": "category"}).Expect("items.*.slug", []string{"yard", "moss"})
	d.get("wall").Expect("item.data.title", "Fence", "item.taxonomies.category", []string{"yard", "moss"}, "item.conflicts", nil)
	d.Call("content_restore", trashed.Target()).Expect("item.byline.slug", "ida-fern", "item.taxonomies.category", []string{"yard", "moss"})

	d.Refused("VALIDATION_ERROR", "taxonomy_delete_term", M{"taxonomy": "category", "termSlug": "yard"})
	d.Refused("VALIDATION_ERROR", "taxonomy_update_term", M{"taxonomy": "category", "termSlug": "yard", "parentId": "moss"})
	d.Refused("VALIDATION_ERROR", "taxonomy_update", M{"name": "category", "hierarchical": false})
	for _, slug := range []string{"../up", "a/b", "a.fr", "a b"} {
		d.Refused("VALIDATION_ERROR", "taxonomy_create_term", M{"taxonomy": "category", "label": "x", "slug": slug})
	}
	d.Refused("CONFLICT", "taxonomy_create_term", M{"taxonomy": "category", "label": "x", "slug": "MOSS"})
	d.expectCommits("0", func() {
		d.Call("taxonomy_update_term", M{"taxonomy": "category", "termSlug": "moss", "label": "Moss", "parentId": garden.String("term.id")})
		d.Call("taxonomy_update", M{"name": "tag", "label": "Tags"})
		d.Call("byline_update", M{"id": "ida-fern", "bio": nil})
	})
	d.expectCommits("3", func() {
		d.Call("taxonomy_delete_term", M{"taxonomy": "category", "termSlug": "moss"})
		d.get("wall").Expect("item.taxonomies.category", []string{"yard"})
		d.Call("taxonomy_delete", M{"name": "category"})
		d.Call("byline_delete", M{"id": ida.String("id")})
	})
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\n---\n")
	d.Expect("", "ls-files", "data")
	d.Call("taxonomy_list", nil).Expect("taxonomies.*.name", []string{"tag"})
	d.ExpectClean()
}

func TestCreditsResolveInTheEntrysLocale(t *testing.T) {
	d := newFixture(t)
	author := d.Direct("ada", access.Author)
	user := author.Call("whoami", nil).String("id")
	en := d.Call("byline_create", M{"slug": "ada", "displayName": "Ada", "userId": user, "avatarMediaId": d.upload("ada.png", 1).String("item.id")})
	d.expectFile("data/bylines/ada.yaml", "id: "+en.String("id")+"\ndisplayName: Ada\navatar: /media/ada.png\nuserId: "+user+"\n")
	author.Call("content_create", M{"collection": "posts", "data": M{}}).Expect("item.bylines.0.source", "inferred", "item.byline.avatarStorageKey", "ada.png", "item.primaryBylineId", nil)
	d.post("Mur", nil, "locale", "fr", "bylines", []M{{"bylineId": en.String("id")}}).Expect("item.byline", nil, "item.primaryBylineId", en.String("id"))

	status, fr := d.REST("POST", "/admin/bylines/"+en.String("id")+"/translations", M{"slug": "adele", "displayName": "Adèle", "locale": "fr"})
	if fr.Expect("data.userId", user); status != 201 {
		t.Error(status)
	}
	d.get("mur").Expect("item.byline.slug", "adele")
	d.Refused("CONFLICT", "byline_create", M{"slug": "again", "displayName": "x", "userId": user})
	d.Refused("VALIDATION_ERROR", "byline_create", M{"slug": "ghost", "displayName": "x", "userId": "nobody"})
	d.Refused("VALIDATION_ERROR", "byline_update", M{"id": "ada", "websiteUrl": "javascript:alert(1)"})
	d.Call("byline_list", M{"search": "ADÈ"}).Expect("items.*.slug", []string{"adele"})

	d.Call("byline_delete", M{"id": en.String("id")})
	d.Refused("NOT_FOUND", "byline_delete", M{"id": en.String("id")})
	d.Call("byline_translations", M{"id": en.String("id")}).Expect("items.*.slug", []string{"adele"})
	d.expectIn("content/posts/mur.fr.md", "- adele\n")
}

func TestBylinesWrittenByHand(t *testing.T) {
	d := newFixture(t)
	d.Commit("Add bylines",
		"data/bylines/ida.yaml", "\ufeff# Our first\r\ndisplayName:   Ida\r\nmastodon: ida\r\ncustomFields: {fixture: 4}\r\n", "data/bylines/ida.fr.yml", "displayName: Ide\n",
		"data/bylines/bad.yaml", "bio: fine\ndisplayName: [\n", "data/bylines/one.yaml", "id: SAME\n", "data/bylines/two.yaml", "id: SAME\n",
		"content/posts/wall.md", "---\nbylines: ida # lead\n---\n")
	d.Settle()
	d.Call("byline_list", nil).Expect("total", 4, "problems.*.path", []string{"data/bylines/bad.yaml"})
	d.Call("byline_translations", M{"id": "two"}).Expect("items.*.slug", []string{"two"})
	d.Refused("CONFLICT", "byline_create", M{"slug": "bad", "displayName": "x"})
	d.Refused("VALIDATION_ERROR", "byline_update", M{"id": "ida", "customFields": M{"dsek": 5}})
	id := d.get("wall").String("item.byline.id")
	d.Call("byline_update", M{"id": id, "slug": "fern", "customFields": M{"fixture": 5}}).Expect("id", id, "displayName", "Ida")
	d.expectIn("data/bylines/fern.yaml", "# Our first\r\ndisplayName:   Ida\r\nmastodon: ida\r\ncustomFields: {fixture: 5}\r\n")
	d.expectFile("content/posts/wall.md", "---\nbylines: fern # lead\n---\n")
	d.Call("byline_translations", M{"id": id}).Expect("items.*.locale", []string{"en", "fr"})
}

func TestATaxonomyTakesOverAFieldOnlyWhenTold(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	d := fixture{site, site.Admin()}
	const posts = ".galley/schema/collections/posts.yaml"
	d.Commit("Add a post, and make tags a plain field", "content/posts/wall.md", "---\ntitle: Wall\ntags: [Moss Walls, 2024]\n---\n",
		posts, strings.Replace(d.Read(posts), "termFields: [tags]\n", "", 1))
	d.Settle()
	d.Call("taxonomy_create", M{"name": "tags", "label": "Keywords", "collections": []string{"posts"}})
	d.get("hello").Expect("item.data.tags", []string{"galley"}, "item.taxonomies", M{})
	d.Refused("VALIDATION_ERROR", "content_update", d.get("hello").Entry("taxonomies", M{"tags": []string{"galley"}}))
	d.Refused("CONFLICT", "taxonomy_update", M{"name": "tag", "key": "tags"})
	d.Refused("VALIDATION_ERROR", "taxonomy_update", M{"name": "tags", "key": "title"})

	d.Call("taxonomy_update", M{"name": "tags", "key": "tags"})
	d.Expect("", "diff", "--name-only", "HEAD^", "--", "content")
	got := d.get("wall").Expect("item.data", M{"title": "Wall"}, "item.taxonomies.tags", []string{"Moss Walls", "2024"})
	d.Call("content_list", M{"collection": "posts", "term": "tags:moss-walls"}).Expect("items.*.slug", []string{"wall"})
	d.Call("content_update", got.Entry("status", "published", "taxonomies", M{"tags": []string{"moss-walls", "2024", "galley"}}))
	d.Call("schema_delete_field", M{"collection": "posts", "fieldSlug": "tags"})
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\ntags: [Moss Walls, 2024, galley]\n---\n")
}

func TestTermsOfAChangeStayOnIt(t *testing.T) {
	d := newFixture(t)
	agent := d.Reviewed("agent", access.Editor)
	d.expectCommits("0", func() {
		agent.Call("batch", M{"whole": true, "calls": []M{
			{"tool": "taxonomy_create_term", "arguments": M{"taxonomy": "tag", "label": "Moss"}},
			{"tool": "content_create", "arguments": M{"collection": "posts", "data": M{}, "taxonomies": M{"tag": []string{"moss"}}}},
		}}).Expect("results.1.item.taxonomies.tag", []string{"moss"})
	})
	d.Call("taxonomy_list_terms", M{"taxonomy": "tag"}).Expect("total", 0)
	agent.Call("taxonomy_list_terms", M{"taxonomy": "tag"}).Expect("total", 1)
}

func TestHugoReadsTermsAndBylines(t *testing.T) {
	hugo := gittest.Need(t, "hugo")
	d := newFixture(t)
	d.term("tag", "Moss walls")
	d.Call("byline_create", M{"slug": "ida", "displayName": "Ida Fern"})
	d.post("Wall", nil, "taxonomies", M{"tag": []string{"moss-walls"}}, "bylines", []M{{"bylineId": "ida"}})
	d.Write("hugo.toml", "", "layouts/_default/single.html",
		`{{ range .Params.bylines }}{{ (index site.Data.bylines .).displayName }}{{ end }} on {{ range .Params.tag }}{{ (index site.Data.taxonomies.tag.terms .).label }}{{ end }}`)
	if out, err := exec.Command(hugo, "--source", d.Path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got := strings.TrimSpace(d.Read("public/posts/wall/index.html")); got != "Ida Fern on Moss walls" {
		t.Error(got)
	}
}
