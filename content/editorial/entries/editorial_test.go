package entries_test

import (
	"strings"
	"testing"
)

func TestSEOTermsAndCreditsWaitInTheDraft(t *testing.T) {
	d := newFixture(t)
	d.term("tag", "Moss")
	ida := d.Call("byline_create", M{"slug": "ida", "displayName": "Ida"})
	live := d.post("Wall", nil, "seo", M{"title": nil, "noIndex": false}, "bylines", []M{}, "taxonomies", M{"tag": []string{}})
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\n---\n")

	draft := d.Call("content_update", live.Entry("seo", M{"title": "A wall", "noIndex": true}, "taxonomies", M{"tag": []string{"moss", "moss"}},
		"bylines", []M{{"bylineId": ida.String("id"), "roleLabel": "Words"}}))
	draft.Expect("item.data", M{"title": "Wall"}, "item.seo.title", "A wall", "item.taxonomies", M{"tag": []string{"moss"}},
		"item.bylines.0.roleLabel", "Words", "item.byline.slug", "ida", "item.primaryBylineId", ida.String("id"))
	d.Direct("reader", "subscriber").Call("content_get", live.Target()).Expect("item.seo.title", nil, "item.taxonomies", M{}, "item.byline", nil)
	d.Call("content_compare", live.Target()).Expect("hasChanges", true, "live._tag", nil, "draft._tag", []string{"moss"})

	live = d.Call("content_publish", draft.Entry())
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\nseo:\n  title: A wall\n  noIndex: true\nbylines:\n  - slug: ida\n    role: Words\ntag:\n  - moss\n---\n")
	for _, wrong := range [][]any{
		{"data", M{"tag": []string{"moss"}}}, {"data", M{"seo": nil}}, {"taxonomies", M{"tag": []string{"fern"}}}, {"taxonomies", M{"tags": []string{}}},
		{"bylines", []M{{"bylineId": "nobody"}}}, {"seo", M{"canonical": "javascript:alert(1)"}}, {"seo", M{"image": "/media/none.png"}},
	} {
		d.Refused("VALIDATION_ERROR", "content_update", live.Entry(wrong...))
	}
	d.Call("content_duplicate", live.Target()).Expect("item.seo.title", "A wall", "item.byline.slug", "ida", "item.taxonomies", M{})

	d.expectCommits("1", func() {
		d.Call("schema_update_collection", M{"slug": "posts", "seoKey": "meta", "bylinesKey": "authors"})
	})
	d.expectIn("content/posts/wall.md", "meta:\n  title: A wall\n  noIndex: true\nauthors:\n")
	d.Refused("FIELD_EXISTS", "schema_create_field", M{"collection": "posts", "slug": "tag", "label": "Tag", "type": "string"})
	d.Call("content_update", d.get("wall").Entry("status", "published", "seo", M{"title": nil, "noIndex": false}, "bylines", []M{}, "taxonomies", M{"tag": []string{}}))
	d.expectFile("content/posts/wall.md", "---\ntitle: Wall\n---\n")
}

func TestSettingSEOSettlesAClashInIt(t *testing.T) {
	d := newFixture(t)
	live := d.post("Wall", nil, "seo", M{"title": "First"})
	d.Call("content_update", live.Entry("seo", M{"title": "Ours"}))
	d.Commit("Retitle", "content/posts/wall.md", "---\ntitle: Wall\nseo:\n  title: Theirs\n---\n")
	d.Settle()
	d.Refused("CONFLICT", "content_publish", d.get("wall").Expect("item.conflicts", []string{"seo"}).Entry())
	d.Call("content_update", d.get("wall").Entry("seo", M{"title": "Both"}, "status", "published")).Expect("item.seo.title", "Both")
}

func TestUntranslatableFieldsFollowWhatGoesLive(t *testing.T) {
	d := newFixture(t, "rank", "integer")
	d.Call("schema_update_field", M{"collection": "posts", "fieldSlug": "rank", "translatable": false})
	garden := d.term("tag", "Garden")
	d.term("tag", "Jardin", "locale", "fr", "translationOf", garden.String("term.id"))
	en := d.post("Wall", M{"rank": 1}, "taxonomies", M{"tag": []string{"garden"}})
	draft := d.Call("content_update", en.Entry("data", M{"rank": 2}))
	d.post("Mur", M{"rank": 9}, "locale", "fr", "translationOf", "wall").Expect("item.data.rank", 1, "item.taxonomies.tag", []string{"jardin"})
	d.expectCommits("1", func() { d.Call("content_publish", draft.Entry()) })
	d.expectIn("content/posts/mur.fr.md", "rank: 2\n")

	d.Call("content_update", d.get("mur").Entry("data", M{"rank": 7}))
	d.Call("content_update", d.get("wall").Entry("data", M{"rank": 3}, "status", "published"))
	d.get("mur").Expect("item.liveData.rank", 3, "item.data.rank", 7)
	d.Refused("FIELD_UPDATE_REQUIRES_MIGRATION", "schema_update_field", M{"collection": "posts", "fieldSlug": "title", "translatable": false})
}

