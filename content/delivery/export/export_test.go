package export_test

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/delivery/export"
	"github.com/galley-cms/galley/content/delivery/export/types"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// library has one of everything. No text with the word "secret" in it is live.
var library = []string{
	".galley/config.yaml", "format: 1\nbranch: main\nlocales: {default: en, others: [fr]}\n" +
		"folders: {content: content, data: data, media: media, documents: documents, storage: storage, components: components, pages: pages}\n",
	".galley/schema/blocks/quote.yaml", "versions:\n  - version: 1\n    fields: [{slug: text, type: markdown, required: true}]\n",
	".galley/schema/collections/posts.yaml", `path: content/posts/{slug}.md
body: body
draftKey: draft
urlPattern: /{year}/{slug}/
fields:
  - {slug: title, type: string, required: true, label: "The */ title"}
  - {slug: short-title, type: select, validation: {options: [a, 'b"']}}
  - {slug: date, type: datetime}
  - {slug: cover, type: image}
  - {slug: next, type: reference, options: {collection: posts}}
  - {slug: related, type: reference, options: {collection: posts}, validation: {multiple: true}}
  - {slug: layout, type: blocks, validation: {allowedTypes: [quote]}}
  - {slug: body, type: portableText}
`,
	"content/posts/moss.md", "---\ntitle: Moss\ndate: 2026-03-01\ncover: {src: /media/moss.svg, alt: Green}\nnext: secret\nrelated: [secret, fern]\n" +
		"tag: [plants, Loose]\nbylines: [ada]\nlayout:\n  - {_type: quote, text: '*So* soft'}\nown: 1\n---\n" +
		"# Hi\n\n<script>alert(1)</script>\n\n![Map](moss/map.svg) ![](../../storage/default/a.svg) [x](javascript:alert(1))\n",
	"content/posts/moss/map.svg", "<svg/>",
	"content/posts/moss.fr.md", "---\ntitle: Mousse\n---\n",
	"content/posts/fern.md", "---\r\ntitle: Fern\r\nnext: moss\r\n---\r\nText\r\n",
	"content/posts/secret.md", "---\ntitle: secret\ndraft: true\n---\n",
	"media/moss.svg", "<svg></svg>",
	"data/settings.yaml", "title: Garden\nlogo: /media/moss.svg\n",
	"data/menus/main.yaml", "items:\n  - {label: secret, entry: content/posts/secret.md, children: [{label: Moss, entry: content/posts/moss.md}]}\n  - {label: Out, url: 'https://example.org'}\n",
	"data/taxonomies/tag/taxonomy.yaml", "label: Tags\ncollections: [posts]\n",
	"data/taxonomies/tag/terms/plants.yaml", "label: Plants\n",
	"data/bylines/ada.yaml", "displayName: Ada\nuserId: secret\n",
	"documents/staff/a.yaml", "pay: secret\n",
	"storage/default/a.svg", "secret",
	".galley/published/pages/readables/home", "{}",
	".galley/published/pending/pages/next", "secret",
}

func open(t *testing.T, repo gittest.Dir, rev string) *offline.Site {
	t.Helper()
	site, err := offline.Open(t.Context(), repo.Path, rev)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site
}

