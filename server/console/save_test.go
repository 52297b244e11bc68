package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func edit(path string, base, value any) M {
	return M{"path": strings.Split(path, "."), "base": base, "value": value, "remove": value == nil}
}

func result(t *testing.T, page sitetest.Page) sitetest.JSON {
	t.Helper()
	return sitetest.Parse(t, []byte(page.Body))
}

func TestAFormOverwritesNobodyUnasked(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	first, second, reader := s.SignedIn("first", access.Admin), s.SignedIn("second", access.Admin), s.SignedIn("reader", access.Subscriber)
	home := s.admin.Call("get_page", M{"name": "home"})
	for _, c := range []struct {
		subject    string
		target     M
		path, base string
	}{
		{"entry", M{"collection": "walks", "id": "ridge"}, "data.title", "The ridge"},
		{"settings", M{}, "title", "Field Notes"},
		{"document", M{"collection": "messages", "id": "welcome"}, "data.subject", "Documents are not published"},
		{"menuLabel", M{"name": "main"}, "label", "Main"},
		{"term", M{"taxonomy": "regions", "termSlug": "north"}, "label", "North"},
		{"media", M{"id": "/media/hills.png"}, "alt", "Hills"},
		{"node", M{"page": "home", "node": home.String("root")}, "values." + home.String("nodes.0.values.0.uid"), "Field Notes"},
	} {
		save := func(who *sitetest.Browser, base, value string, choices M, commits bool) sitetest.Page {
			t.Helper()
			head := s.Head()
			input := M{"subject": c.subject, "target": c.target, "version": "shown", "edits": []M{edit(c.path, base, value)}, "choices": choices}
			page := post(t, who, "console_save", input)
			if commits == (s.Head() == head) {
				t.Fatalf("%s to %s: got %d %s", c.subject, value, page.Status, page.Body)
			}
			return page
		}
		save(first, c.base, "One", M{}, true)
		clash := result(t, save(second, c.base, "Two", M{}, false)).Expect("clashes.0.theirs", "One", "changed", false)
		if page := save(reader, c.base, "Two", M{}, false); page.Status != http.StatusForbidden || strings.Contains(page.Body, "One") {
			t.Errorf("%s: a subscriber gets %d %s", c.subject, page.Status, page.Body)
		}
		// A choice holds only for the text that it was made about.
		save(first, "One", "Three", M{}, true)
		clash = result(t, save(second, c.base, "Two", M{clash.String("clashes.0.id"): "mine"}, false)).Expect("clashes.0.theirs", "Three")
		result(t, save(second, c.base, "Two", M{clash.String("clashes.0.id"): "theirs"}, false)).Expect("changed", false)
		result(t, save(second, c.base, "Two", M{clash.String("clashes.0.id"): "mine"}, true)).Expect("changed", true)
	}
}

func TestTwoEditsOfAMenuMerge(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	s.Commit("Add a menu", "data/menus/main.yaml", "items:\n  - {label: A, url: /a} # first\n  - {label: B, url: /b}\n")
	s.Settle()
	person := s.SignedIn("an-editor", access.Editor)
	row := func(label, link string) M { return M{"label": label, "link": link, "children": []M{}} }
	a, b := row("A", "url=%2Fa"), row("B", "url=%2Fb")
	save := func(items ...M) sitetest.JSON {
		return result(t, post(t, person, "console_save", M{"subject": "menu", "target": M{"name": "main"}, "edits": []M{edit("items", []M{a, b}, items)}}))
	}
	save(a, row("B", "entry=content%2Fabout.md"))
	save(row("First", "url=%2Fa"), b).Expect("changed", true, "overtaken", true)
	if text := s.Read("data/menus/main.yaml"); !regexp.MustCompile(`(?s)First.*# first.*entry: content/about.md`).MatchString(text) {
		t.Errorf("the menu is\n%s", text)
	}
	save(a, row("B", "collection=posts")).Expect("clashes.0.mine", "Posts", "clashes.0.theirs", "About")
	save(a, b, row("C", "url=javascript%3Aalert(1)")).Expect("error.details.issues.0.path", "items.2.link")
}

