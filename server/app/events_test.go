package app_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

// listener reads an event stream.
type listener struct {
	t     *testing.T
	lines *bufio.Scanner
}

func listen(t *testing.T, url, token, lastID string) listener {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
	t.Cleanup(cancel)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url+"/api/events", nil)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Last-Event-ID", lastID)
	reply, err := http.DefaultClient.Do(request) //nolint:bodyclose // cancel closes it
	if err != nil || reply.Header.Get("Content-Type") != "text/event-stream" {
		t.Fatalf("no stream: %v %v", reply, err)
	}
	l := listener{t, bufio.NewScanner(reply.Body)}
	l.lines.Buffer(nil, 1<<20)
	l.next("ready")
	return l
}

func (l listener) next(name string) sitetest.JSON {
	l.t.Helper()
	fields := map[string]string{}
	for l.lines.Scan() && l.lines.Text() != "" {
		key, text, _ := strings.Cut(l.lines.Text(), ": ")
		fields[key] = text
	}
	if fields["event"] != name {
		l.t.Fatalf("got %v (%v), want a %s event", fields, l.lines.Err(), name)
	}
	return sitetest.Parse(l.t, []byte(fields["data"])).Expect("commit", fields["id"])
}

// expect reads an event for each of want, which lists its changes.
func (l listener) expect(want ...string) {
	l.t.Helper()
	for _, listed := range want {
		var got []string
		for _, c := range l.next("commit").Get("changes").Value.([]any) {
			change := c.(map[string]any)
			got = append(got, fmt.Sprint(change["kind"], " ", change["action"], " ", change["path"]))
		}
		if strings.Join(got, ", ") != listed {
			l.t.Fatalf("got %q, want %q", got, listed)
		}
	}
}

func (l listener) expectEnd() {
	l.t.Helper()
	if l.lines.Scan() || l.lines.Err() != nil {
		l.t.Fatalf("the stream goes on: %q %v", l.lines.Text(), l.lines.Err())
	}
}

func TestEventsShowEachReaderWhatTheyMayRead(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	admin, reader, start := s.Admin(), s.Direct("reader", access.Subscriber), s.Head()
	streams := []listener{listen(t, s.URL, admin.Token, ""), listen(t, s.URL, reader.Token, "")}
	mediaOnly := listen(t, s.URL, s.Direct("gallery", access.Editor, access.MediaRead).Token, "")

	s.Reviewed("agent", access.Editor).Call("content_create", sitetest.M{"collection": "posts", "slug": "proposal", "data": sitetest.M{"title": "P"}})
	post := admin.Call("content_create", sitetest.M{"collection": "posts", "slug": "news", "data": sitetest.M{"title": "N"}})
	post = admin.Call("content_publish", post.Entry())
	post = admin.Call("content_update", post.Entry("slug", "secret-name"))
	admin.Call("content_delete", post.Target())
	admin.Call("settings_update", sitetest.M{"title": "T"})
	s.Commit("Add things", "layouts/extra.html", "x", s.App.Site.Live().Config.Folders.Media+"/a.txt", "a", "data/menus/main.yaml", "label: Main\n")
	media := "media created " + s.App.Site.Live().Config.Folders.Media + "/a.txt"

	const news = " content/posts/news.md"
	last := "menu created data/menus/main.yaml, " + media
	for _, l := range []listener{streams[0], listen(t, s.URL, admin.Token, start)} {
		l.expect("entry created"+news, "entry updated"+news, "entry updated"+news, "entry updated"+news, "settings created data/settings.yaml", last)
	}
	for _, l := range []listener{streams[1], listen(t, s.URL, reader.Token, start)} {
		l.expect("entry created"+news, "entry deleted"+news, last)
	}
	mediaOnly.expect(media)
	listen(t, s.URL, admin.Token, start).next("commit").Expect("author", "admin", "changes.0.live", false, "changes.0.status", "draft")
	listen(t, s.URL, reader.Token, start).next("commit").Expect("author", nil, "changes.0.live", true, "changes.0.id", post.String("item.id"))
}

