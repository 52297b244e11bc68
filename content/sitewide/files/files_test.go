package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const (
	settings = "baseURL = 'https://example.org/'\n\n[[menus.main]]\nname = 'Docs'\nurl = '/docs/'\n"
	sponsors = "\ufeff# Thanks\r\n[[banners]]\r\nname = 'Moss'\r\nlevel = 1\r\n"
	guide    = "---\ntitle: Guide\n---\nIntro about moss.\n\n## Set up\n\nOne.\n\n```\n# Not a heading\n```\n\n### Linux\n\nTwo.\n\n## Use\n\nThree.\n"
	page     = "content/docs/guide.md"
)

func hugo(t *testing.T, more ...string) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, append([]string{
		"hugo.toml", settings, "data/sponsors.toml", sponsors, page, guide, "content/docs/b.md", "---\ntitle: B\n---\nText\n",
		"layouts/single.html", "Moss {{ .Content }}", "package.json", `{"name": "moss"}`, ".github/workflows/ci.yml", "on: moss\n",
	}, more...)...).ListFiles("data/**", "hugo.*")
}

func edit(path, find, replace string) M {
	return M{"path": path, "edits": []M{{"find": find, "replace": replace}}}
}

func TestReadWholeByLinesAndBySection(t *testing.T) {
	agent := hugo(t).Reviewed("agent", access.Editor)
	agent.Call("file_read", M{"paths": []string{page, "data", "missing.md"}}).
		Expect("files.*.path", []string{page, "data/sponsors.toml", "missing.md"}, "files.0.text", guide, "files.1.text", sponsors)
	agent.Call("content_grep", M{"pattern": "Two."}).Expect("items.0.line", 16)
	agent.Call("file_read", M{"paths": []string{page}, "lines": "16"}).Expect("files.0.text", "Two.\n", "files.0.totalLines", 20)
	for _, name := range []string{"Set up", "## set UP", "set-up"} {
		agent.Call("file_read", M{"paths": []string{page}, "section": name}).Expect("files.0.lines", "6-17")
	}
	agent.Call("file_read", M{"paths": []string{page}, "headings": true}).Expect("files.0.headings", []string{"6 ## Set up", "14 ### Linux", "18 ## Use"})
	if text := agent.Refused("NOT_FOUND", "file_read", M{"paths": []string{page}, "section": "Nope"}).Text; !strings.Contains(text, "18 ## Use") {
		t.Error(text)
	}
}

func TestADraftHasTheSameLinesEverywhere(t *testing.T) {
	site := hugo(t)
	admin := site.Admin()
	admin.Call("file_edit", edit(page, "Intro about moss.", "New.\nAnd more.")).Expect("draft", true)
	admin.Call("content_grep", M{"pattern": "Two.|about", "regex": true}).Expect("items.*.line", []int{17, 4}, "items.1.live", true)
	admin.Call("file_read", M{"paths": []string{page}, "lines": "17"}).Expect("files.0.text", "Two.\n", "files.0.draft", true)
	site.Direct("reader", access.Subscriber).Call("file_read", M{"paths": []string{page}}).Expect("files.0.text", guide)
	if site.Read(page) != guide {
		t.Error("the live page has changed")
	}
}

func TestLongTextsComeInPages(t *testing.T) {
	long := "---\ntitle: Long\n---\n## Top\n" + strings.Repeat("é and so on\n", 9000) + strings.Repeat("é", 40_000)
	agent := hugo(t, "content/docs/c.md", long).Admin()
	texts := map[string]string{}
	for query := (M{"paths": []string{"content/docs/*.md"}}); query["cursor"] != ""; {
		reply := agent.Call("file_read", query)
		for i := range reply.Get("files").Value.([]any) {
			texts[reply.String(fmt.Sprintf("files.%d.path", i))] += reply.String(fmt.Sprintf("files.%d.text", i))
		}
		query["cursor"] = reply.String("nextCursor")
		if size := len(reply.Text("")); size > 80<<10 {
			t.Fatalf("a reply of %d bytes", size)
		}
	}
	if texts["content/docs/c.md"] != long || texts[page] != guide || len(texts) != 3 {
		t.Error("the pages do not add up to the files")
	}
}

