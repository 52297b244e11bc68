package native_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/components"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = transfertest.M

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// fullSite is the starter, built and signed, with something of everything on top.
func fullSite(t *testing.T) (*sitetest.Site, *sitetest.Client) {
	dir := gittest.New(t)
	if _, err := setup.InitBuilt(t.Context(), dir.Path, fixtures.Starter(), ""); err != nil {
		t.Fatal(err)
	}
	dir.Commit("Write by hand", "content/posts/by-hand.md", "---\ntitle: By hand\n---\nMoss.\n", "storage/default/a.txt", "a",
		".galley/schema/documents/notes.yaml", "kind: documents\nschema:\n  type: object\n  properties:\n    text: {type: string}\n", "documents/notes/one.yaml", "text: One\n")
	dir.Commit("Add French", ".galley/config.yaml", strings.Replace(dir.Read(".galley/config.yaml"), "default: en\n", "default: en\n  others: [fr]\n", 1),
		"content/posts/by-hand.fr.md", "---\ntitle: À la main\n---\nMousse.\n")
	site := sitetest.Serve(dir, app.Options{})
	admin := site.Admin()
	admin.Call("media_upload", M{"filename": "dot.png", "contentType": "image/png", "base64": pixel})
	admin.Call("byline_create", M{"slug": "service", "displayName": "Service"})
	admin.Call("schema_create_block_type", M{"slug": "aside", "label": "Aside", "fields": []M{{"slug": "text", "label": "Text", "type": "string"}}})
	admin.Call("taxonomy_create_term", M{"taxonomy": "tag", "label": "Lichen"})
	admin.Call("menu_create", M{"name": "extra", "label": "Extra"})
	create := func(title, status string) sitetest.JSON {
		return admin.Call("content_create", M{"collection": "posts", "status": status, "data": M{"title": title, "body": "Moss."}, "taxonomies": M{"tag": []string{"lichen"}}})
	}
	renamed := admin.Call("content_publish", admin.Call("content_update", create("Moved", "published").Entry("slug", "elsewhere")).Entry())
	admin.Call("content_update", renamed.Entry("data", M{"title": "Pending"}))
	admin.Call("content_delete", create("Trashed", "published").Target())
	create("Draft", "draft")
	return site, admin
}

// readings returns calls of the read tools that take arguments, on all that a site holds.
// It leaves out get_object, which signs a URL of its own server, media_usage_repair,
// which tells when it ran, and change_get, since changes do not travel.
func readings(site *sitetest.Site, c *sitetest.Client) (calls map[string][]M) {
	calls = map[string][]M{}
	add := func(arguments M, tools ...string) {
		for _, tool := range tools {
			calls[tool] = append(calls[tool], arguments)
		}
	}
	each := func(list sitetest.JSON, path string, use func(any)) {
		for _, item := range list.Get(path).Value.([]any) {
			use(item)
		}
	}
	each(c.Call("schema_list_collections", M{}), "items.*.slug", func(collection any) {
		add(M{"slug": collection}, "schema_get_collection")
		add(M{"collection": collection}, "content_list", "content_list_trashed")
		add(M{"collection": collection, "locale": "fr"}, "content_translation_status")
		each(c.Call("content_list", M{"collection": collection}), "items.*.id", func(id any) {
			add(M{"collection": collection, "id": id}, "content_get", "content_compare", "content_translations", "revision_list")
			add(M{"from": c.Call("revision_list", M{"collection": collection, "id": id}).String("items.0.id")}, "revision_diff")
		})
	})
	each(c.Call("media_list", M{}), "items.*.id", func(id any) { add(M{"id": id}, "media_get") })
	each(c.Call("byline_list", M{}), "items.*.id", func(id any) { add(M{"id": id}, "byline_get", "byline_translations") })
	term := c.Call("taxonomy_list_terms", M{"taxonomy": "tag"}).String("items.0.id")
	add(M{"id": term}, "taxonomy_term_translations")
	add(M{"taxonomy": "tag"}, "taxonomy_list_terms")
	add(M{"name": "tag"}, "taxonomy_get")
	add(M{"name": "extra"}, "menu_get")
	add(M{"slug": "aside"}, "schema_get_block_type")
	add(M{"query": "moss"}, "search")
	add(M{"name": "home"}, "get_page")
	add(M{"collection": "notes"}, "list_documents", "get_collection")
	add(M{"collection": "notes", "id": "one"}, "get_document")
	add(M{"pattern": "Moss"}, "content_grep")
	add(M{"id": c.Call("menu_get", M{"name": "extra"}).String("id")}, "menu_translations")
	add(M{"bucket": "default"}, "list_directory")
	for _, component := range components.CatalogOf(site.App.Site.Live()).All {
		if add(M{"uid": component.UID}, "get_component"); component.Type == components.Dynamic {
			add(M{"uid": component.UID}, "get_component_source")
		}
	}
	return calls
}

