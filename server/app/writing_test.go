package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

func newPost(title string, more ...any) sitetest.M {
	arguments := sitetest.M{"collection": "posts", "data": sitetest.M{"title": title}}
	for i := 0; i < len(more); i += 2 {
		arguments[more[i].(string)] = more[i+1]
	}
	return arguments
}

func TestSlugsNeverOverwriteOrEscape(t *testing.T) {
	site := blog(t, "content/posts/caf\u00e9.md", "---\ntitle: Café\n---\n", "content/posts/guide/a.md", "---\ntitle: A\n---\n")
	c := site.Admin()
	for _, want := range [][2]string{{"Hello", "hello-1"}, {"Hello!", "hello-2"}, {"東京の春", "東京の春"}, {"Trash", "trash"}} {
		c.Call("content_create", newPost(want[0])).Expect("item.slug", want[1])
	}
	head := site.Head()
	for slug, code := range map[string]string{
		"HELLO": "SLUG_CONFLICT", "cafe\u0301": "SLUG_CONFLICT", "Guide/b": "SLUG_CONFLICT",
		"../../hugo": "VALIDATION_ERROR", ".git/config": "VALIDATION_ERROR", "a b": "VALIDATION_ERROR", "con": "VALIDATION_ERROR", "/abs": "VALIDATION_ERROR",
	} {
		c.Refused(code, "content_create", newPost("x", "slug", slug, "status", "published"))
	}
	if site.Head() != head {
		t.Error("a refused create left something")
	}
}

func TestRenameMovesTheFileItsBundleAndItsReferrers(t *testing.T) {
	site := blog(t, "content/posts/trip/index.md", "---\ntitle: Trip\n---\n![](map.png)\n", "content/posts/trip/map.png", "png",
		"content/posts/trip/day/index.md", "---\ntitle: Day\n---\n", "content/posts/trip/day/photo.png", "png")
	c := site.Admin()
	c.Call("schema_create_field", sitetest.M{"collection": "posts", "slug": "next", "label": "Next", "type": "reference", "options": sitetest.M{"collection": "posts"}})
	trip := post(c, "trip")
	c.Refused("VALIDATION_ERROR", "content_update", post(c, "other").Entry("data", sitetest.M{"next": "missing"}))
	c.Call("content_update", post(c, "other").Entry("status", "published", "data", sitetest.M{"next": trip.String("item.id")}))

	trip = c.Call("content_update", trip.Entry("slug", "journey")).Expect("item.slug", "trip")
	c.Call("content_compare", trip.Target()).Expect("draft._slug", "journey")
	c.Call("content_publish", trip.Entry()).Expect("item.slug", "journey", "item.id", trip.String("item.id"))
	site.Expect("R055\tcontent/posts/trip/index.md\tcontent/posts/journey/index.md\nR100\tcontent/posts/trip/map.png\tcontent/posts/journey/map.png\nM\tcontent/posts/other.md",
		"diff", "--name-status", "HEAD~", "HEAD", "content")
	if !strings.Contains(site.Read("content/posts/other.md"), "next: journey\n") {
		t.Errorf("the referrer is:\n%s", site.Read("content/posts/other.md"))
	}
	post(c, "other").Expect("item.data.next", trip.String("item.id"))
	post(c, "trip").Expect("item.slug", "journey", "item.version", 3)
	expectSameInClone(t, site)
}

func TestRolesAndOwnership(t *testing.T) {
	site := blog(t)
	reader, contributor := site.Direct("reader", access.Subscriber), site.Direct("contributor", access.Contributor)
	author, rival, editor := site.Direct("author", access.Author), site.Direct("rival", access.Author), site.Direct("editor", access.Editor)
	const denied = "INSUFFICIENT_PERMISSIONS"

	contributor.Refused(denied, "content_create", newPost("Mine", "status", "published"))
	mine := setTitle(contributor, contributor.Call("content_create", newPost("Mine")), "Still mine")
	contributor.Refused(denied, "content_update", mine.Entry("status", "published"))
	contributor.Refused(denied, "content_duplicate", mine.Target())
	author.Refused(denied, "content_publish", mine.Entry())
	reader.Refused("NOT_FOUND", "content_get", mine.Target())
	mine = editor.Call("content_publish", mine.Entry())
	contributor.Refused(denied, "content_update", mine.Entry("data", sitetest.M{"title": "Too late"}))

	theirs := author.Call("content_create", newPost("Public", "status", "published"))
	author.Refused(denied, "content_publish", theirs.Entry("publishedAt", "2020-01-01T00:00:00Z"))
	author.Refused(denied, "content_update", post(author, "hello").Entry("data", sitetest.M{"title": "Ownerless"}))
	rival.Refused(denied, "content_delete", theirs.Target())
	setTitle(author, theirs, "A secret")
	if text := post(reader, "public").Text(""); strings.Contains(text, "secret") {
		t.Errorf("a subscriber reads the draft: %s", text)
	}
	reader.Call("content_list", sitetest.M{"collection": "posts", "status": "draft", "orderBy": "title", "order": "asc"}).
		Expect("items.*.data.title", []string{"Hello", "Other", "Public", "Still mine"})
	reader.Refused(denied, "content_get", theirs.Target("revision", site.Head()))
	site.Direct("editor", access.Editor, access.ContentWrite).Refused("INSUFFICIENT_SCOPE", "content_get", theirs.Target())
}