func TestEventsHideDocumentsAndTheirFields(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t)
	s.Commit("Add a role", ".galley/config.yaml", s.Read(".galley/config.yaml")+
		"roles:\n  clerk:\n    grants:\n      - {permission: 'db:collection:read', resource: staff, fields: [name]}\n")
	s.Settle()
	documents := s.App.Site.Live().Config.Folders.Documents
	ada := documents + "/staff/ada.yaml"
	clerk := listen(t, s.URL, s.Direct("clerk", "clerk").Token, "")
	s.Commit("Hire", ada, "name: Ada\npay: 1\n", documents+"/deals/x.yaml", "sum: 1\n")
	s.Commit("Raise", ada, "name: Ada\npay: 2\n")
	s.Commit("Rename", ada, "name: Ada L\npay: 2\n")
	clerk.expect("document created " + ada)
	clerk.next("commit").Expect("commit", s.Head(), "changes.0.action", "updated")
}

func TestEventsResumeAcrossRestartsAndMerges(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	token, start := s.Admin().Token, s.Head()
	s.Stop()
	s.Git("checkout", "-qb", "side")
	s.Commit("On the side", "content/posts/side.md", "---\ntitle: S\n---\n")
	s.Git("checkout", "-q", "main")
	s.Git("mv", "content/posts/hello.md", "content/posts/hi.md")
	s.Commit("Move")
	s.Git("merge", "-q", "side")
	var many []string
	for i := range events.MaxChanges + 1 {
		many = append(many, fmt.Sprintf("content/posts/n%d.md", i), "x")
	}
	s.Commit("Many", many...)
	s = sitetest.Serve(s.Dir, app.Options{})

	l := listen(t, s.URL, token, start)
	l.expect("entry deleted content/posts/hello.md, entry created content/posts/hi.md", "entry created content/posts/side.md")
	l.next("commit").Expect("truncated", true, "changes.999.kind", "entry", "changes.1000", nil)
	listen(t, s.URL, token, strings.Repeat("a", 40)).next("reset").Expect("commit", s.Head())
	s.Git("commit", "--amend", "-qm", "Reworded")
	l.next("reset").Expect("commit", s.Head())
	if status, _ := s.Connect(token).REST(http.MethodGet, "/events?since=yesterday", nil); status != http.StatusBadRequest {
		t.Errorf("a malformed commit gives %d", status)
	}
}

func TestEventStreamsEndWithTheTokenAndTheServer(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	handler, _ := s.App.Server(app.Address{URL: s.URL}, "test")
	port, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- handler.Serve(ctx, port) }()
	url := "http://" + port.Addr().String()

	revoked := listen(t, url, s.Direct("leaver", access.Editor).Token, "")
	if err := s.App.Accounts.RevokeToken(s.App.Accounts.ListTokens()[0].ID); err != nil {
		t.Fatal(err)
	}
	admin := s.Admin()
	admin.Call("settings_update", sitetest.M{"title": "T"})
	revoked.expectEnd()

	open := listen(t, url, admin.Token, "")
	stop()
	open.expectEnd()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestETagsFollowWhatTheCallerReads(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	admin, reader := s.Admin(), s.Direct("reader", access.Subscriber)
	const path = "/api/content/posts/hello"
	get := func(c *sitetest.Client, tags string, want int) string {
		t.Helper()
		reply, body := c.Do(http.MethodGet, path, nil, "If-None-Match", tags) //nolint:bodyclose // Do has closed it
		if reply.StatusCode != want || (len(body) == 0) != (want == http.StatusNotModified) {
			t.Fatalf("got %d with %d bytes, want %d", reply.StatusCode, len(body), want)
		}
		return reply.Header.Get("ETag")
	}
	tag := get(admin, "", http.StatusOK)
	admin.Call("settings_update", sitetest.M{"title": "Elsewhere"})
	for _, tags := range []string{tag, "W/" + tag, `"other", ` + tag, "*"} {
		if get(admin, tags, http.StatusNotModified) != tag {
			t.Error("a 304 must repeat the tag")
		}
	}
	hello := admin.Call("content_get", sitetest.M{"collection": "posts", "id": "hello"})
	hello = admin.Call("content_update", hello.Entry("data", sitetest.M{"title": "Draft"}))
	tag = get(admin, tag, http.StatusOK)
	readers := get(reader, tag, http.StatusOK)
	get(reader, readers, http.StatusNotModified)
	admin.Call("content_unpublish", hello.Entry())
	if get(reader, readers+", *", http.StatusNotFound) != "" {
		t.Error("a failure has a tag")
	}
}
