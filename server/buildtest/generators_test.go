//go:build unix

package buildtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// realSite is a site of testdata, and three ways to break it. Each has the pages setup and usage in the folder guide.
type realSite struct {
	program, guide string
	// missing is Markdown that needs something which is not there, called "absent".
	missing string
	// sidebar is the file with the sidebar, which entry and deadEntry are parts of.
	sidebar, entry, deadEntry string
	// usage is the URL of that page.
	usage string
}

var realSites = map[string]realSite{
	"hugo":      {"hugo", "content/guide/", "{{< absent >}}", "hugo.toml", "guide/setup/", "guide/gone/", "/guide/usage/"},
	"mkdocs":    {"mkdocs", "docs/guide/", `--8<-- "absent.md"`, "mkdocs.yml", "- index.md", "- index.md\n  - Gone: guide/gone.md", "/guide/usage/"},
	"vitepress": {"node", "guide/", "![A plan](./absent.png)", ".vitepress/config.mjs", `"/guide/setup" }`, `"/guide/gone" }`, "/guide/usage.html"},
	"astro":     {"node", "src/content/guide/", "![A plan](./absent.png)", "src/sidebar.json", "/guide/setup/", "/guide/gone/", "/guide/usage/"},
}

// serveReal adopts a site of testdata, and sets the command that Galley suggests.
func serveReal(t *testing.T, name string) site {
	gittest.NeedGenerator(t, realSites[name].program)
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, file := range archive.Files {
		files = append(files, file.Name, string(file.Data))
	}
	dir := sitetest.Init(gittest.New(t, files...), nil)
	if realSites[name].program == "node" {
		modules, _ := filepath.Abs("../../fixtures/generators/node_modules")
		_, err := os.Stat(filepath.Join(modules, name))
		gittest.Lacks(t, "the packages that `npm ci` installs in fixtures/generators", err)
		if err := os.Symlink(modules, filepath.Join(dir.Path, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	s := serve(dir, app.Options{})
	s.set(*s.App.Builds().Setup().Suggested)
	return s
}

func TestRealGenerators(t *testing.T) {
	for name, real := range realSites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serveReal(t, name)
			setup, usage := real.guide+"setup.md", real.guide+"usage.md"
			// propose makes the change the live site with some files edited, given as path, old text, new text.
			propose := func(edits ...string) sitetest.JSON {
				t.Helper()
				files := []string{setup, s.Read(setup), usage, s.Read(usage), real.sidebar, s.Read(real.sidebar)}
				for i := 0; i < len(edits); i += 3 {
					files = append(files, edits[i], strings.Replace(s.Read(edits[i]), edits[i+1], edits[i+2], 1))
				}
				s.commitOnChange(files...)
				if err := s.owner("change_allow", M{"change": "bot/1"}); err != nil {
					t.Fatal(err)
				}
				return s.build()
			}

			result := propose(usage, "Run it daily.", real.missing).Expect("state", "failed")
			expectIn(t, result.String("log"), "absent")
			if result.String("findings.0.path") != usage || result.String("notice") != "" {
				t.Fatal("want the source named, and the live site built:", result.Text("findings"), result.String("log"))
			}
			s.refusesMerge("Nothing was merged")

			// Neither of these fails the command, so one build shows both.
			result = propose(real.sidebar, real.entry, real.deadEntry, setup, "## Support", "## Contact").Expect("state", "failed")
			for _, want := range [][2]string{{real.sidebar, "guide/gone"}, {setup, `without the anchor "support"`}} {
				first, second := result.Get("findings.0"), result.Get("findings.1")
				if first.String("path") != want[0] {
					first = second
				}
				expectIn(t, first.Expect("path", want[0]).String("message"), want[1])
			}
			s.refusesMerge("Nothing was merged")

			result = propose(usage, "daily", "weekly").Expect("state", "passed")
			result.Expect("pages", M{"added": []string{}, "removed": []string{}, "changed": []string{real.usage}})
			t.Run("in a browser", func(t *testing.T) {
				s.drive(t, "build-preview.mjs", M{"page": result.String("previewUrl") + real.usage[1:]})
			})
			s.merge(M{"change": "bot/1"})
		})
	}
}