func TestListsPageStablyWithTrueTotals(t *testing.T) {
	var files, want []string
	for i := range 230 {
		files = append(files, fmt.Sprintf("content/notes/n%03d.md", i), fmt.Sprintf("---\ntitle: Note\nrank: %d\n---\n", i/2))
		want = append(want, fmt.Sprintf("n%03d", i))
	}
	c := blog(t, files...).Admin()
	for _, orderBy := range []string{"createdAt", "rank", "title", "slug"} {
		var got []string
		for arguments := (sitetest.M{"collection": "notes", "orderBy": orderBy, "limit": 100, "fields": []string{"rank"}}); ; {
			page := c.Call("content_list", arguments).Expect("total", 230, "items.0.data.title", nil)
			for _, slug := range page.Get("items.*.slug").Value.([]any) {
				got = append(got, slug.(string))
			}
			if arguments["cursor"] = page.String("nextCursor"); arguments["cursor"] == "" {
				break
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("by %s: %d entries, with gaps or repeats", orderBy, len(got))
		}
	}
	first := c.Call("content_list", sitetest.M{"collection": "notes", "orderBy": "slug", "order": "asc", "limit": 2})
	c.Call("content_delete", sitetest.M{"collection": "notes", "id": "n001"})
	c.Call("content_list", sitetest.M{"collection": "notes", "orderBy": "slug", "order": "asc", "limit": 1, "cursor": first.String("nextCursor")}).
		Expect("items.0.slug", "n002", "total", 229)
	c.Refused("INVALID_CURSOR", "content_list", sitetest.M{"collection": "notes", "cursor": first.String("nextCursor")})
	c.Refused("VALIDATION_ERROR", "content_list", sitetest.M{"collection": "notes", "orderBy": "nope"})
}

func TestEditReplacesExactTextAndReturnsTheDiff(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	entry := post(c, "hello")
	for _, edits := range [][]sitetest.M{
		{{"find": "paragraph", "replace": "x"}},
		{{"find": "First", "replace": "x"}, {"find": "missing", "replace": "x"}},
		{{"field": "tags", "find": "moss", "replace": "x"}},
	} {
		c.Refused("VALIDATION_ERROR", "content_edit", entry.Target("edits", edits))
	}
	edited := c.Call("content_edit", entry.Entry("status", "published", "edits", []sitetest.M{{"find": "paragraph", "replace": "part", "all": true}}))
	if diff := edited.String("diff"); !strings.Contains(diff, "-First paragraph.\n+First part.\n") || site.Read(helloPath) != helloWith("paragraph", "part") {
		t.Errorf("the diff is:\n%s", diff)
	}
	above := strings.Count(helloWith("", ""), "\n") - 5 // the lines of the front matter
	c.Call("content_get", entry.Target("lines", fmt.Sprint(above+3), "fields", []string{"body"})).
		Expect("item.data", sitetest.M{"body": "{{< note >}}\n"}, "totalLines", above+5, "_rev", edited.String("_rev"))
	c.Call("content_get", entry.Target("revision", entry.String("item.liveRevisionId"), "lines", fmt.Sprint("1-", above+1))).Expect("item.data.body", "First paragraph.\n")
}

func TestBatchIsOneCommitOrNothing(t *testing.T) {
	site := blog(t)
	c, start := site.Admin(), site.Head()
	hello := post(c, "hello")
	calls := []sitetest.M{
		{"tool": "schema_create_field", "arguments": sitetest.M{"collection": "posts", "slug": "mood", "label": "Mood", "type": "string"}},
		{"tool": "content_update", "arguments": hello.Entry("data", sitetest.M{"mood": "calm"})},
		{"tool": "content_publish", "arguments": hello.Entry()},
		{"tool": "content_create", "arguments": newPost("New")},
	}
	failing := append(slices.Clone(calls), sitetest.M{"tool": "content_delete", "arguments": sitetest.M{"collection": "posts", "id": "missing"}})
	c.Refused("NOT_FOUND", "batch", sitetest.M{"calls": failing}).Meta.Expect("details.index", 4)
	site.Direct("editor", access.Editor).Refused("INSUFFICIENT_SCOPE", "batch", sitetest.M{"calls": calls})
	c.Refused("VALIDATION_ERROR", "batch", sitetest.M{"calls": []sitetest.M{{"tool": "batch", "arguments": sitetest.M{}}}})
	if diff := c.Call("batch", sitetest.M{"calls": calls, "dryRun": true}).String("diff"); !strings.Contains(diff, "+mood: calm\n") ||
		!strings.Contains(diff, "+++ b/content/posts/new.md") || strings.Contains(diff, ".galley/entries") || site.Head() != start {
		t.Fatalf("the dry run wrote, or gave:\n%s", diff)
	}
	result := c.Call("batch", sitetest.M{"calls": calls, "whole": true, "message": "Add moods, fixes #1\n\nSigned-off-by: Someone <s@example.test>"}).Expect("results.2.item.data.mood", "calm")
	site.Expect(start, "rev-parse", "HEAD~")
	site.Expect("Add moods, fixes #\u20601", "log", "-1", "--format=%s")
	site.Expect("", "log", "-1", "--format=%(trailers:key=Signed-off-by)")
	setTitle(c, result.Get("results.3"), "The _rev of a batch's result holds")
	site.ExpectClean()
}

func TestFieldRulesAndSchemaChanges(t *testing.T) {
	site := blog(t)
	c := site.Admin()
	field := func(slug string, more ...any) sitetest.M {
		arguments := newPost("", append(more, "fieldSlug", slug)...)
		delete(arguments, "data")
		return arguments
	}
	c.Refused("FIELD_UPDATE_REQUIRES_MIGRATION", "schema_update_field", field("summary", "required", true))
	c.Call("schema_update_field", field("title", "required", true, "unique", true)).Expect("item.required", true)
	c.Refused("VALIDATION_ERROR", "content_create", newPost("Other"))
	c.Refused("VALIDATION_ERROR", "content_create", newPost("", "data", sitetest.M{"date": "soon", "ghost": 1})).
		Meta.Expect("details.issues.*.code", []string{"invalid_format", "unknown_field", "required"})

	setTitle(c, post(c, "other"), "Drafted")
	c.Call("schema_delete_field", field("summary"))
	if _, found := site.Try("grep", "-q", "^summary:"); found == nil {
		t.Error("a value of the deleted field is left, live or in the draft")
	}
	post(c, "other").Expect("item.data.title", "Drafted", "item.liveData.title", "Other")

	c.Refused("VALIDATION_ERROR", "schema_create_collection", sitetest.M{"slug": "ci", "label": "CI", "path": ".github/workflows/{slug}.yml"})
	c.Refused("VALIDATION_ERROR", "schema_create_collection", sitetest.M{"slug": "layouts", "label": "Layouts", "path": "layouts/{slug}.md"})
	c.Refused("COLLECTION_HAS_CONTENT", "schema_delete_collection", sitetest.M{"slug": "posts"})
	c.Call("schema_delete_collection", sitetest.M{"slug": "posts", "force": true})
	site.Expect("", "ls-files", "content", ".galley/drafts")
}

func TestEntriesWithoutABodyAreYAML(t *testing.T) {
	site := sitetest.New(t)
	c := site.Admin()
	c.Call("schema_create_collection", sitetest.M{"slug": "plants", "label": "Plants", "path": "content/plants/{slug}.yaml"})
	for slug, kind := range map[string]string{"name": "string", "count": "integer"} {
		c.Call("schema_create_field", sitetest.M{"collection": "plants", "slug": slug, "label": slug, "type": kind})
	}
	status, reply := c.REST("POST", "/content/plants", sitetest.M{"status": "published", "data": sitetest.M{"name": "No", "count": 9007199254740993}})
	if status != http.StatusCreated || !strings.Contains(site.Read("content/plants/no.yaml"), "count: 9007199254740993\n") {
		t.Fatalf("%d: %s\n%s", status, reply.Text(""), site.Read("content/plants/no.yaml"))
	}
	_, reply = c.REST("GET", "/content/plants/content%2Fplants%2Fno.yaml", nil)
	reply.Expect("success", true, "data.item.data.name", "No", "data.item.data.count", 9007199254740993)
}

func TestASubscriberSeesNoSignOfADraft(t *testing.T) {
	site := blog(t)
	reader, editor := site.Direct("reader", access.Subscriber), site.Direct("editor", access.Editor)
	entry := editor.Call("content_create", newPost("Public", "status", "published"))
	editor.Call("content_create", newPost("Later", "status", "published"))
	seen := func() string {
		list := reader.Call("content_list", sitetest.M{"collection": "posts", "orderBy": "updatedAt"})
		return post(reader, "public").Text("") + list.Text("") + reader.Call("content_translations", entry.Target()).Text("")
	}
	before, read := seen(), post(reader, "public")
	site.Skip(time.Hour)
	drafted := setTitle(editor, read, "A secret") // with the subscriber's _rev
	editor.Call("content_schedule", drafted.Entry("scheduledAt", site.Now().Add(time.Hour).Format(time.RFC3339)))
	if after := seen(); after != before {
		t.Errorf("before the draft:\n%s\nand with it:\n%s", before, after)
	}
	editor.Refused("CONFLICT", "content_update", read.Entry("data", sitetest.M{"title": "Over a draft that was not seen"}))

	editor.Call("content_publish", post(editor, "public").Entry())
	reader.Call("content_list", sitetest.M{"collection": "posts", "orderBy": "updatedAt"}).Expect("items.0.slug", "public", "items.0.version", 2)
}
