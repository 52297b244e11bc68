package known_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
)

func TestExposures(t *testing.T) {
	const js, yml, harmless, byHand = ".eleventy.js", "_config.yml", "harmless", ""
	for _, c := range []struct{ file, text, mended string }{
		{js, `addPassthroughCopy("**/*.png"); addPassthroughCopy({"css": "."}); addPassthroughCopy(".galley/published/keys")`, harmless},
		{js, "// addPassthroughCopy('**')\n", harmless},
		{"site/" + js, `addPassthroughCopy("**")`, harmless},
		{js, `addPassthroughCopy('./**/*.YAML')`, `addPassthroughCopy('{,!(.galley|.git)/**/}*.YAML')`},
		{js, `addPassthroughCopy({"a": "b", "**/*.{js,ts}": "c", ".": "d"})`, `addPassthroughCopy({"a": "b", "{,!(.galley|.git)/**/}*.{js,ts}": "c", "{,!(.galley|.git)/**/}*": "d"})`},
		{js, `addPassthroughCopy(".galley")`, byHand},
		{js, "addPassthroughCopy(`*/**`)", byHand},
		{yml, "include: [.htaccess, _pages]\n", harmless},
		{yml, "source: site\ninclude: ['.*']\n", harmless},
		{yml, "include: ['.*'] # all\nexclude: [a]\n", "include: ['.*'] # all\nexclude: [a, .galley/, .git/]\n"},
		{yml, "include: ['*']\n", byHand},
		{yml, "include: [.galley/]\nexclude: [.galley/]\n", byHand},
	} {
		exposuresOf := func(text string) []generator.Exposure {
			return known.Exposures(c.file, func(string) string { return text })
		}
		got := harmless
		if found := exposuresOf(c.text); found != nil {
			got = found[len(found)-1].Mended
		}
		if got != c.mended || exposuresOf(got) != nil {
			t.Errorf("%s: got %q, in which there is %v", strings.TrimSpace(c.text), got, exposuresOf(got))
		}
	}
}
