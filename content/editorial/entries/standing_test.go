package entries_test

import "testing"

func TestStatusFollowsWhatOtherFilesSay(t *testing.T) {
	const section, plan = "content/posts/_index.md", "content/posts/plan.md"
	d := adopted(t, "hugo.toml", "", section, page, plan, page, "content/posts/loud.md", "---\nDraft: true\n---\n",
		"content/posts/later.md", "---\ndate: 2099-01-02\n---\n")
	d.get("later").Expect("item.status", "published", "item.withheld", "it is dated in the future, 2099-01-02T00:00:00Z")
	d.Call("content_publish", d.get("loud").Entry())
	d.expectFile("content/posts/loud.md", "---\nDraft: false\n---\n")

	d.Commit("Hide the section", section, "---\ncascade: {draft: true}\n---\n", "hugo.toml", "uglyURLs = true\n")
	d.Settle()
	hidden := d.get("plan").Expect("item.status", "draft", "item.url", "/posts/plan.html")
	d.Call("content_publish", hidden.Entry()).Expect("item.status", "published")
}

func TestADraftThatNoKeyCanPublish(t *testing.T) {
	d := adopted(t, "mkdocs.yml", "draft_docs: wip.md\n", "docs/posts/wip.md", page)
	d.Refused("CONFLICT", "content_publish", d.get("wip").Expect("item.status", "draft").Entry())
}
