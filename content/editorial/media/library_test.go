package media_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

const page = "---\ntitle: A\n---\n"

func TestReferencesFollowTheGenerator(t *testing.T) {
	for _, c := range []struct{ name, marker, page, image, want string }{
		{"Hugo", "hugo.toml", "content/posts/a.md", "static/images/my trip/a.png", "/images/my trip/a.png"},
		{"Hugo in a folder", "site/hugo.toml", "site/content/posts/a.md", "site/static/img/a#1.png", "/img/a%231.png"},
		{"Jekyll", "_config.yml", "_posts/2026-01-01-a.md", "assets/images/a.png", "/assets/images/a.png"},
		{"Astro", "astro.config.mjs", "src/content/blog/a.md", "public/uploads/a.png", "/uploads/a.png"},
		{"Eleventy", "eleventy.config.js", "posts/a.md", "public/img/a.png", "/img/a.png"},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := sitetest.New(t, c.marker, "", c.page, page, c.image, patch(1))
			admin := site.Admin()
			id := admin.Call("media_list", M{}).
				Expect("items.*.src", []string{c.want}, "items.0.width", 4, "items.0.size", len(patch(1)), "items.0.authorId", nil).String("items.0.id")
			admin.Call("media_get", M{"id": c.want}).Expect("item.id", id)
			admin.Call("media_upload", upload("b.png", "image/png", patch(1))).Expect("item.id", id, "deduplicated", true)
		})
	}
}

func TestPrefixAndLimitAreSettings(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Configure media", config.Path, site.Read(config.Path)+"media:\n  prefix: '@assets'\n  maxBytes: 200\n")
	site.Settle()
	admin := site.Admin()
	admin.Call("media_upload", upload("a.png", "image/png", patch(1))).Expect("item.src", "@assets/a.png")
	admin.Call("media_get", M{"id": "@assets/a.png"})
	admin.Call("media_upload", upload("a.pdf", "application/pdf", fmt.Sprintf("%-200s", "%PDF-1.4")))
	admin.Refused("PAYLOAD_TOO_LARGE", "media_upload", upload("a.pdf", "application/pdf", fmt.Sprintf("%-201s", "%PDF-1.4")))
}

func TestARecordFollowsItsFile(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Add a picture", "media/old.png", patch(1))
	site.Settle()
	admin := site.Admin()
	id := admin.Call("media_get", M{"id": "/media/old.png"}).String("item.id")
	head := site.Head()
	admin.Call("media_update", M{"id": id, "alt": "", "width": 4})
	site.Expect(head, "rev-parse", "HEAD")

	admin.Call("media_update", M{"id": id, "alt": "Old"})
	record := ".galley/media/" + id[24:] + "/" + id + ".yaml"
	if got := site.Read(record); got != "path: media/old.png\nalt: Old\n" {
		t.Errorf("the record is %q", got)
	}
	site.Git("mv", "media/old.png", "media/new.png")
	site.Commit("Rename it")
	site.Commit("Reuse the name", "media/old.png", patch(2))
	site.Settle()
	admin.Call("media_get", M{"id": id}).Expect("item.storageKey", "new.png", "item.alt", "Old")
	admin.Call("media_get", M{"id": "/media/old.png"}).Expect("item.alt", nil)

	site.Commit("Slip", record, "path: media/new.png\nalt: [\n")
	site.Settle()
	admin.Call("media_get", M{"id": id}).Expect("item.alt", "Old")
	admin.Refused("INVALID_FILE", "media_update", M{"id": id, "alt": "New"})

	clone := sitetest.Serve(site.Clone(), app.Options{}).Admin()
	if here, there := admin.Call("media_list", M{}).Text(""), clone.Call("media_list", M{}).Text(""); here != there {
		t.Errorf("a clone lists\n%s\nand not\n%s", there, here)
	}
}

func TestMeasurementsOfAReplacedFileAreNotUsed(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	arguments := upload("a.png", "image/png", patch(1))
	arguments["alt"] = "Kept"
	id := admin.Call("media_upload", arguments).String("item.id")
	site.Commit("Replace it", "media/a.png", patch(2)+"tail")
	site.Settle()
	admin.Call("media_get", M{"id": id}).Expect("item.alt", "Kept", "item.size", len(patch(2))+4, "item.blurhash", nil, "item.contentHash", nil)
}

func TestUploadsIntoLFS(t *testing.T) {
	site := sitetest.Starter(t)
	site.Commit("Track pictures", ".gitattributes", "*.png filter=lfs diff=lfs merge=lfs -text\n")
	site.Settle()
	admin := site.Admin()
	made := admin.Call("media_upload", upload("a.png", "image/png", patch(120))).Expect("item.dominantColor", "rgb(40,120,60)")
	admin.Call("media_upload", upload("b.png", "image/png", patch(120))).Expect("deduplicated", true)
	if _, body := send(t, admin, 200, "GET", made.String("item.url"), ""); body != patch(120) {
		t.Errorf("served %q", body)
	}
}

func TestListPagesNewestFirstAndFilters(t *testing.T) {
	site := sitetest.Starter(t)
	admin := site.Admin()
	var want, got []string
	for i := range 5 {
		want = slices.Insert(want, 0, admin.Call("media_upload", upload("a.png", "image/png", patch(uint8(i)))).String("item.id"))
	}
	admin.Call("media_upload", upload("a.pdf", "application/pdf", "%PDF-1.4"))
	for arguments := (M{"mimeType": "image/", "limit": 1}); arguments["cursor"] != ""; {
		page := admin.Call("media_list", arguments)
		got, arguments["cursor"] = append(got, page.String("items.0.id")), page.String("nextCursor")
	}
	if !slices.Equal(got, want) {
		t.Errorf("listed %v, want %v", got, want)
	}
	admin.Call("media_list", M{"mimeType": "application/pdf"}).Expect("items.*.filename", []string{"a.pdf"})
	admin.Call("media_list", M{"mimeType": "image"}).Expect("items", []string{})
	admin.Refused("INVALID_CURSOR", "media_list", M{"cursor": "junk"})
}

func TestAuthorsChangeOnlyTheirOwn(t *testing.T) {
	site := sitetest.Starter(t)
	owner, other, editor := site.Direct("owner", access.Author), site.Direct("other", access.Author), site.Direct("editor", access.Editor)
	id := owner.Call("media_upload", upload("a.png", "image/png", patch(1))).String("item.id")
	other.Refused("INSUFFICIENT_PERMISSIONS", "media_update", M{"id": id, "alt": "x"})
	other.Refused("INSUFFICIENT_PERMISSIONS", "media_delete", M{"id": id})
	editor.Refused("VALIDATION_ERROR", "media_update", M{"id": id, "width": -1})
	editor.Call("media_update", M{"id": id, "caption": "C", "focalX": 0, "width": 40}).Expect("item.caption", "C", "item.focalX", 0, "item.width", 40, "item.height", 3)
	owner.Call("media_delete", M{"id": id}).Expect("storageKey", "a.png")
	site.Expect("", "ls-files", "media", ".galley/media")
}

func BenchmarkFind(b *testing.B) {
	files := []string{"hugo.toml", "", "content/posts/a.md", page}
	for i := range 2000 {
		files = append(files, fmt.Sprintf("static/images/%d.png", i), patch(1))
	}
	live := sitetest.New(b, files...).App.Site.Live()
	b.ReportAllocs()
	for b.Loop() {
		media.Find(live, "/images/1234.png").Value("")
	}
}
