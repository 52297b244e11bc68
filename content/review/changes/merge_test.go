package changes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestFiftyChangesMergeInAnyOrder(t *testing.T) {
	t.Parallel()
	const each = 25
	text := func(state string) string {
		return "---\ntitle: Wide\n" + numbered("f%d: "+state+"\n", each) + "---\n" + numbered("Paragraph %d is "+state+".\n\n", each)
	}
	s := newSite(t, "content/posts/wide.md", text("old"))
	agent := s.agent("bot")
	for i := range 2 * each {
		agent.Call("change_start", M{"title": "One edit"})
		if i < each {
			update(agent, "wide", M{fmt.Sprintf("f%d", i): "new"})
		} else {
			paragraph := fmt.Sprintf("Paragraph %d is ", i-each)
			agent.Call("content_edit", get(agent, "wide").Entry("field", "body", "edits", []M{{"find": paragraph + "old", "replace": paragraph + "new"}}))
		}
		submit(agent)
	}
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2 * each) {
		s.merge(fmt.Sprintf("bot/%d", i+1))
	}
	s.expectFile("content/posts/wide.md", text("new"))
	s.Stop()
	s.ExpectClean()
	s.ExpectSound()
}

func TestConflictsAreSettledOneByOne(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Ours", "summary": "Our summary", "tags": []string{"a", "ours"}, "body": "Uno.\n\nOur two.\n\nThree.\n"})
	submit(agent)
	live := func(title string) string {
		return helloWith("Hello", title, "A first post", "Their summary", "[a]", "[theirs, a]", "Two.", "Their two.", "Three.", "Tres.")
	}
	s.commit(helloPath, live("Theirs"))

	conflicts := agent.Call("change_get", M{}).Get("conflicts").Expect(
		"*.field", []string{"title", "summary", "(body)"}, "0.entry", "posts/hello", "0.change", "Ours", "0.live", "Theirs")
	title, summary, body := conflicts.String("0.id"), conflicts.String("1.id"), conflicts.String("2.id")
	s.refusesMerge(`title of posts/hello (conflict ` + title + `: "Ours" in the change, "Theirs" on main)`)
	if failure := agent.Refused("CONFLICT", "content_update", get(agent, "hello").Entry("data", M{"code": "x"})); !strings.Contains(failure.Text, "change_sync") {
		t.Fatal(failure.Text)
	}
	agent.Refused("CONFLICT", "change_sync", M{"keepChange": []string{title}})
	agent.Refused("VALIDATION_ERROR", "change_sync", M{"keepChange": []string{title}, "keepLive": []string{title}})

	s.commit(helloPath, live("Newer")) // the choice was about another value
	choice := M{"keepChange": []string{title}, "keepLive": []string{summary, body}}
	agent.Refused("CONFLICT", "change_sync", choice)
	choice["keepChange"] = []string{agent.Call("change_get", M{}).String("conflicts.0.id")}
	agent.Call("change_sync", choice)
	s.merge("bot/1")
	s.expectFile(helloPath, "---\ntitle: Ours # shown in lists\nsummary: Their summary\ntags: [theirs, a, ours]\n---\nUno.\n\nTheir two.\n\nTres.\n")
}

func TestTwoEntriesPublishedUnderOneSlug(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	create := func(c *sitetest.Client, title string) sitetest.JSON {
		return c.Call("content_create", M{"collection": "posts", "slug": "news", "status": "published", "data": M{"title": title}})
	}
	ours := create(agent, "Ours")
	create(s.Admin(), "Theirs")
	s.refusesMerge("posts/news")
	conflict := []string{agent.Call("change_get", M{}).String("conflicts.0.id")}
	agent.Refused("CONFLICT", "change_sync", M{"keepChange": conflict})
	agent.Call("change_sync", M{"keepLive": conflict})
	s.refusesMerge(`both have the slug "news"`)
	agent.Call("content_update", agent.Call("content_get", ours.Target()).Entry("slug", "more-news"))
	submit(agent).Expect("published", []string{"posts/more-news"}, "findings", nil)
	s.merge("bot/1")
	s.expectFile("content/posts/news.md", "---\ntitle: Theirs\n---\n")
	s.expectFile("content/posts/more-news.md", "---\ntitle: Ours\n---\n")
}

func TestAMergeThatWouldBreakTheSiteIsRefused(t *testing.T) {
	t.Parallel()
	publish := func(slug string, data M) func(*sitetest.Client) {
		return func(c *sitetest.Client) { c.Call("content_publish", update(c, slug, data).Entry()) }
	}
	trash := func(c *sitetest.Client) { c.Call("content_delete", get(c, "other").Target()) }
	draft := func(c *sitetest.Client) {
		c.Call("content_create", M{"collection": "posts", "slug": "twin", "data": M{"title": "Twin"}})
	}
	for name, c := range map[string]struct {
		onChange, onMain func(*sitetest.Client)
		want             string
	}{
		"reference to what main deleted": {publish("hello", M{"next": "other"}), trash, `next refers to "other"`},
		"deleting what main refers to":   {trash, publish("hello", M{"next": "other"}), `next refers to "other"`},
		"one unique value twice":         {publish("hello", M{"code": "x"}), publish("other", M{"code": "x"}), "code must be unique"},
		"one slug twice":                 {draft, draft, `both have the slug "twin"`},
		"a draft of what main trashed":   {func(c *sitetest.Client) { update(c, "other", M{"title": "Lost"}) }, trash, "is in the trash"},
		"a rule that main has added": {publish("hello", M{"summary": "Rather too long for it"}), func(c *sitetest.Client) {
			c.Call("schema_update_field", M{"collection": "posts", "fieldSlug": "summary", "validation": M{"maxLength": 15}})
		}, "summary"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			c.onChange(s.agent("bot"))
			c.onMain(s.Admin())
			s.refusesMerge(c.want)
			s.Stop()
			s.ExpectClean()
		})
	}
}

