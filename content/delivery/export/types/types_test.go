package types_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/offline"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/delivery/export/types"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/schema/constraint"
	"github.com/galley-cms/galley/schema/value"
)

const settings = `format: 1
branch: main
locales: {default: en}
folders: {content: content, data: data, media: media, documents: documents, storage: storage,
  components: components, pages: pages}
`

const posts = `path: content/posts/{slug}.md
fields:
  - {slug: title, label: "Ends */ a comment", type: string, required: true}
  - {slug: read-time, type: integer}
  - {slug: tones, type: multiSelect, required: true, validation: {options: [dry, warm]}}
  - {slug: next, type: reference, required: true}
  - {slug: layout, type: blocks, validation: {allowedTypes: [quote]}}
`

const quote = `currentVersion: 2
versions:
  - {version: 1, fields: [{slug: words, type: text}]}
  - {version: 2, fields: [{slug: words, type: markdown, required: true}]}
`

func typesOfASite(t *testing.T) *types.Types {
	t.Helper()
	dir := gittest.New(t, config.Path, settings, snapshot.BlockTypesDir+"/quote.yaml", quote,
		config.CollectionPath("blog_posts"), posts, config.CollectionPath("blog__posts"), "path: more/{slug}.md\n")
	site, err := offline.Open(t.Context(), dir.Path, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	if len(site.Broken) > 0 {
		t.Fatal(site.Broken)
	}
	return types.Of(site.Snapshot)
}

func TestTypeScript(t *testing.T) {
	module := typesOfASite(t).TypeScript()
	for _, want := range []string{
		"export interface BlogPostsEntry extends Entry {",
		"export interface BlogPostsEntry2 extends Entry {",
		"/** Ends * / a comment */",
		"title: string;",
		`"read-time"?: number | null;`,
		`tones: ("dry" | "warm")[];`,
		"next: Link | null;",
		"layout?: (QuoteBlockV1 | QuoteBlockV2)[] | null;",
		"_version: 1;",
		"_version?: 2;",
		"words: RichText;",
	} {
		if !strings.Contains(module, want) {
			t.Errorf("the module lacks %s", want)
		}
	}
	if t.Failed() {
		t.Log(module)
	}
}

func TestJSONSchemaHoldsAnEntryToItsCollection(t *testing.T) {
	rules, err := constraint.Compile(typesOfASite(t).JSONSchema())
	if err != nil {
		t.Fatal(err)
	}
	entryWith := func(data string) (entry value.Object) {
		text := `{"collection": "blog_posts", "slug": "a", "locale": "en", "title": "A", "url": null,
			"publishedAt": null, "file": "a.json", "path": "a.md", "redirects": [], "taxonomies": {},
			"bylines": [], "translations": [], "assets": [], "data": ` + data + `}`
		if err := json.Unmarshal([]byte(text), &entry); err != nil {
			t.Fatal(err)
		}
		return entry
	}
	for data, fits := range map[string]bool{
		`{"title": "A", "tones": ["dry"], "next": null}`:                                true,
		`{"title": "A", "tones": [], "next": null, "read-time": null}`:                  true,
		`{"tones": [], "next": null}`:                                                   false,
		`{"title": "A", "tones": ["cold"], "next": null}`:                               false,
		`{"title": "A", "tones": [], "next": null, "read-time": 1.5}`:                   false,
		`{"title": "A", "tones": [], "next": null, "layout": [{"_type": "something"}]}`: false,
	} {
		if breaches := rules.Check(entryWith(data)); (len(breaches) == 0) != fits {
			t.Errorf("%s: got %v", data, breaches)
		}
	}
}
