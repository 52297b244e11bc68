package app_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

func TestAPageWithADraftCanBeReadOnce(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	const path = "content/docs/a.md"
	admin := sitetest.New(t, "hugo.toml", "title = 'A'\n", path, "---\ntitle: A\n---\nOld.\n\nUnchanged.\n").Admin()
	admin.Call("content_edit", M{"id": path, "edits": []M{{"find": "Old", "replace": "New"}}})
	for tool, arguments := range map[string]M{
		"content_get": {"id": path, "brief": true, "fields": []string{"body"}},
		"file_read":   {"paths": []string{path}},
	} {
		reply := admin.Call(tool, arguments).Text("")
		if strings.Count(reply, "Unchanged.") != 1 || !strings.Contains(reply, "New.") {
			t.Errorf("%s gives %s", tool, reply)
		}
	}
}
