package entries_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

// The tests here are ways in which other systems are known to fail an existing site.

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	long, body := strings.Repeat("word ", 40)+"end", "import X from './x'\n\n{{< note >}}\n{% include a_b.html %} <b>*raw*</b>[^1]\n\n[^1]: Note"
	cases := []struct {
		name, before string
		set          M
		after        string
	}{
		{"comments", "---\ntitle: A\nowner: kim # ask first\n---\n", M{"owner": "lee"}, "---\ntitle: A\nowner: lee # ask first\n---\n"},
		{"order", "---\nz: 1\na: 'x'\n---\n", M{"z": 2, "title": "T"}, "---\nz: 2\na: 'x'\ntitle: T\n---\n"},
		{"date", "---\ndate: 2026-03-01\n---\n", M{"date": "2026-03-02"}, "---\ndate: 2026-03-02\n---\n"},
		{"minutes", "---\ndate: 2026-03-01\n---\n", M{"date": "2026-03-02T09:30"}, "---\ndate: 2026-03-02T09:30:00\n---\n"},
		{"long", "---\ntitle: A\nowner: >\n  kept\n  folded\n---\n", M{"title": long}, "---\ntitle: " + long + "\nowner: >\n  kept\n  folded\n---\n"},
		{"empty", "---\ntitle: A\nowner: kim\na:\n---\n", M{"title": "", "owner": nil}, "---\ntitle: \"\"\na:\n---\n"},
		{"system", "---\nid: 42\nstatus: beta\nshort-title: X\n---\n", M{"id": 43, "status": "stable"}, "---\nid: 43\nstatus: stable\nshort-title: X\n---\n"},
		{"body", page, M{"body": body}, page + body},
		{"windows", "\uFEFF---\r\ntitle: A\r\n---\r\nOne\r\n", M{"body": "One\nTwo\n"}, "\uFEFF---\r\ntitle: A\r\n---\r\nOne\r\nTwo\r\n"},
	}
	files := []string{"hugo.toml", ""}
	for _, c := range cases {
		files = append(files, "content/posts/"+c.name+".md", c.before)
	}
	d := adopted(t, files...)
	for _, c := range cases {
		d.expectRoundTrip(c.name)
		before, file := d.Head(), "content/posts/"+c.name+".md"
		d.Call("content_update", d.get(c.name).Entry("data", c.set, "status", "published"))
		d.expectFile(file, c.after)
		d.Expect(file, "diff", "--name-only", before, "HEAD")
	}

	d.Commit("Add a key", "content/posts/later.md", "---\ntitle: A\nmenu: {main: {weight: 3}}\n---\n"+strings.Repeat("A line of prose.\n", 4000)+"A tpyo.\n")
	d.Settle()
	later := d.get("later").Expect("item.data.menu.main.weight", 3)
	d.Call("content_edit", later.Entry("field", "body", "edits", []M{{"find": "tpyo", "replace": "typo"}}, "status", "published"))
	d.Expect("1\t1\tcontent/posts/later.md", "diff", "--numstat", "HEAD~", "HEAD")
}

func TestNewNamesCollideNowhere(t *testing.T) {
	d := adopted(t, "hugo.toml", "", "content/posts/faq.md", page, "content/posts/cafe\u0301.md", page, "content/posts/Odd name?.md", page)
	for slug, existing := range map[string]string{"FAQ": "faq.md", "café": "cafe\u0301.md"} {
		if refusal := d.Refused("SLUG_CONFLICT", "content_create", M{"collection": "posts", "slug": slug, "data": M{}}); !strings.Contains(refusal.Text, existing) {
			t.Error(refusal.Text)
		}
	}
	d.Refused("VALIDATION_ERROR", "content_create", M{"collection": "posts", "slug": "aux", "data": M{}})
	d.Call("content_update", d.get("Odd name?").Entry("data", M{"title": "B"}, "slug", "Odd name?", "status", "published"))
	d.post("Hello", nil).Expect("item.slug", "hello")
	d.post("Hello", nil).Expect("item.slug", "hello-1")
	for _, slug := range []string{"new", "search", "trash"} {
		id := d.post(slug, nil).String("item.id")
		d.get(slug).Expect("item.id", id)
	}
	d.post("東京の春", nil).Expect("item.slug", "東京の春", "item.url", "/posts/%E6%9D%B1%E4%BA%AC%E3%81%AE%E6%98%A5/")

	const definition = ".galley/schema/collections/posts.yaml"
	d.Commit("Keep to ASCII", definition, "asciiSlugs: true\n"+d.Read(definition))
	d.Settle()
	d.post("Größe für Łódź", nil).Expect("item.slug", "grosse-fur-lodz")
	if slug := d.post("京都の秋", nil).String("item.slug"); !strings.HasPrefix(slug, "untitled-") {
		t.Errorf("the slug is %q", slug)
	}
}