func TestAnImportAndACloneAnswerAsTheOriginalDoes(t *testing.T) {
	t.Parallel()
	site, admin := fullSite(t)
	started := admin.Call("site_export_start", M{})
	clone := gittest.Dir{T: t, Path: t.TempDir()}
	clone.Git("-c", "http.extraHeader=Authorization: Bearer "+admin.Token, "clone", "-q", site.URL+"/site.git", ".")
	want, calls := map[string][]string{}, readings(site, admin)
	for _, tool := range site.App.Catalogue.Tools() {
		if !tool.ReadOnly || tool.Transfer || calls[tool.Name] != nil {
			continue
		}
		if _, failure := admin.Try(tool.Name, M{}); failure == nil {
			calls[tool.Name] = []M{{}}
		}
	}
	for tool, all := range calls {
		for _, arguments := range all {
			answer, failure := admin.Try(tool, arguments)
			if failure != nil {
				t.Errorf("%s: %s", tool, failure.Text)
			}
			want[tool] = append(want[tool], answer.Text(""))
		}
	}
	admin.Call("content_create", M{"collection": "posts", "data": M{"title": "After the export began"}})

	target := sitetest.New(t, "README.md", "Ours.\n", "theme/site.css", "a {}\n")
	importer, before := target.Admin(), target.Head()
	transfertest.Execute(importer, transfertest.Analyze(t, importer, transfertest.Download(admin, started)))
	for name, c := range map[string]*sitetest.Client{"import": importer, "clone": sitetest.Serve(clone, app.Options{}).Admin()} {
		for tool, all := range calls {
			for i, arguments := range all {
				if got, _ := c.Try(tool, arguments); got.Text("") != want[tool][i] {
					t.Errorf("the %s answers %s %v with\n%.900s\nwant\n%.900s", name, tool, arguments, got.Text(""), want[tool][i])
				}
			}
		}
	}
	target.ExpectSound()
	target.ExpectClean()
	target.Expect(before, "rev-parse", "main@{"+target.Git("rev-list", "--count", "--first-parent", "main", "^"+clone.Git("rev-parse", "HEAD"))+"}")
	target.Expect("a {}", "show", "main:theme/site.css")
	keys, err := target.App.Transfers.Keys.List(target.App.Site.Live().State)
	if audit := publishing.Verify(target.App.Site.Live().State, nil); err != nil || !keys.Held || audit.Faults != nil || audit.Verified != publishing.Verify(site.App.Site.Live().State, nil).Verified {
		t.Errorf("the pages are not signed with the target's keys: %v %+v %v", keys.Held, audit, err)
	}
}

func TestOwnersCanBeMapped(t *testing.T) {
	t.Parallel()
	source := sitetest.Starter(t)
	entry := source.Direct("old", access.Author).Call("content_create", M{"collection": "posts", "data": M{"title": "Mine"}})
	target := sitetest.New(t)
	admin, heir := target.Admin(), target.Direct("heir", access.Author).Call("whoami", M{}).String("id")
	operation := transfertest.OperationOf(transfertest.Analyze(t, admin, transfertest.Export(source.Admin())))
	operation["decisions"] = M{"principalMappings": M{entry.String("item.authorId"): "nobody"}}
	admin.Refused("TRANSFER_DECISIONS_INVALID", "site_import_analyze", operation)
	operation["decisions"] = M{"principalMappings": M{entry.String("item.authorId"): heir}}
	transfertest.Execute(admin, admin.Call("site_import_analyze", operation))
	admin.Call("content_get", entry.Target()).Expect("item.authorId", heir)
}

func TestLargeFilesTravel(t *testing.T) {
	t.Parallel()
	source := sitetest.New(t, ".gitattributes", "*.png filter=lfs diff=lfs merge=lfs -text\n")
	admin := source.Admin()
	transfertest.Execute(admin, transfertest.Analyze(t, admin, emdashtest.Site(1, 1).Archive(t)))
	file := admin.Call("media_get", M{"id": emdashtest.ID("media", 0)}).Expect("item.width", 1)
	target := sitetest.New(t)
	importer := target.Admin()
	transfertest.Execute(importer, transfertest.Analyze(t, importer, transfertest.Export(admin)).Expect("plan.bytes.media", file.Get("item.size").Value))
	if served := target.Visitor().Get(file.String("item.url")); !strings.HasPrefix(served.Body, "\x89PNG") || !strings.Contains(target.Git("log", "-p"), "git-lfs.github.com") {
		t.Errorf("want a pointer in Git and the bytes served, got %q", served.Body)
	}
}