func TestAClearedFieldIsNullUntilPublished(t *testing.T) {
	d := newFixture(t, "rank", "integer")
	for _, status := range []string{"draft", "published"} {
		draft := d.Call("content_update", d.post(status, M{"rank": 1}, "status", status).Entry("data", M{"rank": nil}))
		draft.Expect("item.data", M{"title": status, "rank": nil})
		d.expectRoundTrip(status)
		d.Call("content_publish", draft.Entry()).Expect("item.data", M{"title": status})
	}
}

func TestListsFilterWithTrueTotals(t *testing.T) {
	d := newFixture(t, "rank", "integer", "at", "datetime", "colors", "multiSelect")
	d.Call("schema_create_field", M{"collection": "posts", "slug": "next", "label": "Next", "type": "reference", "options": M{"collection": "posts"}})
	garden := d.term("category", "Garden")
	d.term("category", "Moss", "parentId", garden.String("term.id"))
	a := d.post("a", M{"rank": 1, "at": "2026-01-01", "colors": []string{"red", "blue"}}, "taxonomies", M{"category": []string{"garden"}})
	d.post("b", M{"rank": 10, "at": "2026-06-01T12:00:00+02:00", "next": "a"}, "taxonomies", M{"category": []string{"moss"}})
	d.Call("content_update", d.post("c", nil).Entry("data", M{"rank": 5}))
	list := func(more ...any) M {
		return withMore(M{"collection": "posts", "orderBy": "slug", "order": "asc"}, more...)
	}
	for _, test := range []struct {
		key   string
		value any
		want  string
	}{
		{"where", M{"rank": 10}, "b"},
		{"where", M{"rank": nil}, ""},
		{"where", M{"rank": []int{1, 5}}, "a c"},
		{"where", M{"rank": M{"gt": 1, "lte": 10}}, "b c"},
		{"where", M{"rank": M{"ne": 1}, "slug": M{"ne": "c"}}, "b"},
		{"where", M{"at": M{"lt": "2026-06-01T10:30:00Z"}}, "a b"},
		{"where", M{"at": M{"exists": false}}, "c"},
		{"where", M{"colors": "blue"}, "a"},
		{"where", M{"colors": M{"contains": "BL"}}, "a"},
		{"where", M{"next": a.String("item.id")}, "b"},
		{"where", M{"createdAt": M{"gt": "2000-01-01"}}, "a b c"},
		{"term", "category:garden", "a b"},
		{"term", "moss", "b"},
	} {
		want := append([]string{}, strings.Fields(test.want)...)
		d.Call("content_list", list(test.key, test.value)).Expect("items.*.slug", want, "total", len(want))
	}
	first := d.Call("content_list", list("term", "garden", "limit", 1)).Expect("items.*.slug", []string{"a"}, "total", 2)
	d.Call("content_list", list("term", "garden", "limit", 1, "cursor", first.String("nextCursor"))).Expect("items.*.slug", []string{"b"}, "nextCursor", nil)
	d.Direct("reader", "subscriber").Call("content_list", list("where", M{"rank": 5})).Expect("total", 0)
	_, byREST := d.REST("GET", `/content/posts?where=%7B%22rank%22:1%7D`, nil)
	byREST.Expect("data.total", 1)
	for _, wrong := range [][]any{
		{"where", M{"rnak": 1}}, {"where", M{"rank": M{"above": 1}}}, {"where", M{"rank": M{"in": 1}}}, {"where", M{"rank": make([]int, 101)}}, {"term", "tag:moss"},
	} {
		d.Refused("VALIDATION_ERROR", "content_list", list(wrong...))
	}
}

func TestRevisionsDiffAndRestoreTheirSlug(t *testing.T) {
	d := newFixture(t)
	live := d.post("Wall", nil)
	draft := d.Call("content_update", live.Entry("data", M{"title": "Fence"}, "slug", "fence"))
	from, to := live.String("item.liveRevisionId"), draft.String("item.draftRevisionId")
	d.Call("content_discard_draft", draft.Entry())
	diff := d.Call("revision_diff", M{"from": from, "to": to}).Expect("fields", []string{"title"})
	if !strings.Contains(diff.String("diff"), "-title: Wall\n+title: Fence\n") {
		t.Error(diff.String("diff"))
	}
	d.Call("revision_diff", M{"from": from}).Expect("diff", "")
	d.Refused("NOT_FOUND", "revision_diff", M{"from": from, "to": d.post("Other", nil).String("item.liveRevisionId")})
	_, one := d.REST("GET", "/revisions/"+to, nil)
	one.Expect("data.item.data.title", "Fence")
	d.Call("content_publish", d.Call("revision_restore", M{"revisionId": to}).Entry()).Expect("item.slug", "fence")
}
