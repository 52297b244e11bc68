package navigation_test

import (
	"strings"
	"testing"
)

func TestAMoveNamesTheURLsThatNothingRedirects(t *testing.T) {
	t.Parallel()
	const plugin = "plugins:\n  - redirects:\n      redirect_maps:\n        old.md: about.md\n"
	move := M{"from": "docs/guide", "to": "docs/manual"}
	siteOf(t, "docs/", "mkdocs.yml", "site_name: A\n").Admin().Call("content_move", move).
		Expect("lostUrls", []string{"/guide/one/", "/guide/two/"})
	siteOf(t, "docs/", "mkdocs.yml", "site_name: A\n"+plugin).Admin().Call("content_move", move).Expect("lostUrls", nil)
	siteOf(t, "content/", "hugo.toml", "title = 'A'\n").Admin().
		Call("content_move", M{"from": "content/guide", "to": "content/manual"}).Expect("lostUrls", nil)
}

func TestOneFileDoesNotCrowdOutTheMentionsInOthers(t *testing.T) {
	t.Parallel()
	const link = "<a href=\"/guide/one/\">\n"
	s := siteOf(t, "content/", "hugo.toml", "title = 'A'\n", "layouts/a.html", strings.Repeat(link, 60), "layouts/b.html", link)
	s.Admin().Call("content_move", M{"from": "content/guide", "to": "content/manual"}).
		Expect("mentionTotal", 61, "mentions.5.path", "layouts/b.html")
}
