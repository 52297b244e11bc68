package literal

import (
	"strings"
	"testing"
)

// edited removes the texts named "gone", with the map of which they are the link, and renames "old".
func edited(t *testing.T, file, source string, add Members) string {
	t.Helper()
	f, err := Parse(file, source)
	if err != nil {
		t.Fatal(err)
	}
	edits := NewEdits()
	var walk func(*Node)
	walk = func(n *Node) {
		switch {
		case n.Value == "gone" && (n.Key == "link" || n.Key == To):
			edits.Removed[n.Parent] = true
		case n.Value == "gone":
			edits.Removed[n] = true
		case n.Value == "old":
			edits.Texts[n] = "it's/new"
		case n.Key == "/old/":
			edits.Keys[n] = "/new/"
		case add != nil && (n.Key == "here" || n.Parent == nil && file == "_redirects"):
			edits.Added[n] = []Members{add}
		}
		for _, item := range n.Items {
			walk(item)
		}
	}
	walk(f.Root)
	after, err := f.Apply(edits)
	if err != nil {
		t.Fatal(err)
	}
	return after
}

func TestEditsKeepAllOtherBytes(t *testing.T) {
	redirect := Members{{From, "/a"}, {To, "/b"}}
	for _, c := range []struct {
		file, before, after string
		add                 Members
	}{
		{file: "a.ts", before: "const r = /[{'/]/g // 'old'\nconst s: A<B> = {\n  a: ['old', `old`],\n}\n",
			after: "const r = /[{'/]/g // 'old'\nconst s: A<B> = {\n  a: [\"it's/new\", `it's/new`],\n}\n"},
		{file: "a.js", before: "f(`${a}}`, [\n  'a',\n  'gone', // why\n  {\n    link: 'gone',\n  },\n])\n", after: "f(`${a}}`, [\n  'a',\n])\n"},
		{file: "a.js", before: "x = ['gone', 'a', 'gone', 'b', 'gone', 'gone']\n", after: "x = ['a', 'b']\n"},
		{file: "a.js", before: "x = {\n  '/old/': [],\n}\n", after: "x = {\n  '/new/': [],\n}\n"},
		{file: "a.json", before: "[\n  \"a\",\n  \"gone\"\n]\n", after: "[\n  \"a\"\n]\n"},
		{file: "a.yml", before: "nav:\n  - A: old # note\n  - link: gone\n    title: B\n  - gone\nx: !ENV y\n",
			after: "nav:\n  - A: \"it's/new\" # note\nx: !ENV y\n"},
		{file: "a.yml", before: "- url: gone\n  title: B\n", after: "- title: B\n"},
		{file: "a.toml", before: "[[m]]\nlink = 'gone'\n[m.params]\na = 1\n[[m]]\nlink = \"old\"\n", after: "[[m]]\nlink = \"it's/new\"\n"},
		{file: "_redirects", before: "# Old\n/x   gone 301\n/y   old\n", after: "/a /b\n# Old\n/y   it's/new\n", add: redirect},
		{file: "a.js", before: "x = {here: [\n  {to: 'c'},\n]}\n", after: "x = {here: [\n  { from: '/a', to: '/b' },\n  {to: 'c'},\n]}\n", add: redirect},
		{file: "a.js", before: "x = {here: {}}\n", after: "x = {here: {'/a': '/b', }}\n", add: Members{{"/a", "/b"}}},
		{file: "a.yml", before: "here:\n  c.md: d.md\n", after: "here:\n  a.md: b.md\n  c.md: d.md\n", add: Members{{"a.md", "b.md"}}},
		{file: "a.yml", before: "here: # a\nc: d\n", after: "here: # a\n  a.md: b.md\nc: d\n", add: Members{{"a.md", "b.md"}}},
		{file: "a.yml", before: "here:\n  c.md: gone\n", after: "here:\n  a.md: b.md\n", add: Members{{"a.md", "b.md"}}},
	} {
		windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		for before, want := range map[string]string{c.before: c.after, windows(c.before): windows(c.after)} {
			if got := edited(t, c.file, before, c.add); got != want {
				t.Errorf("%q\n got %q\nwant %q", before, got, want)
			}
		}
	}
}

const config = `import { defineConfig } from 'vitepress'
const shared = ['a']
export default defineConfig({
  title: 'Notes',
  vite: { plugins: load(shared) },
  themeConfig: {
    nav: [{ text: version, link: '/a' }, ...shared],
    sidebar: { '/guide/': { base: '/guide/', items: guide() } },
  },
})
function guide(): Item[] {
  return [{ text: 'One', link: 'one' }]
}
`

