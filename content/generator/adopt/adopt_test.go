package adopt_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/content/generator/adopt"
	"github.com/galley-cms/galley/schema"
)

// site maps paths to content.
type site map[string]string

// with adds ordinary pages, whose paths are separated by spaces.
func (s site) with(pages string) site {
	for name := range strings.FieldsSeq(pages) {
		s[name] = "---\ntitle: A\n---\nText\n"
	}
	return s
}

// survey also checks what must hold of every plan.
func survey(t *testing.T, s site) *adopt.Plan { return surveyIn(t, s, "") }

func surveyIn(t *testing.T, s site, folder string) *adopt.Plan {
	t.Helper()
	files := fstest.MapFS{}
	for name, source := range s {
		files[name] = &fstest.MapFile{Data: []byte(source)}
	}
	plan, err := adopt.Survey(textsIn(files), slices.Collect(maps.Keys(s)), folder)
	if err != nil {
		t.Fatal(err)
	}
	var collections []*schema.Collection
	for _, c := range plan.Collections {
		if err := c.Check(); err != nil {
			t.Errorf("collection %s: %v", c.Slug, err)
		}
		collections = append(collections, &c)
	}
	router, err := schema.NewRouter(collections, plan.Config.Locales)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for name, source := range s {
		skipped := slices.ContainsFunc(plan.Skipped, func(skip adopt.Skip) bool { return strings.HasPrefix(name, skip.Path) })
		c, place := router.Route(name)
		document, err := codec.Parse(name, source)
		if entry := c != nil && err == nil; schema.IsMarkdown(name) && strings.HasPrefix(name, folder) && entry == skipped {
			t.Errorf("%s: is an entry %v, is skipped %v", name, entry, skipped)
		} else if entry {
			counts[c.Slug]++
			if back, err := router.Path(c.Slug, place); back != name {
				t.Errorf("%s would be written to %s: %v", name, back, err)
			}
			if issues := c.ValidateStored(document.Fields, nil); issues != nil {
				t.Errorf("%s: %v", name, issues)
			}
		}
	}
	for _, c := range collections {
		if counts[c.Slug] != plan.Summaries[c.Slug].Entries {
			t.Errorf("%s holds %d entries, but the plan counts %d", c.Slug, counts[c.Slug], plan.Summaries[c.Slug].Entries)
		}
	}
	return plan
}

// outline gives the generator and locales, then each collection, then each path skipped.
func outline(plan *adopt.Plan) string {
	lines := []string{fmt.Sprint(plan.Config.Generator, plan.Config.Locales.All())}
	for _, c := range plan.Collections {
		lines = append(lines, fmt.Sprint(c.Slug, " ", c.Path, " ", plan.Summaries[c.Slug].Entries))
	}
	for _, skip := range plan.Skipped {
		lines = append(lines, "-"+skip.Path)
	}
	return strings.Join(lines, "\n")
}

type layoutCase struct {
	name string
	site site
	want string
}

func testLayouts(t *testing.T, cases []layoutCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got, want := outline(survey(t, c.site)), strings.ReplaceAll(c.want, "\t", ""); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestInference(t *testing.T) {
	for _, c := range []struct {
		name string
		site site
		want string
	}{
		{
			"TOML front matter",
			site{"hugo.toml": "", "content/a.md": "+++\ntitle = 'A'\ndate = 2026-03-01\ntags = ['x']\n+++\n", "content/b.md": "Text"},
			"label: Pages\npath: content/{slug}.md\nsyntax: toml\nbody: body\ndraftKey: draft\ntermFields:\n  - tags\ntitleField: title\ndateField: date\nfields:\n" +
				"  - slug: title\n    type: string\n  - slug: date\n    type: datetime\n    dateForm: \"2026-03-02\"\n  - slug: tags\n    type: multiSelect\n  - slug: body\n    type: markdown\n",
		},
		{
			"a key named body, and the draft key in use",
			site{"notes/a.md": "---\nname: A\nbody: wide\npublished: false\n---\n"},
			"label: Notes\npath: notes/{slug}.md\nbody: content\ndraftKey: published\ntitleField: name\nfields:\n" +
				"  - slug: name\n    type: string\n  - slug: body\n    type: string\n  - slug: published\n    type: boolean\n  - slug: content\n    type: markdown\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := codec.Marshal("a.yaml", "", survey(t, c.site).Collections[0])
			if err != nil || got != c.want {
				t.Errorf("got %v\n%s", err, got)
			}
		})
	}
}

func TestFolders(t *testing.T) {
	for _, c := range []struct {
		site                 site
		content, data, media string
	}{
		{site{"hugo.toml": "", "static/img/a.png": ""}, "content", "data", "static/img"},
		{site{"web/hugo.yaml": "dataDir: facts\ncontentDir: content/en"}.with("web/content/en/a.md"), "web/content/en", "web/facts", "web/static/media"},
		{site{"_config.yml": "", "images/a.png": ""}, ".", "_data", "images"},
		{site{"astro.config.mjs": ""}, "src/content", "src/data", "public/media"},
		{site{".eleventy.js": "module.exports = function () { return {dir: {input: 'src'}} }", "src/img/a.png": ""}, "src", "src/_data", "src/img"},
		{site{}, "content", "data", "media"},
	} {
		want := config.Folders{
			Content: c.content, Data: c.data, Media: c.media,
			Documents: ".galley/documents", Storage: ".galley/storage", Components: ".galley/components", Pages: ".galley/pages",
		}
		if got := survey(t, c.site).Config.Folders; got != want {
			t.Errorf("%v: got %v, want %v", c.site, got, want)
		}
	}
}

func TestFilesThatDoNotParseStopNothing(t *testing.T) {
	plan := survey(t, site{
		"hugo.toml":            "title = 'A'\nbroken\n",
		"content/posts/bad.md": "---\ntitle: A\nb: c: d\n---\n",
	}.with("content/posts/good.md"))
	var got []string
	for _, skip := range plan.Skipped {
		got = append(got, fmt.Sprint(skip.Path, ":", skip.Line))
	}
	if want := []string{"content/posts/bad.md:3", "hugo.toml:2"}; !slices.Equal(got, want) || plan.Summaries["posts"].Entries != 1 {
		t.Errorf("skipped %v, counts %v", plan.Skipped, plan.Summaries)
	}
}

func BenchmarkSurvey15000Pages(b *testing.B) {
	files := fstest.MapFS{}
	source := []byte("---\ntitle: A page\ndate: 2026-03-01\ntags: [a, b]\nmenu:\n  weight: 3\n---\n" + strings.Repeat("Some text.\n", 400))
	for i := range 15000 {
		files[fmt.Sprintf("docs/%s/section%d/page%d.md", []string{"en", "fr", "de"}[i%3], i%50, i)] = &fstest.MapFile{Data: source}
	}
	paths := slices.Collect(maps.Keys(files))
	for b.Loop() {
		if _, err := adopt.Survey(textsIn(files), paths, ""); err != nil {
			b.Fatal(err)
		}
	}
}

func textsIn(files fstest.MapFS) func(string) (string, error) {
	return func(file string) (string, error) {
		data, err := files.ReadFile(file)
		return string(data), err
	}
}
