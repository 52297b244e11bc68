package describe_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
)

// TestMain makes the property test repeatable; the flag still overrides the seed.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	forgetest.Main(m)
}

func TestBody(t *testing.T) {
	change := describe.Change{
		Author: "scribe", For: "owner", Summary: "Shorter intro.\r\n\r\nPrices are from May.", Submitted: true,
		MergeAt: time.Date(2027, 3, 2, 9, 0, 0, 0, time.UTC),
		Items: []describe.Item{
			{Name: "posts/hello", Title: "Hello, moss", Action: describe.Edited, Live: true, Fields: []describe.Field{
				{Name: "body", Before: "One\r\nTwo\r\n", After: "One\r\n2\u202e\r\n"},
				{Name: "title", Before: "Hello", After: "Hello, moss"},
				{Name: "tags", After: "[moss]"},
				{Name: "same", Before: "x", After: "x"},
			}},
			{Name: "media/moss.png", Note: "image/png, 12 KB", Action: describe.Added},
			{Name: "posts/new", From: "posts/old", Action: describe.Moved, Live: true},
		},
		Findings: []describe.Finding{{Warning: true, Path: "media/moss.png", Message: "no alt text"}, {Path: "content/posts/new.md", Line: 3, Message: "unknown author"}},
	}
	want, err := os.ReadFile("testdata/body.md")
	if err != nil {
		t.Fatal(err)
	}
	if got := describe.Body(change, forge.GitHub) + "\n"; got != string(want) {
		t.Errorf("got:\n%s", got)
	}
	if got := describe.Title(change); got != "Edited posts/hello, and 2 more" {
		t.Errorf("title %q", got)
	}
}

func TestLongChangesAreCutFairly(t *testing.T) {
	change := describe.Change{Summary: strings.Repeat("A long summary.\n", 10_000)}
	for i := range 30 {
		change.Items = append(change.Items, describe.Item{Name: fmt.Sprint("posts/long-", i), Fields: []describe.Field{{Name: "body", After: strings.Repeat("Ünïcödé line\n", 2000)}}})
	}
	change.Items = append(change.Items, describe.Item{Name: "posts/small", Fields: []describe.Field{{Name: "price", Before: "5", After: "500"}}})
	body := describe.Body(change, forge.GitHub)
	if size := forge.GitHub.MaxBody(); len(body) > size || len(body) < size*9/10 || !strings.Contains(body, "`5` → `500`") || strings.Count(body, "The rest is in the diff") != 30 {
		t.Errorf("%d bytes, ending:\n%s", len(body), body[len(body)-500:])
	}

	change.Items = slices.Repeat([]describe.Item{{Name: "posts/p", Action: describe.Edited, Live: true, Fields: []describe.Field{{Name: "a", After: "b"}}}}, 10_000)
	change.Findings = slices.Repeat([]describe.Finding{{Message: "wrong"}}, 10_000)
	body = describe.Body(change, forge.Gitea)
	if left := fmt.Sprintf("And %d more", 10_000-strings.Count(body, "### ")); len(body) > forge.Gitea.MaxBody() || !strings.Contains(body, left) || !strings.Contains(body, "10,000 errors") {
		t.Errorf("%d bytes, ending:\n%s", len(body), body[len(body)-500:])
	}
}

var tricks = []string{
	"@reviewer", ".@reviewer", "_@reviewer_", "&#64;reviewer", "@\x00reviewer", "#1", "!1", "Closes #1", "reviewer/site#1", " fixes https://forge.test/o/r/issues/1",
	"\n/merge\n", "\r/approve", "\n    /close", "<img src=x>", "<details>", "<!--", "</code></pre><h1>", "![a](https://pixel.test/a.png)", "[docs](https://other.test)",
	"[a]: https://other.test", "[[wiki]]", "[^1]", "https://other.test/a", "www.other.test", "a@other.test", "<https://other.test>", ":+1:", ":smile:",
	"`", "``", "\n```\n", "\n````\n# Heading\n", "\n~~~\n", "\\", "\\`", "$x$", "\n$$\nx\n$$\n", "**", "~~gone~~", "\n- [ ] task", "\n1. one", "\n---\n", "\n===\n",
	"\n| a |\n|---|\n", "\n> [!NOTE]\n", "\n\n## Checks\n\n", "\u202e", "\xff", " ", "\n", "word",
}

func everywhere(text string) describe.Change {
	text = "x " + text
	return describe.Change{
		Title: text, Summary: text, Author: text, For: text,
		Items: []describe.Item{{Name: text, Title: text, Note: text, From: text, Action: describe.Edited, Live: true, Fields: []describe.Field{
			{Name: text, Before: strings.ReplaceAll(text, "\n", " ")[:min(len(text), 60)], After: "y"},
			{Name: text, Before: "one\n", After: strings.ReplaceAll(text[2:], "\x00", "") + "\ntwo\n"},
		}}},
		Findings: []describe.Finding{{Path: text, Message: text}},
	}
}

// structure lists a page's elements, but for those that break or colour text.
func structure(page string) string {
	var tags []string
	for tokens, inCode := html.NewTokenizer(strings.NewReader(page)), false; tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Data == "pre" && token.Type != html.TextToken {
			inCode = token.Type == html.StartTagToken
		}
		isPlain := token.Data == "p" || token.Data == "br" || (inCode && token.Data == "span")
		if token.Type != html.TextToken && token.Type != html.EndTagToken && !isPlain {
			tags = append(tags, token.Data)
		}
	}
	return strings.Join(tags, " ")
}

func TestUsersTextStaysText(t *testing.T) {
	render := func(c describe.Change) string {
		var page strings.Builder
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Convert([]byte(describe.Body(c, forge.GitHub)), &page); err != nil {
			t.Fatal(err)
		}
		return page.String()
	}
	want := structure(render(everywhere("plain")))
	rapid.Check(t, func(t *rapid.T) {
		change := everywhere(strings.Join(rapid.SliceOfN(rapid.SampledFrom(tricks), 1, 30).Draw(t, "text"), ""))
		body, title := describe.Body(change, forge.GitHub), describe.Title(change)
		if got := structure(render(change)); got != want {
			t.Fatalf("got  %s\nwant %s\n%s", got, want, body)
		}
		for _, live := range []string{"\n/", "\r", "#1", "fixes https:", "@r", "\u202e"} {
			if strings.Contains(title+body, live) {
				t.Fatalf("%q in:\n%s\n%s", live, title, body)
			}
		}
		if utf8.RuneCountInString(title) > forge.MaxTitle || !utf8.ValidString(title+body) {
			t.Fatalf("title %q", title)
		}
	})
}

func TestGiteaShowsUsersTextAsText(t *testing.T) {
	host := forgetest.New(t, forge.Gitea)
	if raw := structure(host.Rendered("@reviewer and #1 https://other.test :smile:")); raw != "a a a span" {
		t.Fatalf("Gitea should act on unguarded text, but made: %s", raw)
	}
	want := structure(host.Rendered(describe.Body(everywhere("plain"), forge.Gitea)))
	for _, trick := range tricks {
		page := host.Rendered(describe.Body(everywhere(trick), forge.Gitea))
		if got := structure(page); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", trick, got, want)
		}
	}
}
