package files_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestAChangeIsHeldOnlyForTheCodeThatItAdds(t *testing.T) {
	t.Parallel()
	const config = ".vitepress/config.mts"
	site := sitetest.New(t,
		config, "export default { title: 'A', themeConfig: { sidebar: [{ text: 'One', link: '/guide/one' }] } }\n",
		"guide/one.md", "<script setup>\nimport Demo from '../parts/Demo.vue'\n</script>\n\n{{ 1 + 1 }}\n\n```vue\n{{ store.count }}\n```\n",
		"guide/two.md", "# Two\n", "index.md", "# Home\n", "parts/Demo.vue", "<template />\n")
	agent := site.Reviewed("agent", access.Editor)
	expectHeld := func(want ...string) {
		t.Helper()
		code, err := buildcode.Added(site.App.Site.Live(), site.App.Site.OpenBranch("agent/1"))
		var got []string
		for _, piece := range code {
			got = append(got, piece.Path)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("held: %v, %v; want %v", code, err, want)
		}
	}
	agent.Call("content_move", M{"from": "guide", "to": "manual"}).Expect("files", []string{config})
	agent.Call("file_edit", edit(config, "'One'", "'First'"))
	agent.Call("file_edit", edit("manual/two.md", "# Two\n", "# Two\n\n```js\n/** @type {{ text: string }} */\n```\n"))
	expectHeld()
	agent.Call("file_edit", edit("manual/two.md", "# Two\n", "# Two\n\n{{ run() }}\n"))
	agent.Call("file_edit", edit(config, "'A'", "'B'"))
	expectHeld(config, "manual/two.md")
}