func TestADataFileIsEditedByteForByte(t *testing.T) {
	site := hugo(t)
	admin := site.Admin()
	admin.Call("content_grep", M{"pattern": "Moss", "path": "data/**"}).Expect("items.0.line", 3, "notice", nil)
	admin.Call("file_edit", edit("data/sponsors.toml", "'Moss'\nlevel = 1", "'Fern'\nlevel = 2")).Expect("change", nil)
	if got := site.Read("data/sponsors.toml"); got != "\ufeff# Thanks\r\n[[banners]]\r\nname = 'Fern'\r\nlevel = 2\r\n" {
		t.Errorf("%q", got)
	}
	head := site.Head()
	if text := admin.Refused("VALIDATION_ERROR", "file_edit", edit("data/sponsors.toml", "'Fern'", "'Fern")).Text; !strings.Contains(text, "sponsors.toml:3") {
		t.Error(text)
	}
	admin.Refused("VALIDATION_ERROR", "file_edit", M{"path": "data/a.svg", "text": "<svg><script/></svg>"})
	admin.Refused("VALIDATION_ERROR", "file_edit", M{"path": "data/a.json", "text": "{}", "remove": true})
	admin.Refused("NOT_FOUND", "file_edit", M{"path": "data/a.json", "remove": true})
	admin.Call("file_edit", edit("data/sponsors.toml", "Fern", "Fern"))
	if site.Head() != head {
		t.Error("a refused or empty edit made a commit")
	}
	admin.Call("file_edit", M{"path": "data/new/a.yaml", "text": "- a\n"})
	admin.Call("file_edit", M{"path": "data/sponsors.toml", "remove": true})
	if got := site.Git("ls-files", "data"); got != "data/new/a.yaml" {
		t.Error(got)
	}
}

func TestNoListReachesCIManifestsSecretsOrLinks(t *testing.T) {
	site := hugo(t, "data/secrets.yaml", "key: moss\n", "documents/notes/a.yaml", "a: moss\n")
	if err := os.Symlink("../package.json", filepath.Join(site.Path, "data", "link.json")); err != nil {
		t.Skip(err)
	}
	site.Git("add", "data/link.json")
	site.ListFiles("**")
	admin, head := site.Admin(), site.Head()
	for _, path := range []string{"package.json", ".github/workflows/ci.yml", "data/secrets.yaml", ".galley/config.yaml", "data/../.git/config", "data/link.json"} {
		for tool, arguments := range map[string]M{"file_read": {"paths": []string{path}}, "file_edit": {"path": path, "text": "{}"}} {
			if _, failure := admin.Try(tool, arguments); failure == nil {
				t.Errorf("%s reaches %s", tool, path)
			}
		}
	}
	if found := admin.Call("content_grep", M{"pattern": `moss"|: moss|package`, "regex": true}).Text("items"); strings.Contains(found, "secrets") || strings.Contains(found, ".json") || strings.Contains(found, "ci.yml") {
		t.Error(found)
	}
	if site.Head() != head {
		t.Error("a commit was made")
	}
}

func TestTheSitesOwnFilesTakeAnEditor(t *testing.T) {
	site := hugo(t)
	author := site.Direct("author", access.Author)
	author.Refused("INSUFFICIENT_PERMISSIONS", "file_read", M{"paths": []string{"hugo.toml"}})
	author.Refused("INSUFFICIENT_PERMISSIONS", "file_edit", M{"path": "data/a.yaml", "text": "a: 1\n"})
	author.Refused("INSUFFICIENT_PERMISSIONS", "file_edit", edit(page, "One.", "Mine."))
	author.Refused("INSUFFICIENT_PERMISSIONS", "content_set", M{"entries": []M{{"path": page, "data": M{"title": "Mine"}}}})
	author.Call("content_grep", M{"pattern": "Moss"}).Expect("total", 0)
	author.Call("whoami", nil).Expect("site.files", nil, "site.generator", "Hugo")
	if notice := site.Admin().Call("content_grep", M{"pattern": "Moss", "path": "layouts"}).String("notice"); !strings.Contains(notice, "layouts/single.html") {
		t.Error(notice)
	}
	if notice := author.Call("content_grep", M{"pattern": "Moss", "path": "layouts"}).String("notice"); notice == "" || strings.Contains(notice, "single") {
		t.Error(notice)
	}
}

func TestSettingsGoToAChangeEvenFromADirectToken(t *testing.T) {
	site := hugo(t)
	admin := site.Admin()
	admin.Call("file_edit", edit("hugo.toml", "'Docs'", "'Manual'")).Expect("change", nil, "held", nil)
	head := site.Head()
	held := admin.Call("file_edit", edit("hugo.toml", "example.org", "example.com")).Expect("change.id", "admin/1")
	admin.Call("batch", M{"calls": []M{{"tool": "file_edit", "arguments": M{"path": "data/x.js", "text": "run()"}}}}).Expect("change.id", "admin/2")
	admin.Call("file_edit", M{"path": "hugo.toml", "remove": true}).Expect("change.id", "admin/3")
	if !strings.Contains(held.String("held"), "change_submit") || site.Head() != head {
		t.Error(held.Text(""))
	}
	admin.Call("change_list", nil).Expect("items.*.state", []string{"open", "open", "open"})
}