func TestTranslationsAreFoundAndMadeWhereTheSiteHasThem(t *testing.T) {
	const i18n = "i18n/fr/docusaurus-plugin-content-docs/current/"
	for _, c := range []struct{ name, settings, collection, english, french, other, made string }{
		{"suffix", "README.md", "pages", "docs/a.md", "docs/a.fr.md", "docs/v1.2.md", "docs/v1.2.fr.md"},
		{"above", "README.md", "guide", "en/guide/a.md", "fr/guide/a.md", "en/guide/v1.2.md", "fr/guide/v1.2.md"},
		{"apart", "docusaurus.config.js", "docs", "docs/a.md", i18n + "a.md", "docs/v1.2.md", i18n + "v1.2.md"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := adopted(t, c.settings, "", c.english, page, c.french, page, c.other, page)
			d.Call("content_translations", M{"collection": c.collection, "id": "a"}).Expect("translations.*.locale", []string{"en", "fr"})
			d.Call("content_create", M{"collection": c.collection, "translationOf": "v1.2", "locale": "fr", "status": "published", "data": M{"title": "B"}})
			d.expectFile(c.made, "---\ntitle: B\n---\n")
		})
	}
}

func TestImagesAreReferredToAsTheSiteDoes(t *testing.T) {
	for _, c := range []struct{ name, image, has, want, moved string }{
		{"relative", "src/assets/old.png", "../../assets/old.png", "../../../assets/a.png", "../../assets/a.png"},
		{"alias", "src/assets/old.png", "@assets/old.png", "@assets/a.png", "@assets/a.png"},
		{"base path", "public/img/old.png", "/blog/img/old.png", "/blog/img/a.png", "/blog/img/a.png"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := adopted(t, "astro.config.mjs", "", c.image, "png", "src/content/posts/old.md", "---\ntitle: A\ncover: '"+c.has+"'\n---\n")
			d.get("old").Expect("item.data.cover.filename", "old.png")
			d.expectRoundTrip("old")
			d.post("P", M{"cover": d.upload("a.png", 1).String("item.id")}, "slug", "deep/p").Expect("item.data.cover.filename", "a.png")
			cover := func(file string) string { return strings.Trim(strings.Fields(d.Read(file))[4], `"'`) }
			if got := cover("src/content/posts/deep/p.md"); got != c.want {
				t.Errorf("the reference is %s", got)
			}
			if d.rename("deep/p", "p"); cover("src/content/posts/p.md") != c.moved {
				t.Errorf("after the move it is %s", cover("src/content/posts/p.md"))
			}
		})
	}
}

func TestNewEntriesLookLikeTheirNeighbours(t *testing.T) {
	for _, c := range []struct{ name, neighbour, a, b, date, path, want string }{
		{"TOML bundles", "+++\ndate = 2026-01-01\ntitle = 'A'\nweight = 1\n+++\n", "a/index.md", "b/index.md", "2026-03-02T00:00:00Z", "new/index.md", "+++\ndate = 2026-03-02\ntitle = \"New\"\n+++\n"},
		{"quoted dates", "---\ntitle: A\ndate: '2026-01-01'\n---\n", "a.mdx", "b.mdx", "2026-03-02", "new.mdx", "---\ntitle: New\ndate: \"2026-03-02\"\n---\n"},
		{"times with zones", "---\ntitle: A\ndate: 2026-01-01 08:00:00 -0500\n---\n", "2026-01-01-a.md", "2026-01-01-b.md", "2026-03-02T09:30:00+01:00", "2026-03-02-new.md", "---\ntitle: New\ndate: 2026-03-02 09:30:00 +0100\n---\n"},
		{"a time is never lost", "---\ntitle: A\ndate: 2026-01-01\n---\n", "a.md", "b.md", "2026-03-02T09:30:00Z", "new.md", "---\ntitle: New\ndate: 2026-03-02T09:30:00Z\n---\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := adopted(t, "hugo.toml", "", "content/posts/"+c.a, c.neighbour, "content/posts/"+c.b, c.neighbour)
			d.post("New", M{"date": c.date})
			d.expectFile("content/posts/"+c.path, c.want)
		})
	}
}

