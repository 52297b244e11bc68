package limitstest

import (
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/format/markup"
	"github.com/galley-cms/galley/content/sitewide/links"
	"github.com/galley-cms/galley/server/sitetest"
)

// lists are the tools that page, each with the names of its cursor going in and coming out, and the path of what tells its items apart.
var lists = []struct {
	tool          string
	arguments     M
	in, out, keys string
}{
	{"content_list", M{"collection": "posts"}, "cursor", "nextCursor", "items.*.id"},
	{"content_list", M{"collection": "posts", "orderBy": "title"}, "cursor", "nextCursor", "items.*.id"},
	{"search", M{"query": "the OR a"}, "cursor", "nextCursor", "items.*.id"},
	{"content_grep", M{"pattern": "the"}, "cursor", "nextCursor", "items"},
	{"revision_list", M{"collection": "notes", "id": "a"}, "cursor", "nextCursor", "items.*.id"},
	{"byline_list", M{}, "cursor", "nextCursor", "items.*.id"},
	{"media_list", M{}, "cursor", "nextCursor", "items.*.id"},
	{"change_list", M{}, "cursor", "nextCursor", "items.*.id"},
	{"list_documents", M{"collection": "messages"}, "pageToken", "next", "documents.*.id"},
	{"list_directory", M{"bucket": "default"}, "pageToken", "next", "files"},
}

// A cursor of any content is refused, or starts a walk that ends and gives only the list's own items, each once.
func FuzzCursor(f *testing.F) {
	s := newSite(f)
	s.call("content_create", M{"collection": "notes", "slug": "a", "data": M{}})
	for _, name := range []string{"a", "b", "c"} {
		s.update("a", M{"title": name})
		s.call("byline_create", M{"slug": name, "displayName": name})
		s.call("change_start", M{"title": name})
		s.Commit("Add "+name, "storage/default/"+name+".txt", name, "documents/messages/"+name+".yaml", "{}\n", s.App.Site.Live().Config.Folders.Media+"/"+name+".pdf", name)
	}
	s.Settle()
	// walk returns the items and the cursors from a cursor on.
	walk := func(t testing.TB, which int, cursor string) (items, cursors []string) {
		l := lists[which]
		for more := true; more; more = cursor != "" {
			arguments := maps.Clone(l.arguments)
			if arguments["limit"] = 2; cursor != "" {
				arguments[l.in] = cursor
			}
			text, err := s.try(t, l.tool, encode(t, arguments))
			if _, refused := errors.AsType[*fault.Error](err); refused && cursors == nil {
				return nil, nil
			} else if err != nil || len(cursors) > 100 {
				t.Fatalf("%s after %d pages: %v", l.tool, len(cursors), err)
			}
			page := sitetest.Parse(t, text)
			keys, _ := page.Get(l.keys).Value.([]any)
			for _, key := range keys {
				items = append(items, string(encode(t, key)))
			}
			cursor = page.String(l.out)
			cursors = append(cursors, cursor)
		}
		return items, cursors
	}
	whole := make([][]string, len(lists))
	for i, l := range lists {
		var cursors []string
		if whole[i], cursors = walk(f, i, ""); len(cursors) < 2 || len(whole[i]) < 3 {
			f.Fatalf("%s has no second page: %v", l.tool, whole[i])
		}
		f.Add(uint8(i), []byte(cursors[0]), false)
		if inside, err := base64.RawURLEncoding.DecodeString(cursors[0]); err == nil {
			f.Add(uint8(i), inside, true)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, cursor []byte, isInside bool) {
		i, text := int(which)%len(lists), strings.ToValidUTF8(string(cursor), "")
		if isInside {
			text = base64.RawURLEncoding.EncodeToString(cursor)
		}
		items, _ := walk(t, i, text)
		for at, item := range items {
			if !slices.Contains(whole[i], item) || slices.Index(items, item) != at {
				t.Fatalf("%s gives %v from %q, of %v", lists[i].tool, items, cursor, whole[i])
			}
		}
	})
}

// A link leads only to what the site has.
func FuzzLink(f *testing.F) {
	live := newSite(f).App.Site.Live()
	site, from := links.Of(live), live.AtFile("content/posts/hello.md")
	for form, target := range []string{"/about/#a", "../../static/style.css", "@site/content/about", "history.md", "content/about.md", "2026-03-01-a", "//example.org/%2e%2e/a?b"} {
		f.Add(target, uint8(form))
	}
	f.Fuzz(func(t *testing.T, target string, form uint8) {
		link := links.Link{Form: markup.Form(form) % (markup.JekyllPost + 1), Target: target}
		to := site.Resolve(from, link.Form, target)
		if to.File != "" && !live.State.Latest(to.File).Exists() || to.Entry != nil && live.Entry(to.Entry.ID) != to.Entry || to.Found && to.IsExternal {
			t.Fatalf("%q leads to %+v", target, to)
		}
		if to.Entry != nil {
			site.HasAnchor(to.Entry, false, link.Form, to.Anchor)
		}
	})
}