func TestAWriteActsOnceForItsKey(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	first, second := s.SignedIn("first", access.Editor), s.SignedIn("second", access.Editor)
	create := func(who *sitetest.Browser, tool, key string) string {
		return post(t, who, tool, M{"collection": "posts", "data": M{"title": "Once"}}, "Idempotency-Key", key).Body
	}
	made := create(first, "content_create", "a")
	if create(first, "content_create", "a") != made || create(first, "content_create?recall", "a") != made {
		t.Error("the same key gives another result")
	}
	if got := create(second, "content_create?recall", "a") + create(second, "content_create", "a"); got != "nullnull" {
		t.Errorf("a key that never came gives %s", got)
	}
	s.Stop()
	s = sitetest.Serve(s.Dir, app.Options{})
	again := s.Visitor().Do("POST", "/admin/call/content_create?recall", []byte("{}"),
		"Idempotency-Key", "a", "Cookie", s.App.Sessions().Cookie(first.Cookie.Value).String())
	if again.Body != made {
		t.Errorf("after a restart: %s", again.Body)
	}
	s.Admin().Call("content_list", M{"collection": "posts"}).Expect("total", 4)
}

func TestErrorsSpeakToPeopleAtTheirField(t *testing.T) {
	t.Parallel()
	s := furnish(t, "")
	s.admin.Call("schema_create_field", M{"collection": "posts", "slug": "zip", "label": "Zip", "type": "string", "validation": M{"pattern": "^[0-9]{5}$"}})
	owner := s.SignedIn("owner", access.Admin)
	home, moss := s.admin.Call("get_page", M{"name": "home"}), s.admin.Call("content_get", M{"collection": "posts", "id": "moss"})
	heading := "values." + home.String("nodes.0.values.0.uid")
	saving := func(subject string, target M, edits ...M) M {
		return M{"subject": subject, "target": target, "version": "shown", "edits": edits}
	}
	forPrograms := regexp.MustCompile(`[a-z]_[a-z]|[Pp]ass |--|Argument|[\^$]|[0-9A-Z]{26}|[0-9a-f]{8}-|galley `)
	for _, c := range []struct {
		tool        string
		arguments   M
		path, words string
	}{
		{"content_schedule", moss.Entry("scheduledAt", "2001-01-01T00:00:00Z"), "scheduledAt", "must be in the future"},
		{"content_create", M{"collection": "posts", "data": M{"title": "A", "zip": "x"}}, "zip", "not in the form"},
		{"content_create", M{"collection": "posts", "slug": "hello", "data": M{"title": "A"}}, "slug", "has this slug"},
		{"content_create", M{"collection": "walks", "data": M{}}, "title", "Fill this in"},
		{"content_get", M{"collection": "posts", "id": "01ARZ3NDEKTSV4RRFFQ69G5FAV"}, "", "not there any more"},
		{"media_delete", M{"id": "/media/hills.png"}, "", "in use"},
		{"create_document", M{"collection": "messages", "data": M{}}, "data.subject", "Fill this in"},
		{"create_document", M{"collection": "messages", "data": M{"subject": strings.Repeat("a", 121)}}, "data.subject", "too long"},
		{"menu_create", M{"name": "Main menu", "label": "Main"}, "name", "not in the form"},
		{"console_create_token", M{"name": "writer", "role": "admin"}, "", "already has the role editor"},
		{"console_invite", M{"name": "New", "role": "author", "email": "nowhere"}, "email", "not an e-mail address"},
		{"console_disable", M{"name": "nobody"}, "name", "No person or agent"},
		{"build_page", M{"page": "home", "version": "old"}, "", "Someone else has changed"},
		{"console_save", saving("settings", M{}, edit("url", nil, "example.org")), "url", "must look like"},
		{"console_save", saving("settings", M{}, edit("logo", nil, M{"src": "/none.png"})), "logo", "library has no image"},
		{"console_save", saving("node", M{"page": "home", "node": home.String("root")}, edit(heading, "Field Notes", strings.Repeat("a", 81))), heading, "80"},
	} {
		failure := result(t, post(t, owner, c.tool, c.arguments))
		if message := failure.String("error.message"); !strings.Contains(message, c.words) || forPrograms.MatchString(message) {
			t.Errorf("%s says %q, want %q", c.tool, message, c.words)
		}
		if c.path != "" {
			failure.Expect("error.details.issues.0.path", c.path)
		}
	}
}
