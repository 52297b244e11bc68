package app_test

import (
	"slices"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/sitetest"
)

// readersOf says who may read each mark. It is written apart from the rules that it tests.
var readersOf = map[string]func(*access.Caller) bool{
	// A write's reply says which entry the id that it was given names.
	"zqdraftslug": func(c *access.Caller) bool {
		return c.Has(access.Contributor) && c.HasScope(access.ContentRead, access.ContentWrite)
	},
	"zqdrafttext": readsDrafts, "zqpending": readsDrafts, "zqflagged": readsDrafts, "zqtrashed": readsDrafts,
	"zqformer": readsDrafts, "zqbroken": readsDrafts, "zqproposed": readsDrafts,
	"zqfield":      func(c *access.Caller) bool { return c.Fields(access.DocumentsRead, "messages").Has("body") },
	"zqwagename":   granted(access.DocumentsRead, "wages"),
	"zqwagetext":   granted(access.DocumentsRead, "wages"),
	"zqobjectname": granted(access.BucketRead, "default"),
	"zqsource":     granted(access.ComponentsCode, ""),
	"zqpage":       granted(access.PagesRead, ""),
	// A write's reply repeats the settings or the definition that it wrote.
	"zqsetting": func(c *access.Caller) bool {
		return c.Has(access.Editor) && c.HasScope(access.SettingsRead, access.SettingsManage)
	},
	"zqrival":   func(c *access.Caller) bool { return c.TokenID == "" && c.Has(access.Editor) },
	"zqaddress": func(c *access.Caller) bool { return c.TokenID == "" && c.Has(access.Admin) },
	"zqoutsidename": func(c *access.Caller) bool {
		return c.Has(access.Editor) && readsDrafts(c) && c.HasScope(access.ContentWrite)
	},
	"zqoutsidetext": nobody, "zqgitaddress": nobody,
}

func nobody(*access.Caller) bool { return false }

func readsDrafts(c *access.Caller) bool {
	return c.Has(access.Contributor) && c.HasScope(access.ContentRead)
}

func granted(p access.Permission, resource string) func(*access.Caller) bool {
	return func(c *access.Caller) bool { return c.May(p, resource) }
}

const (
	card       = "9d1e4b7a-58f3-4c06-a7d2-e1b94f60c385"
	markedRole = `
roles:
  support:
    grants:
      - {permission: "db:collection:read", resource: messages, fields: [subject, answered]}
      - {permission: "db:collection:write", resource: messages, fields: [answered]}
      - {permission: "db:collection:delete", resource: messages}
`
)

// markedSite has a mark in each thing that someone may not read.
type markedSite struct {
	*sitetest.Site
	// aims are arguments that lead to the marks. A tool takes those that it has.
	aims []sitetest.M
	// first is the commit before any mark.
	first string
}

func plantMarks(t *testing.T) *markedSite {
	type M = sitetest.M
	s := &markedSite{Site: sitetest.Starter(t)}
	s.first = s.Head()
	s.Git("config", "user.email", "zqgitaddress@example.com")
	s.Commit("Plant marks",
		".galley/config.yaml", s.Read(".galley/config.yaml")+markedRole,
		".galley/schema/documents/wages.yaml", "kind: documents\nschema: {type: object, properties: {sum: {type: string}}}\n",
		"documents/wages/zqwagename.yaml", "sum: zqwagetext\n",
		"documents/messages/welcome.yaml", "subject: Welcome\nbody: zqfield\nanswered: false\n",
		"documents/messages/torn.yaml", "subject: Torn\nbody: *zqfield\n",
		"content/posts/hello.md", "---\ntitle: Hello\n---\nword zqformer\n",
		"content/posts/flagged.md", "---\ntitle: word zqflagged\ndraft: true\ntags: [zqflagged]\n---\n[zqflagged](/posts/hello/#zqflagged) ![a](/media/moss.svg)\n",
		"content/posts/torn.md", "---\ntitle: *zqbroken\n---\nword zqbroken\n",
		"media/moss.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>",
		"data/settings.yaml", "title: Notes\ntagline: zqsetting\n",
		"data/zqoutsidename.yaml", "cover: /media/moss.svg\n",
		"deploy/zqoutsidename.yaml", "secret: zqoutsidetext word /posts/hello/ /posts/own/\n",
		"pages/zqpage.yaml", s.Read("pages/home.yaml")+"note: /posts/own/\n",
		"components/card.ts", "// zqsource\n"+s.Read("components/card.ts"))
	s.Commit("Take a word back", "content/posts/hello.md", "---\ntitle: Hello\n---\nword\n")
	s.Settle()
	if _, err := s.App.Accounts.Invite(accounts.Invitation{Name: "ada", Role: access.Editor, Email: "zqaddress@example.com"}); err != nil {
		t.Fatal(err)
	}

	admin := s.Admin()
	post := func(c *sitetest.Client, slug, text string) sitetest.JSON {
		return c.Call("content_create", M{"collection": "posts", "slug": slug, "data": M{"title": "word " + text, "tags": []string{text}, "body": "word [" + text + "](/posts/hello/#" + text + ")"}})
	}
	draft, trashed := post(admin, "zqdraftslug", "zqdrafttext"), post(admin, "gone", "zqtrashed")
	admin.Call("content_delete", trashed.Target())
	hello := admin.Call("content_update", admin.Call("content_get", M{"collection": "posts", "id": "hello"}).Entry("data", M{"title": "word zqpending", "body": "word zqpending"}))
	admin.Call("upload_object", M{"bucket": "default", "name": "zqobjectname.txt", "content": "text"})
	admin.Call("menu_create", M{"name": "main", "label": "Main"})
	admin.Call("menu_set_items", M{"name": "main", "items": []M{{"label": "Soon", "type": "post", "referenceCollection": "posts", "referenceId": draft.String("item.id")}}})
	post(s.Direct("author", access.Author), "own", "plain")

	rival := s.Reviewed("rival", access.Editor)
	rival.Call("change_start", M{"title": "zqrival", "summary": "zqrival"})
	theirs := post(rival, "theirs", "zqrival")
	rival.Call("media_upload", M{"filename": "zqrival.pdf", "base64": "JVBERi0xLjQKJSVFT0YK"})

	// These agents wrote their first change with more rights than their later tokens have.
	for _, name := range []string{"narrowed", "helpdesk"} {
		wide := s.Reviewed(name, access.Admin, access.AdminScope)
		post(wide, "zqproposed", "zqproposed")
		wide.Call("content_update", hello.Entry("data", M{"title": "zqproposed"}))
		wide.Call("update_document", M{"collection": "wages", "id": "zqwagename", "data": M{"sum": "zqwagetext 2"}})
		wide.Call("update_document", M{"collection": "messages", "id": "welcome", "data": M{"body": "zqfield 2"}})
		wide.Call("upload_object", M{"bucket": "default", "name": "zqobjectname-2.txt", "content": "text"})
		wide.Call("settings_update", M{"tagline": "zqsetting 2"})
		source := wide.Call("get_component_source", M{"uid": card})
		wide.Call("save_component_source", M{"uid": card, "version": source.String("version"), "body": "// zqsource 2\n" + source.String("body")})
		wide.Call("change_start", M{"title": "Later"}) // so that a write opens a fresh one
		wide.Call("change_close", nil)
	}
	if err := s.App.Accounts.SetRole("helpdesk", "support"); err != nil {
		t.Fatal(err)
	}
	admin.Call("update_document", M{"collection": "wages", "id": "zqwagename", "data": M{"sum": "zqwagetext 3"}}) // which makes conflicts
	admin.Call("update_document", M{"collection": "messages", "id": "welcome", "data": M{"body": "zqfield 3"}})

	revisions := admin.Call("revision_list", hello.Target()).Get("items.*.id").Value.([]any)
	s.aims = aimsAt(hello, draft, trashed, theirs)
	for _, revision := range revisions {
		s.aims = append(s.aims, hello.Entry("revision", revision, "revisionId", revision, "from", revision))
	}
	return s
}

