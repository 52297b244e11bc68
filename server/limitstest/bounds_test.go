package limitstest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func pageOf(lines int) string {
	return "---\ntitle: Long\n---\n" + numbered("line § has some ordinary words in it, and then a few more\n", lines)
}

func TestAPageOfAListEndsAtItsSize(t *testing.T) {
	var files []string
	for i := range 7 {
		files = append(files, fmt.Sprintf("content/posts/p%d.md", i), pageOf(25_000))
	}
	reader := sitetest.New(t, files...).Admin()
	arguments := sitetest.M{"collection": "posts", "limit": 100, "markdown": true}
	var sizes []int
	for more := true; more; {
		page := reader.Call("content_list", arguments)
		sizes = append(sizes, len(page.Get("items").Value.([]any)))
		arguments["cursor"] = page.String("nextCursor")
		more = arguments["cursor"] != ""
	}
	if fmt.Sprint(sizes) != "[3 3 1]" {
		t.Errorf("pages of %v entries", sizes)
	}
	titles := reader.Call("content_list", sitetest.M{"collection": "posts", "fields": []string{"title"}})
	titles.Expect("items.6.data.title", "Long", "nextCursor", nil)
}

func TestAWriteHoldsOnlyTheLastVersionsOfAFile(t *testing.T) {
	s := sitetest.New(t, "content/posts/long.md", pageOf(17_000))
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	request, text, grown := core.Request{Caller: access.Owner("Owner", true), Long: true}, pageOf(17_000), 0
	_, _, err := core.Write(t.Context(), s.App.Site, request, func(tx *core.Tx) (core.Reply[struct{}], error) {
		before := heap()
		for i := range 100 {
			if err := tx.Put("content/posts/long.md", fmt.Sprintln(text, i)); err != nil {
				return nil, err
			}
			if err := tx.Refresh(); err != nil {
				return nil, err
			}
		}
		grown = heap() - before
		return core.Returns(struct{}{}), nil
	})
	if err != nil || grown > 60<<20 || !strings.HasSuffix(s.Read("content/posts/long.md"), " 99\n") {
		t.Errorf("100 versions of 1 MB hold %d MB; error %v", grown>>20, err)
	}
}

func TestABatchLeavesOutTheResultsPastItsSize(t *testing.T) {
	agent := sitetest.New(t, "content/posts/long.md", pageOf(25_000)).Admin()
	entry := agent.Call("content_get", sitetest.M{"collection": "posts", "id": "long", "markdown": true})
	var calls []sitetest.M
	for i := range 5 {
		arguments := entry.Entry("data", sitetest.M{"title": fmt.Sprint("Title ", i)}, "markdown", true, "status", "published")
		calls = append(calls, sitetest.M{"tool": "content_update", "arguments": arguments})
	}
	agent.Call("batch", sitetest.M{"calls": calls, "whole": true}).Expect("results.0.item.data.title", "Title 4", "results.4", sitetest.M{"omitted": true})
}

func TestAPageUnderTheLimitCanHaveADraft(t *testing.T) {
	agent := sitetest.New(t, "content/posts/long.md", pageOf(85_000)).Admin()
	edits := []sitetest.M{{"find": "line 7 has", "replace": "line 7 had"}}
	diff := agent.Call("content_edit", sitetest.M{"collection": "posts", "id": "long", "edits": edits}).String("diff")
	if !strings.Contains(diff, "+line 7 had") {
		t.Errorf("the diff is %q", diff)
	}
}

func TestATextThatCannotBeReadFailsOnlyItsCall(t *testing.T) {
	var files []string
	for i := range 300 { // enough for the check to use several goroutines
		files = append(files, fmt.Sprintf("content/posts/p%d.md", i), pageOf(40)+fmt.Sprint("![](/missing", i, ".png)\n"))
	}
	dir := sitetest.Init(gittest.New(t, files...), nil).Clone("--bare", "--no-local")
	sitetest.Serve(dir, app.Options{}).Stop() // which fills the cache of texts
	agent := sitetest.Serve(dir, app.Options{}).Admin()
	for _, pattern := range []string{"objects/pack/*.pack", "galley/texts.*"} {
		names, _ := filepath.Glob(filepath.Join(dir.Path, pattern)) // the pattern is sound
		for _, name := range names {
			garble(t, name)
		}
	}
	agent.Refused("STORAGE_ERROR", "content_check", sitetest.M{})
	agent.Call("schema_list_collections", sitetest.M{}).Expect("items.0.slug", "posts")
}

// garble overwrites a file in place, so that a process which has it open sees that too.
func garble(t *testing.T, name string) {
	info, err := os.Stat(name)
	if err == nil {
		err = os.Chmod(name, 0o600)
	}
	if err == nil {
		err = os.WriteFile(name, make([]byte, info.Size()), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