func TestAPersonsUncommittedEditStands(t *testing.T) {
	site := hugo(t)
	site.Write("hugo.toml", settings+"# mine\n")
	_, _ = site.Admin().Try("file_edit", edit("hugo.toml", "'Docs'", "'Manual'"))
	if got := site.Read("hugo.toml"); !strings.HasSuffix(got, "# mine\n") {
		t.Error(got)
	}
}

func TestPagesAsText(t *testing.T) {
	site := hugo(t)
	agent := site.Reviewed("agent", access.Editor)
	const added = "+++\ntitle = 'New'  # as written\n+++\nText\n"
	agent.Call("file_edit", M{"path": "content/docs/deep/new.md", "text": added}).Expect("url", "/docs/deep/new/", "draft", nil)
	agent.Call("file_edit", edit(page, "title: Guide", "title: Manual")).Expect("draft", nil)
	agent.Refused("VALIDATION_ERROR", "file_edit", edit(page, "title: Manual", "title: [Manual"))
	agent.Refused("VALIDATION_ERROR", "file_edit", edit(page, "title: Manual", "title: Manual\ndraft: true"))
	agent.Call("file_edit", M{"path": "content/docs/b.md", "remove": true})
	agent.Call("content_list_trashed", nil).Expect("total", 1)
	show := func(path string) string { return site.Git("show", "galley/agent/1:"+path) + "\n" }
	if show("content/docs/deep/new.md") != added || show(page) != strings.Replace(guide, "Guide", "Manual", 1) {
		t.Error(show(page))
	}
	site.Admin().Call("file_edit", M{"path": "content/docs/c.md", "text": added}).Expect("draft", true)
	site.Direct("new", access.Contributor).Refused("INSUFFICIENT_PERMISSIONS", "file_edit", M{"path": "content/docs/d.md", "text": added, "status": "published"})
}

func TestTwoConversationsKeepTheirChangesApart(t *testing.T) {
	site := hugo(t)
	agent := site.Reviewed("agent", access.Editor)
	in := func(change string, arguments M) M { arguments["change"] = change; return arguments }
	first := agent.Call("file_edit", in("new", edit(page, "One.", "First."))).String("change.id")
	second := agent.Call("file_edit", in("new", edit(page, "Three.", "Second."))).String("change.id")
	agent.Call("file_edit", in(first, edit(page, "Two.", "First again.")))
	for change, want := range map[string]int{first: 2, second: 0, "new": 0} {
		agent.Call("content_grep", M{"pattern": "First", "change": change}).Expect("total", want)
	}
}

func TestAnAgentLearnsBeforehandWhatIsHeld(t *testing.T) {
	site := hugo(t, "data/x.js", "run()")
	admin := site.Admin()
	read := admin.Call("file_read", M{"paths": []string{page, "data/sponsors.toml", "data/x.js", "hugo.toml"}}).
		Expect("files.0.holds", nil, "files.1.holds", nil, "files.2.holds", "Edits wait for a person.")
	if holds := read.String("files.3.holds"); !strings.Contains(holds, "but for") || !strings.Contains(holds, "menus") {
		t.Error(holds)
	}
	try := func(arguments M) sitetest.JSON {
		return admin.Call("batch", M{"dryRun": true, "calls": []M{{"tool": "file_edit", "arguments": arguments}}})
	}
	try(edit("hugo.toml", "'Docs'", "'Manual'")).Expect("held", nil)
	try(edit("hugo.toml", "example.org", "example.com")).Expect("held.*.path", []string{"hugo.toml"}, "change", nil)
}

func TestAListPicksOrLeavesOutWithheldPages(t *testing.T) {
	admin := hugo(t, "content/docs/soon.md", "---\ntitle: Soon\ndate: 2999-01-02\n---\n").Admin()
	admin.Call("content_list", M{"withheld": true}).Expect("items.*.path", []string{"content/docs/soon.md"}, "total", 1)
	admin.Call("content_list", M{"withheld": false, "limit": 1}).Expect("total", 2)
	admin.Call("content_list", nil).Expect("total", 3)
}