func aimsAt(entries ...sitetest.JSON) []sitetest.M {
	type M = sitetest.M
	words := M{"collection": "posts", "query": "word", "q": "word", "pattern": "word", "replacement": "term", "dryRun": true, "backlinks": true}
	aims := []M{
		{}, words, {"pattern": ".", "regex": true, "replacement": "x", "dryRun": true, "status": "draft", "limit": 1000},
		{"collection": "posts", "status": "draft"}, {"collection": "posts", "status": "trash"}, {"collection": "posts", "orderBy": "title", "limit": 1},
		{"collection": "posts", "where": M{"title": M{"contains": "zq"}}},
		{"change": "1", "title": "Ready", "author": "narrowed", "number": "1"}, {"change": "rival/1", "collection": "posts", "id": "theirs", "author": "rival", "number": "1"},
		{"all": true}, {"change": "1", "collection": "posts", "introduced": true},
		{"collection": "messages", "id": "welcome", "data": M{"answered": true}}, {"collection": "messages", "id": "welcome", "data": M{"answered": 1}},
		{"collection": "messages", "id": "torn", "data": M{}}, {"collection": "wages", "id": "zqwagename", "data": M{}},
		{"collection": "messages", "where": []M{{"field": "body", "operator": ">", "value": "z"}}},
		{"bucket": "default", "name": "../documents/wages/zqwagename.yaml"}, {"uid": card}, {"name": "zqpage", "page": "zqpage"}, {"name": "main"},
		{"id": "/media/moss.svg", "src": "/media/moss.svg"}, {"id": "zqrival.pdf", "key": "zqrival.pdf", "src": "zqrival.pdf", "change": "rival/1"},
		{"from": "content/posts/own.md", "to": "content/posts/moved.md", "dryRun": true}, {"from": "content/posts/hello.md", "to": "content/posts/moved.md", "dryRun": true},
	}
	for _, file := range []string{"deploy/zqoutsidename.yaml", "../deploy/zqoutsidename.yaml", "../documents/wages/zqwagename.yaml", "content/posts/torn.md", "content/posts/flagged.md"} {
		aims = append(aims, M{"collection": "posts", "id": file, "path": file, "key": file, "src": file, "file": "../" + file, "pattern": "word"})
	}
	for _, e := range entries {
		aims = append(aims, e.Entry("backlinks", true, "data", M{}, "edits", []M{{"find": "word", "replace": "term"}}))
	}
	for _, call := range []M{
		{"tool": "update_document", "arguments": M{"collection": "messages", "id": "welcome", "data": M{"answered": true}}},
		{"tool": "delete_document", "arguments": M{"collection": "wages", "id": "zqwagename"}},
		{"tool": "delete_object", "arguments": M{"bucket": "default", "name": "zqobjectname.txt"}},
		{"tool": "content_delete", "arguments": entries[0].Target()},
		{"tool": "schema_delete_field", "arguments": M{"collection": "posts", "fieldSlug": "tags"}},
	} {
		aims = append(aims, M{"calls": []M{call}, "dryRun": true}, M{"calls": []M{call}})
	}
	return slices.Clip(aims)
}
