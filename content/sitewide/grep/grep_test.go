package grep_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const (
	alpha = "---\ntitle: 'The colour wheel' # kept\nslug: colour\ndescription: >-\n  A colour for\n  each day\n---\nOne colour, two colour.\n\n`colour` [colour](/colour/)\n\n```\ncolour\n```\n"
	beta  = "---\r\ntitle: Beta\r\n---\r\nFirst.\r\n\r\nColourful colour\r\n"
)

func newSite(t *testing.T) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, "hugo.toml", "title = 'x'\n", "content/docs/alpha.md", alpha, "content/docs/beta.md", beta,
		"content/notes/hidden.md", "---\ntitle: Hidden\ndraft: true\n---\nA secret colour.\n", "README.md", "colour\n")
}

func places(found sitetest.JSON) (list []string) {
	for i := range found.Get("items").Value.([]any) {
		item := found.Get(fmt.Sprint("items.", i))
		list = append(list, item.String("path")+":"+item.Text("line"))
	}
	return list
}

func TestGrepAgreesWithGitAcrossPages(t *testing.T) {
	s := newSite(t)
	s.Commit("Break a page", "content/docs/broken.md", "---\ntitle: [colour\n---\n")
	s.Settle()
	var want, got []string
	for line := range strings.Lines(s.Git("grep", "-n", "colour", "--", "content")) {
		parts := strings.SplitN(line, ":", 3)
		want = append(want, parts[0]+":"+parts[1])
	}
	c := s.Admin()
	for arguments := (M{"pattern": "colour", "limit": 4}); arguments["cursor"] != ""; {
		page := c.Call("content_grep", arguments).Expect("total", len(want), "entries", 4)
		got, arguments["cursor"] = append(got, places(page)...), page.String("nextCursor")
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGrepSelections(t *testing.T) {
	s := newSite(t)
	c := s.Admin()
	for _, test := range []struct {
		arguments M
		want      string
	}{
		{M{"pattern": "colour$", "regex": true, "path": "**/b*.md"}, "beta.md:6"},
		{M{"pattern": "COLOURFUL", "ignoreCase": true}, "beta.md:6"},
		{M{"pattern": "Colour", "word": true}, ""},
		{M{"pattern": "First.\n\nCol"}, "beta.md:4"},
		{M{"pattern": "colour", "field": "title"}, "alpha.md:2"},
		{M{"pattern": "colour", "field": "body", "path": "content/docs/alpha.md", "skip": []string{"code"}}, "alpha.md:8 alpha.md:10"},
		{M{"pattern": "colour", "collection": "notes"}, "content/notes/hidden.md:5"},
		{M{"pattern": "colour", "locale": "fr"}, ""},
	} {
		if got := strings.ReplaceAll(strings.Join(places(c.Call("content_grep", test.arguments)), " "), "content/docs/", ""); got != test.want {
			t.Errorf("%v: got %q, want %q", test.arguments, got, test.want)
		}
	}
	c.Refused("VALIDATION_ERROR", "content_grep", M{"pattern": "(?=a)", "regex": true})
	c.Refused("VALIDATION_ERROR", "content_grep", M{"pattern": "a", "path": "[a"})
	c.Refused("NOT_FOUND", "content_grep", M{"pattern": "a", "collection": "none"})
	c.Refused("INVALID_CURSOR", "content_grep", M{"pattern": "a", "cursor": "!"})

	c.Call("content_edit", M{"collection": "docs", "id": "beta", "edits": []M{{"find": "First.", "replace": "A secret."}}})
	c.Call("content_grep", M{"pattern": "secret"}).Expect("total", 2, "items.0.draft", true)
	s.Direct("reader", access.Subscriber).Call("content_grep", M{"pattern": "secret"}).Expect("total", 0)
}

func TestAReviewedReplaceChangesThoseWordsOnly(t *testing.T) {
	s := newSite(t)
	editor, agent := s.Admin(), s.Reviewed("agent", access.Editor)
	editor.Call("content_edit", M{"collection": "docs", "id": "beta", "edits": []M{{"find": "First.", "replace": "Unready colour."}}})
	before := s.Head()
	arguments := M{"pattern": "colour", "replacement": "hue", "collection": "docs", "dryRun": true}
	dry := agent.Call("content_replace", arguments).Expect("count", 6, "entries", 2, "skipped", 4, "change", nil, "inDrafts", []string{"content/docs/beta.md"})
	if !strings.Contains(dry.String("samples.0"), "+One hue, two hue.") {
		t.Errorf("samples: %s", dry.Text("samples"))
	}
	arguments["dryRun"], arguments["expect"] = false, 5
	agent.Refused("CONFLICT", "content_replace", arguments)
	arguments["expect"], arguments["brief"] = 6, true
	branch := agent.Call("content_replace", arguments).Expect("samples", []any{}).String("change.branch")
	if s.Head() != before || s.Git("rev-parse", branch+"^") != before || s.Git("diff", "--name-only", before, branch) != "content/docs/alpha.md\ncontent/docs/beta.md" {
		t.Fatal(s.Git("log", "--all", "--stat"))
	}
	for file, want := range map[string]string{
		"alpha": strings.NewReplacer("The colour", "The hue", "A colour", "A hue", "One colour, two colour", "One hue, two hue", "[colour]", "[hue]").Replace(alpha),
		"beta":  strings.Replace(beta, " colour", " hue", 1),
	} {
		if got := s.Git("show", branch+":content/docs/"+file+".md"); got+"\n" != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADirectReplaceStagesUnlessToldToPublish(t *testing.T) {
	s := newSite(t)
	c, arguments := s.Admin(), M{"pattern": `(\w+), two`, "regex": true, "replacement": "${1}: three"}
	c.Call("content_replace", arguments).Expect("count", 1, "staged", 1)
	if s.Read("content/docs/alpha.md") != alpha {
		t.Error("the live file has changed")
	}
	arguments["status"] = "published"
	c.Call("content_replace", arguments).Expect("count", 1, "staged", nil)
	if !strings.Contains(s.Read("content/docs/alpha.md"), "One colour: three colour.") || s.Git("ls-files", ".galley/drafts") != "" {
		t.Error(s.Git("show"))
	}
	head := s.Head()
	if c.Call("content_replace", arguments).Expect("count", 0); s.Head() != head {
		t.Error("a replacement of nothing made a commit")
	}
	arguments["replacement"] = "$1x"
	c.Refused("VALIDATION_ERROR", "content_replace", arguments)
	c.Call("content_replace", M{"pattern": "Beta", "replacement": "Yes: no", "status": "published"})
	c.Call("content_get", M{"collection": "docs", "id": "beta"}).Expect("item.data.title", "Yes: no")
}

func TestWhatMayNotBeChangedIsReported(t *testing.T) {
	s := newSite(t)
	author, arguments := s.Direct("author", access.Author), M{"pattern": "colour", "replacement": "hue", "collection": "docs"}
	author.Call("content_create", M{"collection": "docs", "data": M{"title": "Own colour"}})
	author.Call("content_replace", arguments).Expect("count", 1, "refusedTotal", 2, "refused.0.code", "INSUFFICIENT_PERMISSIONS")
	if status, reply := s.Admin().REST("POST", "/content/docs/beta/lock", M{}); status != 200 {
		t.Fatal(reply.Text(""))
	}
	editor := s.Direct("editor", access.Editor)
	editor.Call("content_replace", arguments).Expect("entries", 1, "refused.*.code", []string{"ENTRY_LOCKED"})
	arguments["overrideLock"] = true
	editor.Call("content_replace", arguments).Expect("entries", 1, "refused", nil)
}

func TestAReplaceSeesWhatLandedSinceItsSearch(t *testing.T) {
	s := newSite(t)
	s.Admin().Call("batch", M{"calls": []M{
		{"tool": "content_edit", "arguments": M{"collection": "docs", "id": "beta", "status": "published", "edits": []M{{"find": "First.", "replace": "New colour."}}}},
		{"tool": "content_replace", "arguments": M{"pattern": "colour", "replacement": "hue", "path": "content/docs/beta.md", "status": "published", "expect": 2}},
	}})
	if got := s.Read("content/docs/beta.md"); !strings.HasSuffix(got, "New hue.\r\n\r\nColourful hue\r\n") {
		t.Errorf("got %q", got)
	}
}