func TestOnlyNewFaultsCount(t *testing.T) {
	t.Parallel()
	s := newSite(t, "content/posts/odd.md", "---\ntitle: Odd\nnext: nowhere\n---\n", "content/posts/broken.md", "---\ntitle: [\n---\n")
	agent := s.agent("bot")
	update(agent, "odd", M{"summary": "Still odd"})
	submit(agent).Expect("findings", nil)
	s.Git("checkout", "-q", "galley/bot/1")
	s.Commit("Slip", helloPath, "---\ntitle: Hello\ntags: [\n---\n")
	s.Git("checkout", "-q", "main")
	gittest.Eventually(t, "the slip shows", func() bool { return agent.Call("change_get", M{}).String("findings.0.path") == helloPath })
	s.refusesMerge(helloPath + ":")
}

func TestAMergeKeepsAHandEdit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.agent("bot")
	update(agent, "hello", M{"title": "Hi"})
	submit(agent)
	s.Write(helloPath, helloWith("Two.", "By hand."))
	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("Two.", "By hand.", "Hello", "Hi"))
}

func TestFilesMergeByNodeAndKeepTheirBytes(t *testing.T) {
	t.Parallel()
	const tree = "root:\n  children:\n    - id: a # first\n      text:   'one'\n    - id: b\n      text: two\n"
	for name, c := range map[string]struct {
		path, base       string
		onChange, onMain [2]string
	}{
		"neighbouring nodes":      {"data/tree.yaml", tree, [2]string{"'one'", "'uno'"}, [2]string{"    - id: b\n", "    - id: c\n      text: new\n    - id: b\n"}},
		"CRLF and a BOM":          {"content/posts/windows.md", "\ufeff" + strings.ReplaceAll(hello, "\n", "\r\n"), [2]string{"Hello", "Hi"}, [2]string{"A first", "The first"}},
		"TOML":                    {"content/posts/toml.md", "+++\ntitle='A'\nsummary  = \"B\"\n+++\nNo last line end", [2]string{"'A'", "'C'"}, [2]string{`"B"`, `"D"`}},
		"a file of no known kind": {"data/list.txt", "a\nb\n", [2]string{"a", "c"}, [2]string{"b", "d"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			with := func(text string, edit [2]string) string { return strings.Replace(text, edit[0], edit[1], 1) }
			dir := repository(t, c.path, c.base)
			dir.Git("checkout", "-qb", "galley/bot/1")
			dir.Commit("Propose", c.path, with(c.base, c.onChange))
			dir.Git("checkout", "-q", "main")
			dir.Commit("Meanwhile", c.path, with(c.base, c.onMain))
			s := serve(dir)
			s.merge("bot/1")
			s.expectFile(c.path, with(with(c.base, c.onChange), c.onMain))
		})
	}
}

func TestAChangeIsValidatedAgainstItsOwnSchema(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.Reviewed("bot", access.Admin)
	agent.Call("schema_create_collection", M{"slug": "authors", "label": "Authors"})
	agent.Call("schema_create_field", M{"collection": "authors", "slug": "title", "label": "Name", "type": "string"})
	agent.Call("schema_create_field", M{"collection": "posts", "slug": "by", "label": "By", "type": "reference", "options": M{"collection": "authors"}})
	agent.Call("content_create", M{"collection": "authors", "slug": "staff", "data": M{"title": "Staff"}})
	update(agent, "hello", M{"by": "staff"})
	submit(agent).Expect("findings", nil, "leftAsDrafts", nil)
	agent.Call("change_get", M{}).Expect("items.*.name", []string{"authors/staff", "posts/hello", ".galley/schema/collections/authors.yaml", ".galley/schema/collections/posts.yaml"})
	s.merge("bot/1")
	s.expectFile(helloPath, helloWith("[a]\n", "[a]\nby: staff\n"))
}

func TestAHiddenConflictsIDConfirmsNoGuess(t *testing.T) {
	t.Parallel()
	idOn := func(s site) (agent *sitetest.Client, id string) {
		agent = s.Reviewed("bot", access.Editor, access.ContentWrite)
		agent.Call("content_update", get(s.Admin(), "hello").Entry("data", M{"title": "Ours"}, "status", "published"))
		s.commit(helloPath, helloWith("Hello", "Theirs"))
		return agent, agent.Call("change_get", M{}).Expect("conflicts.0.live", core.Withheld).String("conflicts.0.id")
	}
	s := newSite(t)
	agent, id := idOn(s)
	if _, elsewhere := idOn(newSite(t)); id == elsewhere {
		t.Fatalf("the same values give the id %s on another site", id)
	}
	plain := s.agent("bot").Call("change_get", M{}).Expect("conflicts.0.live", "Theirs").String("conflicts.0.id")
	agent.Refused("CONFLICT", "change_sync", M{"keepLive": []string{plain}})
	agent.Call("change_sync", M{"keepLive": []string{id}})
}
