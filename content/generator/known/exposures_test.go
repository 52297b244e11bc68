package known_test

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/known"
)

func TestAPassthroughThatMayCopyAnythingGetsAGuard(t *testing.T) {
	const call = "c.addPassthroughCopy"
	for body, needsGuard := range map[string]bool{
		call + `(glob)`:                           true,
		call + `("**/*." + extension)`:            true,
		call + "(`**/*.${extension}`)":            true,
		call + "(`${input}/**/*.yaml`)":           true,
		call + "(`${input}/`)":                    true,
		call + `({[source]: "a"})`:                true,
		`globs.forEach(` + call + `)`:             true,
		`c.addPlugin(require("./conf/greedy"))`:   true,
		`c.addPlugin(require("./conf/modest"))`:   false,
		call + "(`${input}/images`)":              false,
		call + "(`${input}/**/*.png`)":            false,
		call + "(`src/${name}`)":                  false,
		call + `({public: "/", "a/b": true}, {})`: false,
	} {
		for _, head := range []string{"export default async function (c) {\n", "module.exports = c => {"} {
			files := map[string]string{
				".eleventy.js": head + body + "\n}\n", "conf/modest.js": `require("./modest"); ` + call + `("css")`,
				"conf/greedy/index.js": `import a from "../all.js"`, "conf/all.js": call + `("**")`,
			}
			read := func(file string) string { return files[file] }
			found := known.Exposures(".eleventy.js", read)
			if (found != nil) != needsGuard {
				t.Errorf("%s: got %v", body, found)
			} else if needsGuard {
				files[".eleventy.js"] = found[0].Mended
				if !strings.Contains(found[0].Mended, ` c.on("eleventy.passthrough"`) || known.Exposures(".eleventy.js", read) != nil {
					t.Errorf("%s: mended to %q", body, found[0].Mended)
				}
			}
		}
	}
}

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
