package links_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const target = "---\ntitle: Target\naliases: [/was/]\n---\n# A `<b>` & [c](/)\n\nSetext\n---\n\n## Twice\n## Twice\n## Named {#own}\n<p id=\"html\">\n\n```\n# Code\n```\n"

func newSite(t *testing.T, body string) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, "hugo.toml", "baseURL = 'https://example.org/'\n", "static/a b.pdf", "pdf", "content/docs/target.md", target,
		"content/docs/hidden.md", "---\ntitle: Hidden\ndraft: true\n---\n[t](/docs/target/)\n", "content/docs/from.md", "---\ntitle: From\n---\n"+body)
}

func linkChecker() *check.Checker {
	checker := &check.Checker{}
	checker.Add(check.BrokenLinks)
	return checker
}

func TestBrokenLinksAndAnchors(t *testing.T) {
	body, isBroken := "", map[int]bool{}
	good := []string{
		"/docs/target", "target.md#a-b--c", "../target/#setext", "/docs/target/#twice-1", "/was/#own", "/docs/target/index.html#html", "#top", "/docs/", "/",
		"/a%20b.pdf", "/tags/x/", "/index.xml", "mailto:a@example.org", "https://example.com/none", "word", `{{< ref "target" >}}`,
	}
	bad := []string{
		"/docs/none/", "none.md", "../none/", "/docs/target/#code", "/docs/target/#setext-1", "#none", "/docs/hidden/", "https://example.org/none",
		`{{< ref "none" >}}`, "/none.pdf",
	}
	links := slices.Concat(good, bad)
	for _, link := range links {
		body += "[a](" + link + ")\n"
	}
	for _, f := range linkChecker().Site(newSite(t, body).App.Site.Live()) {
		if isBroken[f.Line-4] = true; f.Path != "content/docs/from.md" {
			t.Error(f)
		}
	}
	for i, link := range links {
		if isBroken[i] != (i >= len(good)) {
			t.Errorf("%s: broken is %v", link, isBroken[i])
		}
	}
}

func TestACommitIsBlamedForTheLinksThatItBreaksElsewhere(t *testing.T) {
	s := newSite(t, "[a](/docs/target/#setext)\n[a](/docs/none/)\n[a](/docs/target/)\n")
	for _, step := range []struct {
		act   func()
		lines string
	}{
		{func() { s.Commit("Drop the headings", "content/docs/target.md", "---\ntitle: Target\n---\n") }, "[4]"},
		{func() { s.Git("rm", "content/docs/target.md"); s.Git("commit", "-m", "Drop the page") }, "[4 6]"},
	} {
		before := s.App.Site.Live()
		step.act()
		s.Settle()
		var lines []int
		for _, f := range linkChecker().Introduced(before, s.App.Site.Live()) {
			if f.Path == "content/docs/from.md" {
				lines = append(lines, f.Line)
			}
		}
		if fmt.Sprint(lines) != step.lines {
			t.Errorf("got the lines %v, want %s", lines, step.lines)
		}
	}
}

func TestBacklinksShowOnlyWhatTheCallerMayRead(t *testing.T) {
	s := newSite(t, "One.\n[a](../target/#setext) [b](/docs/from/)\n")
	c, arguments := s.Admin(), M{"collection": "docs", "id": "target", "backlinks": true}
	c.Call("content_edit", M{"collection": "docs", "id": "from", "edits": []M{{"find": "One.", "replace": "[old](/was/)"}}})
	c.Call("content_get", arguments).Expect("backlinks.*.target", []string{"/was/", "../target/#setext", "/docs/target/"}, "backlinks.0.draft", true)
	s.Direct("reader", access.Subscriber).Call("content_get", arguments).
		Expect("backlinks", []M{{"path": "content/docs/from.md", "line": 5, "target": "../target/#setext"}})
}
