package moves_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func page(title, body string) string { return "---\ntitle: " + title + "\n---\n" + body + "\n" }

func brokenLinks(s *sitetest.Site) []check.Finding {
	checker := &check.Checker{}
	checker.Add(check.BrokenLinks)
	return checker.Site(s.App.Site.Live())
}

// In each site, «old|new» marks what the move has to change, in a path or in a text.
func TestLinksFollowAMove(t *testing.T) {
	for name, test := range map[string]struct {
		from, to string
		files    []string
	}{
		"a Hugo page": {"content/docs/a.md", "content/docs/deep/b.md", []string{
			"hugo.toml", "baseURL = 'https://example.org/'\n[markup.goldmark.renderHooks.link]\nuseEmbedded = 'always'\n",
			"content/docs/«a|deep/b».md", page("A", "## Top part\n[o](«|../»../other/) [o](«|../»other.md) ![m](«|../»map.png) [s](#top-part) `[o](../other/)`"),
			"content/docs/map.png", "png",
			"content/docs/other.md", "---\r\ntitle: O\r\nnext: /docs/«a|deep/b»\r\n---\r\n[a](/docs/«a|deep/b»/#top-part) [a](../«a|deep/b»/?x=1) [a](./«a|deep/b».md 'A') [a][1]\r\n" +
				`{{< ref "«a|deep/b»" >}} {{% relref "/docs/«a|deep/b».md#top-part" %}} <a href="https://example.org/docs/«a|deep/b»/">a</a>` +
				" https://example.com/docs/a/ `/docs/a/`\r\n\r\n[1]: </docs/«a|deep/b»>\r\n",
			"content/news/n.md", page("N", `{{< ref "«a|b»" >}} [all](/docs/)`),
		}},
		"a Hugo section, in two languages": {"content/docs", "content/guide/book", []string{
			"hugo.toml", "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
			"content/«docs|guide/book»/_index.md", page("Docs", "[t](trip/) [n](«|../»../news/n/)"),
			"content/«docs|guide/book»/trip/index.md", page("Trip", "![m](map.png) [up](../)"),
			"content/«docs|guide/book»/trip/index.de.md", page("Reise", "![m](map.png)"),
			"content/«docs|guide/book»/trip/map.png", "png",
			"content/«docs|guide/book»/loose.pdf", "pdf",
			"content/«docs|guide/book»/nur.de.md", page("Nur", "Hier."),
			"content/news/n.md", page("N", "[d](/«docs|guide/book»/) [d](/de/«docs|guide/book»/nur/) ![m](/«docs|guide/book»/trip/map.png) [l](../«docs|guide/book»/loose.pdf)"),
		}},
		"a VitePress page, towards the top": {"guide/deep/a.md", "guide/a.md", []string{
			".vitepress/config.mjs", "export default {}\n",
			"guide/«deep/|»a.md", page("A", "[b](«../|»../ref/b.md) [b](«../|»../ref/b.html)"),
			"guide/c.md", page("C", "C."), "ref/b.md", page("B", "B."),
		}},
		"a Jekyll post": {"_posts/2020-01-02-a.md", "_posts/2020-01-02-b.md", []string{
			"_config.yml", "title: x\n", "Gemfile", "gem 'jekyll'\n",
			"_posts/2020-01-02-«a|b».md", page("A", "A."),
			"about.md", page("About", "[a]({% post_url 2020-01-02-«a|b» %}) [a]({{ site.baseurl }}{% link _posts/2020-01-02-«a|b».md %}) [a]({{ site.baseurl }}/2020/01/02/«a|b».html)"),
		}},
		"a Zola page, to another section": {"content/docs/a.md", "content/news/a.md", []string{
			"config.toml", "base_url = 'https://example.org'\n",
			"content/«docs|news»/a.md", "+++\ntitle = 'A'\n+++\nA.\n",
			"content/docs/b.md", "+++\ntitle = 'B'\n+++\n[a](@/«docs|news»/a.md)\n",
			"content/news/n.md", "+++\ntitle = 'N'\n+++\n[a](/«docs|news»/a/)\n",
		}},
		"Astro pages with no known URL": {"src/content/docs/en/a", "src/content/docs/en/x/y", []string{
			"src/content/docs/en/«a|x/y»/one.mdx", page("One", "import Card from '«|../»../../../../Card.astro'\n\nOne."), "src/Card.astro", "<p/>",
			"src/content/docs/en/b.mdx", page("B", `<Card href="/en/«a|x/y»/one/" />`),
			"src/content/docs/de/b.mdx", page("B", "[eins](/de/«a|x/y»/one/)"),
		}},
		"a plain folder": {"docs/how to", "docs/guides/new name", []string{
			"docs/«how to|guides/new name»/a.md", page("A", "[b](«|../»../b.md) [c](c.md)"),
			"docs/«how to|guides/new name»/c.md", page("C", "C."),
			"docs/b.md", page("B", "[a](«how%20to|guides/new%20name»/a.md) [a](<«how to|guides/new name»/a.md>) [c](«how%20to|guides/new%20name»/c)"),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, after := sides(test.files)
			s := sitetest.New(t, before...)
			if broken := brokenLinks(s); broken != nil {
				t.Fatalf("before: %v", broken)
			}
			head := s.Head()
			s.Direct("editor", access.Editor).Call("content_move", M{"from": test.from, "to": test.to})
			s.Expect(head, "rev-parse", "HEAD^")
			for i := 0; i < len(after); i += 2 {
				got, want := s.Read(after[i]), after[i+1]
				if before[i] != after[i] { // whose front matter has gained a redirect
					got, want = bodyOf(got), bodyOf(want)
					s.Expect("", "ls-files", before[i])
				}
				if got != want {
					t.Errorf("%s:\n got %q\nwant %q", after[i], got, want)
				}
			}
			if broken := brokenLinks(s); broken != nil {
				t.Errorf("after: %v", broken)
			}
		})
	}
}

