package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAConflictIsSettledFromTheCommandLine(t *testing.T) {
	for flag, want := range map[string]string{"--keep-change": "Hello, reader", "--keep-live": "Hello, all"} {
		site := sitetest.Init(gittest.New(t), fixtures.Starter())
		run := func(args ...string) {
			t.Helper()
			if out, err := inProcess(t, site, args...); err != nil {
				t.Fatal(args, out, err)
			}
		}
		const edit = `{"id": "hello", "field": "title", "status": "published", "edits": [{"find": "world", "replace": `
		run("call", "content_edit", edit+`"reader"}], "change": "new"}`)
		run("call", "content_edit", edit+`"all"}]}`)
		change := strings.TrimPrefix(site.Git("branch", "--list", "--format=%(refname:short)", "galley/*"), "galley/")

		_, refusal := inProcess(t, site, "change", "resolve", change)
		if refusal == nil {
			t.Fatal("it was settled without a choice")
		}
		run("change", "resolve", change, flag, regexp.MustCompile(`[0-9a-f]{12}`).FindString(refusal.Error()))
		if text := site.Git("show", "galley/"+change+":content/posts/hello.md"); !strings.Contains(text, want) {
			t.Errorf("%s gives\n%s", flag, text)
		}
	}
}