func write(t *testing.T, repo gittest.Dir, rev, dir string) export.Report {
	t.Helper()
	report, err := export.Write(t.Context(), open(t, repo, rev).Snapshot, dir, export.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name] = gittest.Dir{Path: dir}.Read(name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func exported(t *testing.T, repo gittest.Dir, rev string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	if report := write(t, repo, rev, dir); report.Problems != nil {
		t.Fatal(report.Problems)
	}
	return filesIn(t, dir)
}

func expectSame(t *testing.T, what string, got, want map[string]string) {
	t.Helper()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[name] != want[name] {
			t.Fatalf("%s: %s is\n%.600s\nwant\n%.600s", what, name, got[name], want[name])
		}
	}
}

func TestExportHoldsWhatIsLiveAndNoMore(t *testing.T) {
	t.Parallel()
	s := sitetest.Serve(gittest.New(t, library...), app.Options{})
	admin := s.Admin()
	admin.Call("content_update", admin.Call("content_get", sitetest.M{"collection": "posts", "id": "fern"}).Entry("data", sitetest.M{"title": "secret"}))
	gone := admin.Call("content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "secret too"}})
	admin.Call("content_delete", admin.Call("content_publish", gone.Entry()).Target())

	files := exported(t, s.Dir, "")
	if got := strings.Join(slices.Sorted(maps.Keys(files)), " "); got != ".galley-export .genoacms/pages/readables/home assets/content/posts/moss/map.svg bylines.json "+
		"entries/posts.json entries/posts/en/fern.json entries/posts/en/moss.json entries/posts/fr/moss.json media.json media/moss.svg menus.json site.json taxonomies.json" {
		t.Errorf("the export holds %s", got)
	}
	for name, text := range files {
		if strings.Contains(text, "secret") {
			t.Errorf("%s holds what is not live:\n%s", name, text)
		}
	}
	read := func(name string) sitetest.JSON { return sitetest.Parse(t, []byte(files[name])) }
	moss := read("entries/posts/en/moss.json").Expect(
		"url", "/2026/moss/", "publishedAt", "2026-03-01T00:00:00.000Z", "id", nil, "data.own", 1, "data.next", nil, "data.related.*.file", []string{"entries/posts/en/fern.json"},
		"data.cover.file", "media/moss.svg", "data.cover.alt", "Green", "data.layout.0.text.html", "<p><em>So</em> soft</p>\n", "taxonomies.tag.*.label", []string{"Plants", "Loose"},
		"bylines.0.displayName", "Ada", "translations.*.title", []string{"Mousse"}, "assets.*.src", []string{"moss/map.svg"})
	if html := moss.String("data.body.html"); !strings.Contains(html, `<h1 id="hi">Hi</h1>`) || strings.Contains(html, "alert") {
		t.Errorf("the HTML is %s", html)
	}
	read("entries/posts/en/fern.json").Expect("title", "Fern", "url", nil, "publishedAt", nil, "data.next.url", "/2026/moss/")
	read("menus.json").Expect("0.items.*.url", []string{"/2026/moss/", "https://example.org"})
	read("site.json").Expect("settings.title", "Garden", "settings.logo.size", 11, "locales", []string{"en", "fr"})
}

func TestTheSameTreeGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	s := sitetest.Serve(gittest.New(t, library...), app.Options{})
	admin := s.Admin()
	admin.Call("content_publish", admin.Call("content_create", sitetest.M{"collection": "posts", "data": sitetest.M{"title": "Made"}}).Entry())
	s.Stop()
	s.Git("rm", "-q", "content/posts/fern.md", "media/moss.svg")
	s.Commit("Remove")
	s.Commit("Use the paths again", "content/posts/fern.md", "Another", "media/moss.svg", "<svg/>")
	s.Git("mv", "content/posts/made.md", "content/posts/moved.md")
	s.Write("content/posts/new.md", "New", "content/posts/moss.fr.md", "Autre")
	uncommitted := exported(t, s.Dir, "")
	if uncommitted["entries/posts/en/new.json"] == "" || exported(t, s.Dir, "main")["entries/posts/en/new.json"] != "" {
		t.Error("uncommitted edits belong in an export of the working tree, and in no other")
	}
	s.Commit("By hand")
	s.Git("tag", "-am", "Release", "v1")
	want := exported(t, s.Dir, "v1")
	expectSame(t, "uncommitted", uncommitted, want)

	shallow, bare := s.Clone("--depth=1"), s.Clone("--bare")
	shallow.Git("checkout", "-q", "--detach")
	shallow.Git("branch", "-qD", "main")
	shallow.Git("commit", "--amend", "-qm", "Other", "--date=2001-01-01T00:00:00Z")
	for what, clone := range map[string]gittest.Dir{"shallow": shallow, "bare": bare} {
		before := filesIn(t, clone.Path)
		expectSame(t, what, exported(t, clone, ""), want)
		expectSame(t, "the clone itself", filesIn(t, clone.Path), before)
	}
}

func TestExportIsIncrementalAndSparesOtherFiles(t *testing.T) {
	t.Parallel()
	repo, out := gittest.New(t, library...), gittest.Dir{T: t, Path: t.TempDir()}
	expect := func(written, removed, spared, problems int) {
		t.Helper()
		if r := write(t, repo, "", out.Path); r.Written != written || r.Removed != removed || len(r.Spared) != spared || len(r.Problems) != problems {
			t.Fatalf("got %+v", r)
		}
	}
	expect(12, 0, 0, 0)
	expect(0, 0, 0, 0)
	repo.Write("content/posts/fern.md", "---\ntitle: Fern\n---\nNew text\n")
	out.Write("site.json", "damaged")
	expect(2, 0, 0, 0)

	repo.Write("content/posts/fern.md", "---\ntitle: [\n---\n")
	if expect(2, 0, 0, 1); out.Read("entries/posts/en/fern.json") == "" {
		t.Error("a slip in a file took its page down")
	}

	out.Write("entries/posts/en/mine.json", "mine", "media/moss.svg", "retouched")
	repo.Git("rm", "-qf", "content/posts/fern.md", "content/posts/moss.fr.md", "media/moss.svg")
	expect(4, 2, 1, 0)
	want := exported(t, repo, "")
	want["entries/posts/en/mine.json"], want["media/moss.svg"] = "mine", "retouched"
	expectSame(t, "after removals", filesIn(t, out.Path), want)
	if _, err := os.Stat(filepath.Join(out.Path, "entries/posts/fr")); err == nil {
		t.Error("an empty folder is left")
	}

	for file, refusal := range map[string]string{"content/posts/mine.md": "not written by an export", ".galley/schema/collections/posts.yaml": "posts.yaml:1"} {
		repo.Git("stash", "-qu")
		repo.Write(file, "]")
		if _, err := export.Write(t.Context(), open(t, repo, "").Snapshot, out.Path, export.Options{}); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("with %s: %v", file, err)
		}
		out.Write("media/moss.svg", "retouched")
		expectSame(t, "after a refusal", filesIn(t, out.Path), want)
	}
}

