package preview

import (
	"log/slog"
	"testing"

	"github.com/galley-cms/galley/content/review/builds/built"
)

func TestRewritesOnlyTheSitesOwnAddresses(t *testing.T) {
	r := rewriter{built.Base{Host: "example.org", Path: "/docs/"}, "/T"}
	for page, want := range map[string]string{
		`<A HREF=/docs/a?x=1&amp;y#z>`:                         `<a href="/T/docs/a?x=1&amp;y#z">`,
		`<img srcset="//example.org/docs/a.png 1x,b.png 2x">`:  `<img srcset="/T/docs/a.png 1x,b.png 2x">`,
		`<link integrity=x href=https://example.org/docs/a>`:   `<link href="/T/docs/a">`,
		`<meta http-equiv=refresh content="0;url=/docs/">`:     `<meta http-equiv="refresh" content="0;url=/T/docs/">`,
		`<style>@import "/a.css"; a{b:url( '/c.png')}</style>`: `<style>@import "/T/a.css"; a{b:url( '/T/c.png')}</style>`,
		`<noscript><img src=/a></noscript>`:                    `<noscript><img src="/T/a"></noscript>`,

		`<a  href=https://example.org/shop/>url(/a)</a><a href=//example.net/docs/><a href=../b><script>"/a"</script>`: "",
	} {
		if want == "" {
			want = page
		}
		if got := string(r.html([]byte(page))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusesAnAddressThatIsNoOriginOfItsOwn(t *testing.T) {
	for _, address := range []string{"https://CMS.example.org:443", "https://example.org/previews", "preview.example.org", "ftp://example.org"} {
		if _, err := New(Options{URL: address}, Console{URL: "https://cms.example.org", Proxied: true}, nil, slog.Default()); err == nil {
			t.Errorf("took %s", address)
		}
	}
}

func TestAProxiedConsoleHasNoPreviewsUntilTheyHaveAnAddress(t *testing.T) {
	s, err := New(Options{}, Console{URL: "https://cms.example.org", Proxied: true}, nil, slog.Default())
	if err != nil || s.URL("token") != "" {
		t.Fatal(err)
	}
}
