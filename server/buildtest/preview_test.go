//go:build unix

package buildtest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/preview"
)

func parse(t *testing.T, address string) *url.URL {
	t.Helper()
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestAPreviewIsServedApartAndEndsWithItsChange(t *testing.T) {
	s := newSite(t)
	s.update("hello", M{"body": "# intro\n\nOne two four.\n"})
	top := s.build().String("previewUrl")
	at := parse(t, top)
	origin, token := "http://"+at.Host, strings.Split(at.Path, "/")[1]
	if origin == s.URL || at.Path != "/"+token+"/blog/" || len(token) != 32 {
		t.Fatal(top)
	}
	header, page := fetch(t, 200, top+"hello/")
	expectIn(t, page, "One two four.", `href="/`+token+`/blog/site.css"`, `href="/`+token+`/blog/other/"`)
	expectIn(t, header.Get("X-Robots-Tag")+header.Get("Referrer-Policy")+header.Get("Content-Security-Policy"), "noindex", "no-referrer", "script-src 'none'")
	header, styles := fetch(t, 200, top+"site.css")
	expectIn(t, header.Get("Content-Type")+styles, "text/css", "url(/"+token+"/blog/none.png)")
	_, page = fetch(t, 200, preview.Marked(top+"hello/"))
	expectIn(t, page, ">four.</mark>")
	header, _ = fetch(t, 302, top+"hello")
	expectIn(t, header.Get("Location"), "/"+token+"/blog/hello/")

	for _, address := range []string{
		top + "nothing/", top + "../../owner", top + "%2e%2e/build.sh", origin + "/" + strings.Repeat("0", 32) + "/blog/", origin + "/admin", s.URL + at.Path,
	} {
		fetch(t, 404, address)
	}
	s.update("hello", M{"body": "# intro\n\nOne two five.\n"})
	s.build().Expect("previewUrl", top)
	_, page = fetch(t, 200, top+"hello/")
	expectIn(t, page, "five")
	s.bot.Call("change_close", M{})
	fetch(t, 404, top)
}

func TestPreviewsBehindAProxy(t *testing.T) {
	for public, runsScripts := range map[string]bool{"https://*.preview.example.net": true, "https://preview.example.net/": false} {
		s := serve(repository(t), app.Options{Review: app.ReviewOptions{Builds: app.BuildOptions{Preview: preview.Options{URL: public}}}})
		s.setScript("")
		s.update("other", M{"body": "More.\n"})
		at := parse(t, s.build().String("previewUrl"))
		header, page := fetch(t, 200, s.URL+at.Path+"other/", "Host", at.Host)
		expectIn(t, page, "More.", at.Path+"site.css")
		if at.Scheme != "https" || strings.Contains(header.Get("Content-Security-Policy"), "script-src 'none'") == runsScripts {
			t.Errorf("%s: got %s with %v", public, at, header)
		}
		fetch(t, 404, s.URL+"/admin/sign-in", "Host", at.Host)
	}
}