func sides(files []string) (before, after []string) {
	marked := regexp.MustCompile(`«(.*?)\|(.*?)»`)
	for _, text := range files {
		before, after = append(before, marked.ReplaceAllString(text, "$1")), append(after, marked.ReplaceAllString(text, "$2"))
	}
	return before, after
}

func bodyOf(text string) string {
	parts := regexp.MustCompile(`(?m)^(---|\+\+\+)$`).Split(text, 3)
	return parts[len(parts)-1]
}

func smallSite(t *testing.T) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, "hugo.toml", "[[menus.main]]\npageRef = '/docs/a'\n", "data/sidebar.yaml", "- docs/ab\n- docs/a\n",
		"content/docs/a.md", page("A", "A."), "content/docs/b.md", page("B", "[a](/docs/a/)"), "content/news/n.md", page("N", "[a](/docs/a/)"))
}

func TestADryRunListsMentionsAndWritesNothing(t *testing.T) {
	s := smallSite(t)
	c := s.Reviewed("agent", access.Editor)
	c.Call("content_move", M{"from": "content/docs/a.md", "to": "content/docs/c", "dryRun": true}).Expect("change", nil, "entries", 1, "links", 3,
		"moved.0.url", "/docs/c/", "files", []string{"hugo.toml"}, "mentions.*.path", []string{"data/sidebar.yaml"}, "mentions.*.line", []int{2})
	c.Call("content_move", M{"from": "content/docs/a.md", "to": "content/docs/c", "dryRun": true, "brief": true}).
		Expect("links", 3, "samples", []any{})
	for to, code := range map[string]string{"content/docs/b.md": "SLUG_CONFLICT", "layouts/a.md": "VALIDATION_ERROR", ".git/a": "VALIDATION_ERROR", "content/docs/a/b": "VALIDATION_ERROR"} {
		c.Refused(code, "content_move", M{"from": "content/docs/a.md", "to": to})
	}
	c.Refused("VALIDATION_ERROR", "content_move", M{"from": "content/docs", "to": "layouts/docs"})
	c.Refused("NOT_FOUND", "content_move", M{"from": "data", "to": "content/data"})
	c.Call("content_move", M{"from": "content/docs/a.md", "to": "content/docs/a.md"}).Expect("entries", 0, "change", nil)
}

func TestDraftsStayPendingAndKeepTheirIDs(t *testing.T) {
	s := smallSite(t)
	c := s.Admin()
	id := c.Call("content_edit", M{"collection": "docs", "id": "b", "edits": []M{{"find": "[a]", "replace": "Unready [a]"}}}).String("id")
	unborn := c.Call("content_create", M{"collection": "docs", "data": M{"title": "New", "body": "[b](/docs/b/)\n"}})
	c.Call("content_move", M{"from": "content/docs", "to": "content/book"}).Expect("entries", 3, "collections", []string{"docs"})
	c.Call("content_get", M{"collection": "docs", "id": id}).Expect("item.url", "/book/b/", "item.data.body", "Unready [a](/book/a/)\n", "item.liveData.body", "[a](/book/a/)\n")
	c.Call("content_get", unborn.Target()).Expect("item.status", "draft", "item.path", "content/book/new.md", "item.data.body", "[b](/book/b/)\n")
	s.Expect("content/book/a.md\ncontent/book/b.md\ncontent/news/n.md", "ls-files", "content")
}

func TestRightsAndLocks(t *testing.T) {
	s := smallSite(t)
	author := s.Direct("author", access.Author)
	author.Refused("INSUFFICIENT_PERMISSIONS", "content_move", M{"from": "content/docs", "to": "content/book"})
	s.Admin().REST("POST", "/content/news/n/lock", M{})
	editor := s.Direct("editor", access.Editor)
	editor.Refused("ENTRY_LOCKED", "content_move", M{"from": "content/news", "to": "content/blog"})
	editor.Call("content_move", M{"from": "content/docs/a.md", "to": "content/docs/c.md"}).Expect("links", 2, "refused.*.path", []string{"content/news/n.md"})
	if !strings.Contains(s.Read("content/docs/c.md"), "/docs/a/") {
		t.Error("no redirect for the link that stays")
	}
}
