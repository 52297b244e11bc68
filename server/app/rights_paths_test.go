package app_test

import (
	"testing"

	"github.com/galley-cms/galley/server/sitetest"
)

func TestFileToolsAndUploadsKeepToATokensPaths(t *testing.T) {
	t.Parallel()
	type M = sitetest.M
	const ours, theirs, page = "content/docs/ours.md", "content/docs/theirs.md", "---\ntitle: A\n---\nWord.\n"
	set := func(path string) M { return M{"path": path, "data": M{"title": "B"}} }
	edits := []M{{"find": "Word", "replace": "Term"}}
	for _, direct := range []bool{false, true} {
		site := sitetest.New(t, "hugo.toml", "title = 'A'\n", ours, page, theirs, page,
			"data/ours.yaml", "a: Word\n", "data/theirs.yaml", "a: Word\n").ListFiles("data/**", "hugo.*")
		agent, start := heldTo(site, direct, ours, "data/ours.yaml"), site.Head()
		for _, call := range []struct {
			tool      string
			arguments M
		}{
			{"file_edit", M{"path": theirs, "edits": edits}},
			{"file_edit", M{"path": theirs, "remove": true}},
			{"file_edit", M{"path": "content/docs/new.md", "text": page}},
			{"file_edit", M{"path": "data/theirs.yaml", "edits": edits}},
			{"file_edit", M{"path": "data/theirs.yaml", "remove": true}},
			{"file_edit", M{"path": "hugo.toml", "text": "title = 'B'\n"}},
			{"content_set", M{"entries": []M{set(ours), set(theirs)}}},
			{"media_upload", M{"filename": "dot.svg", "svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`}},
		} {
			agent.Refused("INSUFFICIENT_PERMISSIONS", call.tool, call.arguments)
		}
		if site.Head() != start || site.Git("branch", "--list", "galley/*") != "" {
			t.Fatal("a refused write left a commit")
		}
		agent.Call("file_edit", M{"path": "data/ours.yaml", "edits": edits})
		agent.Call("content_set", M{"entries": []M{set(ours)}})
	}
}
