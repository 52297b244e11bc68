package settings_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func starterWith(t *testing.T, files ...string) (*sitetest.Site, *sitetest.Client) {
	site := sitetest.Starter(t)
	site.Commit("Add files", append(files, "media/logo.svg", "<svg/>", "media/a.pdf", "%PDF")...)
	site.Settle()
	return site, site.Admin()
}

func expectFile(t *testing.T, site *sitetest.Site, path, want string) {
	t.Helper()
	if got := site.Read(path); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", path, got, want)
	}
}

func TestUpdatesMerge(t *testing.T) {
	site, admin := starterWith(t)
	admin.Call("settings_get", M{}).Expect("", M{})
	id := admin.Call("media_get", M{"id": "/media/logo.svg"}).String("item.id")
	admin.Call("settings_update", M{
		"title": "Notes", "logo": M{"mediaId": id, "alt": "Logo"}, "favicon": M{"mediaId": id}, "social": M{"github": "a"}, "seo": M{"defaultOgImage": M{"mediaId": id}},
	}).Expect("logo", M{"mediaId": id, "alt": "Logo", "url": "/_emdash/api/media/file/logo.svg", "contentType": "image/svg+xml"})
	update := M{"tagline": "", "staging": false, "favicon": nil, "social": M{"twitter": "b"}, "seo": M{"defaultOgImage": nil}}
	admin.Call("settings_update", update).Expect("tagline", "", "staging", false, "favicon", nil, "seo", nil, "social", M{"github": "a", "twitter": "b"})
	expectFile(t, site, "data/settings.yaml",
		"title: Notes\nlogo:\n  src: /media/logo.svg\n  alt: Logo\nsocial:\n  github: a\n  twitter: b\ntagline: \"\"\nstaging: false\n")

	head := site.Head()
	admin.Call("settings_update", update)
	for _, bad := range []M{
		{"timezone": "Not/AZone"}, {"timezone": "Local"}, {"url": "ftp://example.org"}, {"postsPerPage": 0},
		{"logo": M{"mediaId": "nope"}}, {"logo": M{"mediaId": ""}}, {"logo": M{"mediaId": "/media/a.pdf"}},
	} {
		admin.Refused("VALIDATION_ERROR", "settings_update", bad)
	}
	site.Expect(head, "rev-parse", "HEAD")
}

func TestASitesOwnFileIsUsedAndKept(t *testing.T) {
	const own = "\ufeff# The theme's settings\r\ntitle:   1984 # a year\r\nmenu: [a, b]\r\npostsPerPage: '5'\r\nlogo: media/logo.svg\r\nsocial:\r\n- icon: x\r\nseo:\r\n  bingVerification: 12345\r\n  robotsTxt: [x]\r\n"
	site, admin := starterWith(t, "data/settings.yml", own)
	got := admin.Call("settings_get", M{}).Expect("title", "1984", "postsPerPage", 5, "social", nil, "seo", M{"bingVerification": "12345"}, "logo.contentType", "image/svg+xml")
	admin.Refused("CONFLICT", "settings_update", M{"social": M{"github": "a"}})
	admin.Call("settings_update", M{"title": "Notes", "logo": M{"mediaId": got.String("logo.mediaId")}})
	expectFile(t, site, "data/settings.yml", strings.Replace(own, "1984", "Notes", 1))
	expectFile(t, site, "data/settings.yaml", "")
}

func TestABrokenFileIsReportedAndLeftAlone(t *testing.T) {
	_, admin := starterWith(t, "data/settings.yaml", "title: A\n  tagline: B\n")
	admin.Refused("INVALID_FILE", "settings_get", M{}).Meta.Expect("details.path", "data/settings.yaml", "details.line", 2)
	admin.Refused("INVALID_FILE", "settings_update", M{"title": "C"})
}
