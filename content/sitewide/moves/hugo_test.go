package moves_test

import (
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestHugoBuildsAMovedSectionWithoutABrokenLink(t *testing.T) {
	t.Parallel()
	hugo := gittest.Need(t, "hugo")
	s := sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/'\ndisableKinds = ['taxonomy', 'term', 'rss', 'sitemap']\n[markup.goldmark.renderer]\nunsafe = true\n",
		"layouts/_default/single.html", "{{ .Content }}", "layouts/_default/list.html", "{{ .Content }}",
		"content/_index.md", page("Home", "[d](docs/) [t]({{< ref \"/docs/trip#route\" >}})"),
		"content/docs/_index.md", page("Docs", "[t](trip/) [n](../news/n/)"),
		"content/docs/pack.md", page("Pack", "[t](../trip/#route) [n]({{< relref \"../news/n.md\" >}}) [h](../../)"),
		"content/docs/trip/index.md", page("Trip", "## Route\n![m](map.png) [p](/docs/pack/)"), "content/docs/trip/map.png", "png",
		"content/news/n.md", page("N", "[p][1] ![m](/docs/trip/map.png) <a href=\"../../docs/\">d</a>\n\n[1]: https://example.org/docs/pack/"))
	s.Direct("editor", access.Editor).Call("content_move", M{"from": "content/docs", "to": "content/learn/guide"})
	out := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), hugo, "--source", s.Path, "--destination", out, "--noBuildLock").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	read := func(address string) string {
		if strings.HasSuffix(address, "/") {
			address += "index.html"
		}
		text, err := fs.ReadFile(os.DirFS(out), address[1:])
		if err != nil {
			t.Error(err)
		}
		return string(text)
	}
	link, followed := regexp.MustCompile(`(?:href|src)="([^"]*)"`), 0
	for _, address := range []string{"/", "/learn/guide/", "/learn/guide/pack/", "/learn/guide/trip/", "/news/n/"} {
		for _, match := range link.FindAllStringSubmatch(read(address), -1) {
			to, err := (&url.URL{Path: address}).Parse(match[1])
			if err != nil {
				t.Fatal(err)
			}
			if text := read(to.Path); strings.Contains(text, "http-equiv") || to.Fragment != "" && !strings.Contains(text, `id="`+to.Fragment+`"`) {
				t.Errorf("%s in %s leads to a redirect, or to no anchor", match[1], address)
			}
			followed++
		}
	}
	if followed != 12 {
		t.Errorf("followed only %d links", followed)
	}
	for _, name := range []string{"", "pack", "trip"} {
		if text := read(path.Join("/docs", name) + "/"); !strings.Contains(text, "url=https://example.org"+path.Join("/learn/guide", name)+"/") {
			t.Errorf("/docs/%s does not redirect: %s", name, text)
		}
	}
}
