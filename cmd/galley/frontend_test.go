package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// exampleFile matches a code block of the manual that starts with the name of its file.
var exampleFile = regexp.MustCompile("(?s)```\\w+\n((?:---\n)?// (src/\\S+)\n.*?)```")

// astroExample returns the starter site with the manual's example in it, and exported as the manual says.
func astroExample(t *testing.T) gittest.Dir {
	gittest.Need(t, "node")
	packages, _ := filepath.Abs("../../fixtures/generators/node_modules")
	gittest.Need(t, filepath.Join(packages, ".bin", "astro"))
	manual, err := os.ReadFile("../../docs/front-ends.md")
	if err != nil {
		t.Fatal(err)
	}
	site := sitetest.Init(gittest.New(t), fixtures.Starter())
	site.Write(
		"content/posts/fougère.md", "---\ntitle: Fern & moss\ndate: 2026-01-01\n---\n## Care\n\n![A map](pictures/map.svg) ![](/media/leaf.svg)\n",
		"content/posts/links.md", "---\ntitle: Links\ndate: 2026-01-02\n---\n[How](fougère.md#care)\n\n```go\nx := 1\n```\n",
		"content/posts/unseen.md", "---\ntitle: Unseen\ndraft: true\n---\n",
		"content/posts/pictures/map.svg", "<svg id='map'/>", "media/leaf.svg", "<svg id='leaf'/>",
		"package.json", `{"type": "module"}`, "astro.config.mjs", `export default { cacheDir: ".cache", vite: { cacheDir: ".cache" } };`,
		"tsconfig.json", `{"extends": "astro/tsconfigs/strict", "compilerOptions": {"types": ["astro/client", "node"]}, "include": ["src"]}`,
	)
	for _, block := range exampleFile.FindAllStringSubmatch(string(manual), -1) {
		site.Write(block[2], block[1])
	}
	if out, err := inProcess(t, site, "export", "export"); err != nil {
		t.Fatal(out, err)
	}
	writeTypes(t, site)
	if err := os.Symlink(packages, filepath.Join(site.Path, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return site
}

func writeTypes(t *testing.T, site gittest.Dir) {
	types, err := inProcess(t, site, "schema", "export", "--format", "typescript")
	if err != nil {
		t.Fatal(err)
	}
	site.Write("src/galley.d.ts", types)
}

func runIn(site gittest.Dir, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(site.T.Context(), program, args...)
	cmd.Dir, cmd.Env = site.Path, append(os.Environ(), "ASTRO_TELEMETRY_DISABLED=1")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestTheManualsAstroExampleBuilds(t *testing.T) {
	t.Parallel()
	site := astroExample(t)
	if out, err := runIn(site, "node_modules/.bin/astro", "build"); err != nil {
		t.Fatal(out, err)
	}
	for file, want := range map[string]string{
		"index.html":                            `<a href="/posts/foug%C3%A8re/">Fern &amp; moss</a>`,
		"about/index.html":                      "<h1>About",
		"posts/links/index.html":                `<a href="/posts/foug%C3%A8re/#care">How</a></p>` + "\n" + `<pre><code class="language-go">`,
		"posts/fougère/index.html":              `<h2 id="care">Care</h2>` + "\n" + `<p><img src="/assets/content/posts/pictures/map.svg" alt="A map"> <img src="/media/leaf.svg"`,
		"assets/content/posts/pictures/map.svg": "<svg id='map'/>",
		"media/leaf.svg":                        "<svg id='leaf'/>",
	} {
		if got := site.Read("dist/" + file); !strings.Contains(got, want) || strings.Contains(got, "Unseen") {
			t.Errorf("%s is %q, want %q in it", file, got, want)
		}
	}
}

func TestTheManualsAstroExampleHasTypes(t *testing.T) {
	t.Parallel()
	tsc, _ := filepath.Abs("../../server/web/tooling/node_modules/.bin/tsc")
	gittest.Need(t, tsc)
	site := astroExample(t)
	if out, err := runIn(site, tsc, "--noEmit"); err != nil {
		t.Fatal(out, err)
	}
	const schema = ".galley/schema/collections/posts.yaml"
	site.Write(schema, strings.NewReplacer("slug: date", "slug: day", "dateField: date", "dateField: day").Replace(site.Read(schema)))
	writeTypes(t, site)
	if out, err := runIn(site, tsc, "--noEmit"); err == nil || !strings.Contains(out, "src/site.ts") {
		t.Errorf("without the field that it reads: %v\n%s", err, out)
	}
}
