package translations_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

func TestMissingStaleAndCurrent(t *testing.T) {
	page := func(title, body string) string { return "---\ntitle: " + title + "\n---\n" + body + "\n" }
	s := sitetest.New(t, "hugo.toml", "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
		"content/docs/a.md", page("A", "One.\n\n[Two](/docs/b/)"), "content/docs/a.de.md", page("A", "Eins."),
		"content/docs/b.md", page("B", "B."), "content/docs/c.md", page("C", "C."), "content/docs/d.md", page("D\ndraft: true", "D."))
	c := s.Reviewed("agent", access.Editor)
	status := func(more M) sitetest.JSON {
		more["locale"] = "DE"
		return c.Call("content_translation_status", more)
	}
	edit := func(locale, find, replace string) {
		c.Call("content_edit", M{"collection": "docs", "id": "a", "locale": locale, "status": "published", "edits": []M{{"find": find, "replace": replace}}})
	}
	first := status(M{"limit": 1}).Expect("missing", 2, "stale", 0, "current", 1, "items.*.path", []string{"content/docs/b.de.md"})
	status(M{"cursor": first.String("nextCursor")}).Expect("items.*.source", []string{"content/docs/c.md"}, "nextCursor", nil)

	edit("en", "/docs/b/", "/docs/c/")
	status(M{}).Expect("stale", 0)
	edit("en", "One.", "First.")
	edit("en", "First.", "Foremost.")
	diff := status(M{"state": "stale"}).Expect("stale", 1, "items.*.path", []string{"content/docs/a.de.md"}).String("items.0.diff")
	if !strings.Contains(diff, "-One.\n+Foremost.\n") {
		t.Errorf("diff: %s", diff)
	}
	edit("de", "Eins.", "Zuerst.")
	status(M{"path": "content/docs/a.de.md"}).Expect("stale", 0, "missing", 0, "current", 1)

	draft := c.Call("content_edit", M{"collection": "docs", "id": "a", "locale": "de", "edits": []M{{"find": "Zuerst.", "replace": "Erstens."}}})
	edit("en", "Foremost.", "Last.")
	c.Call("content_publish", M{"collection": "docs", "id": draft.String("id"), "_rev": draft.String("_rev")})
	status(M{}).Expect("stale", 1) // the draft was written before that edit
	c.Refused("VALIDATION_ERROR", "content_translation_status", M{"locale": "en"})
}

func TestAReplacementTranslatesNothing(t *testing.T) {
	page := func(body string) string { return "---\ntitle: T\n---\n" + body + "\n" }
	s := sitetest.New(t, "hugo.toml", "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
		"content/docs/old.md", page("Acme is blue."), "content/docs/old.de.md", page("Acme ist blau."),
		"content/docs/fresh.md", page("Acme is here."), "content/docs/fresh.de.md", page("Acme ist hier."))
	c := s.Admin()
	expectOnlyOldIsStale := func() {
		t.Helper()
		c.Call("content_translation_status", M{"locale": "de"}).Expect("items.*.path", []string{"content/docs/old.de.md"})
	}
	s.Commit("Repaint", "content/docs/old.md", page("Acme is red."))
	s.Settle()
	for _, arguments := range []M{
		{"pattern": "Acme", "replacement": "Zenith"},
		{"pattern": "Acme", "replacement": "Zenith", "status": "published"},
		{"pattern": " ist ", "replacement": " sei ", "status": "published", "message": "Use the subjunctive"},
	} {
		c.Call("content_replace", arguments)
		expectOnlyOldIsStale()
	}
	s.Commit("Rename with a script", "content/docs/old.md", page("Apex is red."), "content/docs/old.de.md", page("Apex sei blau."),
		"content/docs/fresh.md", page("Apex is here."), "content/docs/fresh.de.md", page("Apex sei hier."))
	s.Settle()
	expectOnlyOldIsStale()
	s.Commit("Translate", "content/docs/old.de.md", page("Apex sei rot."))
	s.Settle()
	c.Call("content_translation_status", M{"locale": "de"}).Expect("current", 2)
}
