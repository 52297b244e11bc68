package changes_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// description is that of the pull request for bot/1.
func (s site) description() string {
	s.T.Helper()
	record, _ := s.App.Site.Ledger.Get("bot/1")
	service := &changes.Service{Site: s.App.Site, Checker: check.New()}
	change, _, err := service.Describe(record)
	if err != nil {
		s.T.Fatal(err)
	}
	return describe.Body(change, forge.GitHub)
}

// manyPages has "Hugo" four times in each of count pages.
func manyPages(count int) (files []string) {
	for i := range count {
		text := fmt.Sprintf("---\ntitle: Page %d\nsummary: About Hugo\n---\nHugo is fast. It is safe to delete cache %d.\n\nUse Hugo's server, or (Hugo).\n", i, i)
		files = append(files, fmt.Sprintf("content/posts/page-%03d.md", i), text+strings.Repeat("\nA paragraph that stays as it is, whatever else is edited.\n", 40))
	}
	return files
}

// withReplacement returns a site with a change that makes one replacement everywhere, and one other edit.
func withReplacement(t testing.TB, pages int) site {
	s := newSite(t, manyPages(pages)...)
	agent := s.agent("bot")
	agent.Call("content_replace", M{"pattern": "Hugo", "replacement": "Hugo SSG"})
	agent.Call("content_edit", M{"collection": "posts", "id": "page-230", "edits": []M{{"find": "is safe", "replace": "is not safe"}}})
	submit(agent)
	return s
}

func TestAGroupCountsAsTheReplacementDid(t *testing.T) {
	t.Parallel()
	const long = "[Publish a Hugo site to any of the hosts that there are]"
	const page = "---\ntitle: A\n---\nSee [Hugo], [it][Hugo] and " + long + ".\n\n[Hugo]: https://a.example\n" + long + ": https://b.example\n"
	s := newSite(t, "content/posts/a.md", page, "content/posts/b.md", page)
	agent := s.agent("bot")
	agent.Call("content_replace", M{"pattern": "Hugo", "replacement": "Hugo SSG"}).Expect("count", 4)
	agent.Call("change_get", M{"diff": false}).Expect("groups", []M{{"before": "Hugo", "after": "Hugo SSG", "count": 4, "entries": 2, "links": 6}})
	expectContains(t, s.description(), "4 times in 2 pages, and in 6 link labels")
}

func TestTheOddEditAmongHundredsComesFirst(t *testing.T) {
	t.Parallel()
	s := withReplacement(t, 320)
	agent := s.agent("bot")
	brief := agent.Call("change_get", M{"diff": false}).Expect(
		"groups", []M{{"before": "Hugo", "after": "Hugo SSG", "count": 1280, "entries": 320}},
		"others", []string{"content/posts/page-230.md"}, "diff", nil, "items", nil, "itemCount", 320)
	if size := len(brief.Text("")); size > 1000 {
		t.Errorf("it takes %d bytes", size)
	}
	agent.Call("change_get", nil).Expect("items.0.name", "posts/page-230")
	expectContains(t, s.description(), "Fits no group:\n\n- Edited `posts/page-230`", "`Hugo` → `Hugo SSG`, 1,280 times in 320 pages", "is not safe")

	reviewer := s.SignedIn("ada", access.Editor)
	overview, list, _ := strings.Cut(reviewer.Get("/admin/review/bot/1").Body, `id="items"`)
	expectContains(t, overview, "<ins> not</ins> safe", "<ins>Hugo SSG</ins>", "1,280 times in 320 pages")
	if rows, open := strings.Count(list, "<article"), strings.Count(list, `class="body"`); rows != 320 || open != 1 {
		t.Errorf("%d rows, of which %d are open", rows, open)
	}

	// The others are fetched for the commit that the page shows, and a fresh page is always of the newest.
	key, head := regexp.MustCompile(`data-key="(\w+)"`).FindAllStringSubmatch(list, -1)[319][1], brief.String("change.head")
	expectContains(t, reviewer.Get("/admin/review/bot/1?item="+key+"&head="+head).Body, "Page 319", "SSG")
	update(agent, "hello", M{"title": "Later"})
	if page := reviewer.Get("/admin/review/bot/1?item=" + key + "&head=" + head); page.Status != http.StatusConflict {
		t.Errorf("an item of a newer commit comes with %d", page.Status)
	}
	expectContains(t, reviewer.Get("/admin/review/bot/1?head="+head).Body, `data-head="`+s.Git("rev-parse", "galley/bot/1"))
}

func TestAMoveAndItsLinksAreToldOnce(t *testing.T) {
	t.Parallel()
	s := linkedSite(t)
	agent := s.agent("bot")
	moveHello(agent)
	agent.Call("content_edit", M{"collection": "posts", "id": "b", "edits": []M{{"find": "See", "replace": "Avoid"}}})
	submit(agent)
	agent.Call("change_get", M{"diff": false}).Expect("others", []string{"content/posts/b.md"}, "groups", []M{
		{"kind": "move", "before": helloPath, "after": "content/posts/greeting.md", "count": 1, "links": 2, "entries": 3},
	})
}

func TestAReviewerKeepsTheirPlace(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent, ada, bo := s.agent("bot"), s.SignedIn("ada", access.Editor), s.SignedIn("bo", access.Editor)
	update(agent, "hello", M{"title": "Howdy"})
	update(agent, "other", M{"title": "Another"})
	marks := func(page string) string {
		return fmt.Sprint(strings.Count(page, `aria-pressed="true"`), " read, ", strings.Count(page, " data-new"), " new")
	}
	digests := regexp.MustCompile(`data-digest="(\w+)"`).FindAllStringSubmatch(ada.Get("/admin/review/bot/1").Body, -1)
	ada.Do(http.MethodPost, "/admin/call/change_mark", fmt.Appendf(nil, `{"change":"bot/1","read":true,"items":[%q,%q]}`, digests[0][1], digests[1][1]))
	expectContains(t, marks(ada.Get("/admin/review/bot/1").Body), "2 read, 0 new")
	update(agent, "other", M{"title": "Yet another"})
	for range 2 { // loading the page again does not use the mark up
		expectContains(t, marks(ada.Get("/admin/review/bot/1").Body), "1 read, 1 new")
	}
	expectContains(t, marks(bo.Get("/admin/review/bot/1").Body), "0 read, 0 new")
}

// BenchmarkChangePage opens the page of a replacement in 320 pages. The live branch moves each time, so nothing is kept.
func BenchmarkChangePage(b *testing.B) {
	s := withReplacement(b, 320)
	reviewer, person := s.SignedIn("ada", access.Editor), s.Admin()
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		update(person, "other", M{"title": fmt.Sprint("Other ", i)})
		b.StartTimer()
		reviewer.Get("/admin/review/bot/1")
	}
}