func TestASitesOwnTagsAreBothAFieldAndATaxonomy(t *testing.T) {
	d := adopted(t, "hugo.toml", "", "content/posts/a.md", "---\ntitle: A\ntags: [Moss Walls, stone]\n---\n", "content/posts/b.md", "---\ntags: [stone]\n---\n",
		"content/posts/secret.md", "---\ndraft: true\ntags: [merger]\n---\n")
	expectTerms := func(slugs ...string) {
		t.Helper()
		listed := d.Call("taxonomy_list_terms", M{"taxonomy": "tag"}).Expect("total", len(slugs)).Text("items.*.slug")
		for _, slug := range slugs {
			if !strings.Contains(listed, `"`+slug+`"`) {
				t.Errorf("%s lacks %s", listed, slug)
			}
		}
	}
	d.expectTree("data")
	d.get("a").Expect("item.data.tags", []string{"Moss Walls", "stone"})
	d.expectRoundTrip("a")
	expectTerms("moss-walls", "stone")
	d.post("C", nil, "taxonomies", M{"tag": []string{"moss-walls", "Ferns"}}).Expect("item.data.tags", []string{"Moss Walls", "Ferns"})
	d.Call("content_list", M{"collection": "posts", "term": "tag:moss-walls"}).Expect("total", 2)

	d.Call("taxonomy_update_term", M{"taxonomy": "tag", "termSlug": "stone", "slug": "rock"})
	d.Call("taxonomy_delete_term", M{"taxonomy": "tag", "termSlug": "moss-walls"})
	d.expectFile("content/posts/a.md", "---\ntitle: A\ntags: [rock]\n---\n")
	expectTerms("rock", "ferns")
}

func TestANewLabelGoesWhereTheSiteShowsIt(t *testing.T) {
	const post = "---\ntitle: A\ntags: [General, Speed]\n---\n"
	for template, want := range map[string]string{
		"{{ .Params.tags }}":                   "---\ntitle: A\ntags: [Company News, SPEED]\n---\n",
		"{{ hugo.Data.taxonomies.tag.terms }}": post,
	} {
		t.Run(template, func(t *testing.T) {
			d := adopted(t, "hugo.toml", "", "layouts/page.html", template, "content/posts/a.md", post)
			d.Call("taxonomy_update_term", M{"taxonomy": "tag", "termSlug": "general", "slug": "general", "label": "Company News"})
			d.Call("taxonomy_update_term", M{"taxonomy": "tag", "termSlug": "speed", "label": "SPEED"})
			d.expectFile("content/posts/a.md", want)
			d.Call("taxonomy_list_terms", M{"taxonomy": "tag"}).Expect("total", 2)
		})
	}
}

func TestEveryEntryOfALargeSiteIsListedOnce(t *testing.T) {
	const total = 1050
	files := []string{"hugo.toml", ""}
	for i := range total {
		files = append(files, "content/posts/"+strings.Repeat("a", 1+i/40)+"-"+strings.Repeat("b", 1+i%40)+".md", page)
	}
	d, seen := adopted(t, files...), map[any]bool{}
	for query := (M{"collection": "posts", "limit": 100}); query["cursor"] != ""; {
		list := d.Call("content_list", query).Expect("total", total)
		query["cursor"] = list.String("nextCursor")
		for _, id := range list.Get("items.*.id").Value.([]any) {
			seen[id] = true
		}
	}
	if len(seen) != total {
		t.Errorf("%d entries were listed", len(seen))
	}
}

func TestATermIsFoundUnderAKeyInAnyCaseOrAmongSeveralInAText(t *testing.T) {
	t.Parallel()
	for _, files := range [][]string{
		{"hugo.toml", "title = 'A'\n", "content/posts/a.md", "---\ntags: [moss]\n---\n", "content/posts/b.md", "---\nTags: [moss]\n---\n"},
		{"_config.yml", "title: A\n", "_posts/2024-01-02-a.md", "---\ntags: [moss]\n---\n", "_posts/2024-01-02-b.md", "---\ntags: fern moss\n---\n"},
	} {
		sitetest.New(t, files...).Admin().Call("content_list", M{"collection": "posts", "term": "tag:moss"}).Expect("total", 2)
	}
}

func TestAPageWithoutATitleGetsItsSlugFromItsHeading(t *testing.T) {
	d := adopted(t, "mkdocs.yml", "site_name: A\n", "docs/index.md", "# Home\n", "docs/guide.md", "# Guide\n")
	page := func(data M) M { return M{"collection": "pages", "status": "published", "data": data} }
	for slug, data := range map[string]M{
		"moss-care": {"body": "# Moss *care*\n"}, "guide-1": {"body": "# Guide\n"}, "ferns": {"title": "Ferns", "body": "# Other\n"},
	} {
		d.Call("content_create", page(data)).Expect("item.slug", slug)
	}
	d.Refused("VALIDATION_ERROR", "content_create", page(M{"body": "## Part\n"})).Meta.Expect("details.argument", "slug")
}