func TestDataIsToldFromCode(t *testing.T) {
	const (
		sidebars = "import type { S } from 'x'\nconst sidebars: S = {\n  docs: ['a'],\n}\nexport default sidebars\n"
		mkdocs   = "site_name: A\nnav:\n  - A: a.md\nplugins:\n  - search\nextra:\n  x: !ENV X\n"
	)
	files := map[string]struct {
		source   string
		patterns []string
	}{
		"config.mts": {config, []string{"themeConfig.nav", "themeConfig.sidebar"}}, "sidebars.ts": {sidebars, []string{""}},
		"sidebars.js": {"module.exports = {docs: ['a']};", []string{""}}, "mkdocs.yml": {mkdocs, []string{"nav"}},
		"hugo.toml": {"title = 'A'\n", []string{"menus", "languages.*.menus"}},
	}
	for _, c := range []struct {
		file, find, replace string
		isData              bool
	}{
		{"config.mts", "link: 'one' }", "link: 'one' }, { text: `Two`, link: \"two\", collapsed: true, order: -1 }", true},
		{"config.mts", "{ text: version, link: '/a' }", "{ link: '/b', text: version } // moved\n", true},
		{"config.mts", "text: version, ", "", true},
		{"config.mts", "'/guide/': {", "'/new/': [], '/guide/': {", true},
		{"config.mts", "'Notes'", "'Other'", false},
		{"config.mts", "shared = ['a']", "shared = ['b']", false},
		{"config.mts", "'One'", "run()", false},
		{"config.mts", "'One'", "`${run()}`", false},
		{"config.mts", "text: 'One'", "get text() { run() }", false},
		{"config.mts", "text: 'One'", "[run()]: 1", false},
		{"config.mts", "text: 'One'", "__proto__: {}", false},
		{"config.mts", "'one' }]", "'one' }].map(run)", false},
		{"config.mts", "  return [", "  run(); return [", false},
		{"config.mts", "'One'", "'One' // a\u2028+ run()\n", false},
		{"config.mts", "const shared", "import x from 'unused'\nconst shared", false},
		{"config.mts", "  title:", "  themeConfig: { nav: [] }, title:", false},
		{"sidebars.ts", "'a'", "'a', {type: 'category', label: 'B', items: ['b']}", true},
		{"sidebars.ts", "'a'", "require('a')", false},
		{"sidebars.ts", "export default sidebars", "export default run(sidebars)", false},
		{"sidebars.ts", "]", "", false},
		{"sidebars.js", "'a'", "'b'", true},
		{"sidebars.js", ";", "; exports.x = run()", false},
		{"mkdocs.yml", "  - A: a.md\n", "  - A: a.md # first\n  - B:\n      - b.md\n", true},
		{"mkdocs.yml", "A: a.md", "A: !!python/object/apply:os.getcwd []", false},
		{"mkdocs.yml", "A: a.md", "!!python/name:os.getcwd A: a.md", false},
		{"mkdocs.yml", "a.md", "'!include ../b/mkdocs.yml'", false},
		{"mkdocs.yml", "search", "macros", false},
		{"mkdocs.yml", "!ENV X", "X", false},
		{"mkdocs.yml", "nav:", "hooks: [a.py]\nnav:", false},
		{"hugo.toml", "\n", "\n[[menus.main]]\nname = 'A'\n", true},
		{"hugo.toml", "\n", "\n[[languages.fr.menus.main]]\nname = 'A'\n", false},
	} {
		f := files[c.file]
		after := strings.Replace(f.source, c.find, c.replace, 1)
		if after == f.source || OnlyDataDiffers(c.file, f.source, after, f.patterns) != c.isData {
			t.Errorf("%s with %q: want data to be %v", c.file, c.replace, c.isData)
		}
	}
}

func TestFaultsHaveALine(t *testing.T) {
	for file, source := range map[string]string{
		"a.ts": "const a = [\n'a' 'b']", "a.toml": "a = 1\nb = ", "a.yaml": "a: 1\nb: c: d", "a.json": "{\n,}", "_redirects": "/a /b\n/c",
	} {
		if err := Check(file, source); err == nil || !strings.Contains(err.Error(), "2") {
			t.Errorf("%s: %v", file, err)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add(config)
	f.Fuzz(func(t *testing.T, source string) {
		if file, err := Parse("a.ts", source); err == nil {
			file.Regions([]string{"", "themeConfig.nav"})
			if after, err := file.Apply(Edits{}); err != nil || after != source {
				t.Fatalf("no edit gives %q, %v", after, err)
			}
		}
	})
}
