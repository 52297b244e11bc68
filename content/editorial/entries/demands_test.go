package entries_test

import (
	"regexp"
	"strings"
	"testing"
)

// materialBlog has dates of two shapes, so that their field is json.
func materialBlog(t *testing.T) fixture {
	t.Helper()
	return adopted(t, "mkdocs.yml", "site_name: A\nplugins:\n  - blog: {categories_allowed: [News]}\n", "docs/index.md", "# Home\n",
		"docs/blog/.authors.yml", "authors:\n  kim: {name: Kim}\n",
		"docs/blog/posts/one.md", "---\ndate: 2026-03-01\nauthors: [kim]\ncategories: [News]\nreadtime: 2\n---\n# One\n",
		"docs/blog/posts/two.md", "---\ndate:\n  created: 2026-03-02\n  updated: 2026-04-01\n---\n# Two\n",
		"docs/blog/posts/quoted.md", "---\ndate: \"2026-03-03\" # by hand\n---\n# Quoted\n")
}

func TestAPostGetsTheDateThatItsGeneratorDemands(t *testing.T) {
	d := materialBlog(t)
	d.post("Now", nil)
	if got := d.Read("docs/blog/posts/now.md"); !regexp.MustCompile(`(?m)^date: \d{4}-\d\d-\d\dT\d\d:\d\d:00Z$`).MatchString(got) {
		t.Errorf("a post without a date is\n%s", got)
	}
	d.post("Day", M{"date": "2026-01-03"}).Expect("item.url", "/blog/2026/01/03/day/")
	d.expectIn("docs/blog/posts/day.md", "date: 2026-01-03\n")
	d.post("Table", M{"date": M{"created": "2026-01-03"}})
	d.expectIn("docs/blog/posts/table.md", "date:\n  created: 2026-01-03\n")
	d.get("two").Expect("item.publishedAt", "2026-03-02T00:00:00.000Z")

	d.Call("content_update", d.get("quoted").Entry("data", M{"readtime": 3}, "status", "published"))
	d.expectIn("docs/blog/posts/quoted.md", "date: \"2026-03-03\" # by hand\n")
	d.Call("content_update", d.get("quoted").Entry("data", M{"date": "2026-03-03"}, "status", "published"))
	d.expectIn("docs/blog/posts/quoted.md", "date: 2026-03-03 # by hand\n")

	d.Call("content_create", M{"collection": "pages", "slug": "plain", "status": "published", "data": M{"body": "Text\n"}})
	d.expectFile("docs/plain.md", "Text\n")
}

func TestAPostThatWouldStopTheBuildIsNotPublished(t *testing.T) {
	d := materialBlog(t)
	for _, c := range []struct {
		data M
		want string
	}{
		{M{"date": nil}, "date must say when"},
		{M{"date": M{"updated": "2026-01-03"}}, "date must say when"},
		{M{"date": "2026-01-03T09:30"}, "date must be such as"},
		{M{"date": M{"created": "2026-01-03", "updated": "soon"}}, "date must be such as"},
		{M{"authors": []string{"Lee"}}, `authors must be among those in docs/blog/.authors.yml (kim), which "Lee"`},
		{M{"categories": []string{"Olds"}}, `categories must be among those in categories_allowed (News)`},
		{M{"date": "2026-02-30"}, "date must be such as"},
		{M{"readtime": 2.5}, "readtime must be a whole number"},
	} {
		refusal := d.Refused("VALIDATION_ERROR", "content_update", d.get("one").Entry("data", c.data, "status", "published"))
		if !strings.Contains(refusal.Text, c.want) {
			t.Errorf("%v: %s", c.data, refusal.Text)
		}
	}
}

func TestWhatAPostMustHaveDependsOnItsBlog(t *testing.T) {
	d := adopted(t, "mkdocs.yml", "site_name: A\nplugins:\n  - meta\n  - blog: {post_excerpt: required}\n",
		"docs/index.md", "# Home\n", "docs/blog/posts/old/.meta.yml", "date: 2020-01-01\n",
		"docs/blog/posts/one.md", "---\ndate: 2026-03-01\n---\n# One\n\n<!-- more -->\n",
		"docs/blog/posts/idea.md", "---\ndate: 2026-03-02\ndraft: true\n---\n# Idea\n")
	for want, data := range map[string]M{"(none so far)": {"authors": []string{"kim"}}, "<!-- more -->": {"body": "# One\n"}} {
		refusal := d.Refused("VALIDATION_ERROR", "content_update", d.get("one").Entry("data", data, "status", "published"))
		if !strings.Contains(refusal.Text, want) {
			t.Errorf("%v: %s", data, refusal.Text)
		}
	}

	// The plugin reads the date of a draft in its folder, but does not look up its authors.
	d.Refused("VALIDATION_ERROR", "content_update", d.get("idea").Entry("data", M{"date": nil}))
	d.Call("content_update", d.get("idea").Entry("data", M{"authors": []string{"kim"}}))

	const body = "# Old\n\n<!-- more -->\n"
	d.Call("content_create", M{"collection": "posts", "slug": "old/a", "status": "published", "data": M{"body": body, "pin": true}})
	d.expectFile("docs/blog/posts/old/a.md", "---\npin: true\n---\n"+body)
}