func TestAnInterruptedExportKnowsItsFiles(t *testing.T) {
	t.Parallel()
	repo, dir := gittest.New(t, library...), t.TempDir()
	for i := range 200 {
		repo.Write("content/posts/"+strings.Repeat("a", i+1)+".md", "A")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := export.Write(ctx, open(t, repo, "").Snapshot, dir, export.Options{Progress: func(done, _ int) {
		if done == 20 {
			cancel()
		}
	}}); err == nil {
		t.Fatal("the export went on")
	}
	if write(t, repo, "main", dir).Removed == 0 {
		t.Error("nothing was left to remove")
	}
	expectSame(t, "after an interruption", filesIn(t, dir), exported(t, repo, "main"))
}

func TestTypesDescribeTheExport(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t, library...)
	files, described := exported(t, repo, ""), types.Of(open(t, repo, "").Snapshot)
	text, _ := json.Marshal(described.JSONSchema())
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:site", document); err != nil {
		t.Fatal(err)
	}
	validate := func(part, text string) error {
		instance, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		items, isList := instance.([]any)
		if !isList {
			items = []any{instance}
		}
		return compiler.MustCompile("urn:site" + part).Validate(items[0])
	}
	const moss = "entries/posts/en/moss.json"
	for name, part := range map[string]string{
		moss: "", "entries/posts/fr/moss.json": "", "site.json": "#/$defs/Site", "menus.json": "#/$defs/Menu", "entries/posts.json": "#/$defs/Link",
		"taxonomies.json": "#/$defs/Taxonomy", "bylines.json": "#/$defs/Byline", "media.json": "#/$defs/Media",
	} {
		if err := validate(part, files[name]); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, key := range []string{`"html"`, `"_type"`, `"path"`} {
		if validate("", strings.ReplaceAll(files[moss], key, `"other"`)) == nil {
			t.Errorf("an entry without %s fits", key)
		}
	}

	module := described.TypeScript()
	if parsed := api.Transform(module, api.TransformOptions{Loader: api.LoaderTS}); parsed.Errors != nil {
		t.Errorf("%v in\n%s", parsed.Errors, module)
	}
	for _, line := range []string{"interface PostsEntry extends Entry {", " title: string;", `"short-title"?: "a" | "b\"" | null;`, "layout?: QuoteBlockV1[] | null;", "posts: PostsEntry;"} {
		if !strings.Contains(module, line) {
			t.Errorf("no %s in\n%s", line, module)
		}
	}
}
