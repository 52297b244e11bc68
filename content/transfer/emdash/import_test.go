package emdash_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = transfertest.M

var id = emdashtest.ID

func post(n int) M { return M{"collection": "posts", "id": id("entry", n), "markdown": true} }

func TestAnEmDashSiteSurvives(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, "data/settings.yaml", "title: Ours\nurl: https://ours.example\n")
	admin := site.Admin()
	if _, err := site.App.Accounts.Invite(accounts.Invitation{Name: "writer", Role: access.Author, Email: strings.ToLower(emdashtest.WriterEmail)}); err != nil {
		t.Fatal(err)
	}
	writer, before := site.App.Accounts.ListPeople()[0].ID, site.Head()
	first := transfertest.Analyze(t, admin, emdashtest.Site(10, 2).Archive(t)).Expect("plan.blockers.items", []any{}, "plan.counts.entry", 11,
		"plan.principals.items.*.mappedUserId", []any{writer, nil}, "plan.warnings.items.*.id", []string{id("menu_item", 3)})
	analysis := admin.Call("site_import_analyze", M{"operationId": first.String("operation.id"), "decisions": M{"siteTitle": "target"}})
	if text := analysis.Text(""); strings.Contains(text, "@") || !strings.Contains(text, `"code":"kept_as_data_file","count":1,"kind":"widget"`) || site.Head() != before {
		t.Errorf("the analysis wrote, gave an address away or lacks what is kept: %s", text)
	}
	admin.Refused("TRANSFER_PLAN_DIGEST_MISMATCH", "site_import_start", transfertest.StartOf(first))
	transfertest.Execute(admin, analysis).Expect("counts.entry", 11, "verification", "verified")

	picture := admin.Call("media_get", M{"id": id("media", 0)}).Expect("item.alt", "A wall", "item.width", 1, "item.authorId", writer)
	src := "/" + strings.TrimPrefix(site.App.Site.Live().Config.Folders.Media, "static/") + "/" + picture.String("item.storageKey")
	admin.Call("content_get", post(0)).Expect("item.status", "published", "item.authorId", writer, "item.createdAt", emdashtest.At(0), "item.publishedAt", emdashtest.At(2),
		"item.data.featured", true, "item.data.cover.id", id("media", 0), "item.data.related", []string{id("entry", 5)}, "item.data.extras.0.text", "Mind the step",
		"item.data.body", "Note 0 says emdash-media:literal.\n\n![Wall]("+src+")\n", "item.seo.title", "About Post 0", "item.seo.image", src,
		"item.taxonomies.topic", []string{"garden"}, "item.bylines.0.byline.id", id("byline", 0), "item.bylines.0.roleLabel", "Words")
	admin.Call("content_get", post(2)).Expect("item.status", "draft")
	admin.Call("content_list_trashed", M{"collection": "posts"}).Expect("items.*.id", []string{id("entry", 3)})
	admin.Call("content_get", post(4)).Expect("item.status", "scheduled")
	admin.Call("content_get", M{"collection": "posts", "id": id("translation", 5)}).Expect("item.locale", "fr", "item.translationGroup", id("entry", 5), "item.taxonomies.topic", []string{"jardin"})
	admin.Call("settings_get", M{}).Expect("title", "Ours", "tagline", "And what grows on them", "url", "https://ours.example", "logo.mediaId", id("media", 0))
	admin.Call("byline_get", M{"id": id("byline", 0)}).Expect("userId", writer, "avatarMediaId", id("media", 0),
		"createdAt", emdashtest.At(-20))
	admin.Call("taxonomy_list_terms", M{"taxonomy": "topic"}).Expect("items.*.slug", []string{"moss", "garden", "jardin"})
	admin.Call("menu_get", M{"name": "main"}).Expect("items.*.label", []string{"Link 0", "Link 1", "Link 2"},
		"createdAt", emdashtest.At(-10))

	path := admin.Call("content_get", post(6)).String("item.path")
	site.Expect("Writer 2024-03-01T01:02:00\nproofreader 2024-03-01T01:01:00", "log", "--format=%an %ad", "--date=format:%Y-%m-%dT%H:%M:%S", "--", path)
	admin.Call("revision_list", M{"collection": "posts", "id": id("entry", 6)}).Expect("items.*.data.title", []string{"Post 6", "First words"})
	pending := admin.Call("content_get", post(1)).Expect("item.data.title", "Post 1, revised")
	if strings.Contains(site.Read(pending.String("item.path")), "revised") {
		t.Error("the pending draft is live")
	}
	admin.Call("content_publish", pending.Entry()).Expect("item.slug", "post-1-revised")

	site.ExpectSound()
	site.ExpectClean()
	if log := site.Git("log", "-p"); strings.Contains(log, emdashtest.CommenterEmail) || strings.Contains(log, "proofreader@") || !strings.Contains(log, "Sidebar note") || !strings.Contains(log, "/blog/[slug]") {
		t.Error("an address is in Git, or a widget or redirect is not")
	}
	with, without := transfertest.Export(admin), transfertest.Download(admin, admin.Call("site_export_start", M{"comments": false}))
	other := sitetest.New(t).Admin()
	transfertest.Execute(other, transfertest.Analyze(t, other, with))
	if comment := []byte(emdashtest.CommenterEmail); !bytes.Contains(transfertest.Export(other), comment) || bytes.Contains(without, comment) {
		t.Error("comments must travel, unless comments is false")
	}
}

func TestHugoBuildsAnImportedSite(t *testing.T) {
	t.Parallel()
	hugo := gittest.Need(t, "hugo")
	site := sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/'\n", "layouts/_default/single.html", "{{ .Title }}: {{ .Content }}")
	admin := site.Admin()
	transfertest.Execute(admin, transfertest.Analyze(t, admin, emdashtest.Site(6, 1).Archive(t)))
	if out, err := exec.Command(hugo, "--source", site.Path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	built := site.Git("ls-files", "--others", "public")
	for page, want := range map[string]bool{"posts/post-0/": true, "old-post/": true, "wall-photo.png": true, "post-2": false, "post-3": false, "post-4": false, "revised": false} {
		if strings.Contains(built, page) != want {
			t.Errorf("want %s built: %v, in\n%s", page, want, built)
		}
	}
	if page := site.Read("public/posts/post-1/index.html"); !strings.HasPrefix(page, "Post 1: <p>Note 1") {
		t.Errorf("got %s", page)
	}
}
