package webhooks_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
	"github.com/galley-cms/galley/server/webhooks"
)

var quick = webhooks.Timing{Quiet: 10 * time.Millisecond, Longest: time.Minute, FirstRetry: 5 * time.Millisecond, SlowestRetry: 20 * time.Millisecond}

type call struct {
	header http.Header
	body   string
}

// rig is a site with one webhook, and its receiver.
type rig struct {
	*sitetest.Site
	dir, secret string
	hooks       *webhooks.Webhooks
	calls       chan call
	status      atomic.Int32
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{Site: sitetest.Starter(t), dir: t.TempDir(), calls: make(chan call, 10_000)}
	r.status.Store(http.StatusNoContent)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if request.URL.Path != "/private-key" {
			t.Error("a redirect was followed")
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(r.status.Load()))
		r.calls <- call{request.Header, string(body)}
	}))
	t.Cleanup(receiver.Close)
	stop := r.start(quick)
	defer stop()
	added, err := r.hooks.Add(webhooks.Target{Name: "build", URL: receiver.URL + "/private-key"})
	if r.secret = added.Secret; err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *rig) start(timing webhooks.Timing) (stop func()) {
	hooks, err := webhooks.Open(r.App.Site, r.dir, timing)
	if r.hooks = hooks; err != nil {
		r.T.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		hooks.Run(ctx)
		close(stopped)
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// next returns the id of the next call, which must be signed and name the head.
func (r *rig) next() string {
	r.T.Helper()
	select {
	case c := <-r.calls:
		key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.secret, "whsec_"))
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(c.header.Get("webhook-id") + "." + c.header.Get("webhook-timestamp") + "." + c.body))
		if c.header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			r.T.Errorf("wrongly signed: %v", c)
		}
		sitetest.Parse(r.T, []byte(c.body)).Expect("type", "content.changed", "data.branch", "main", "data.commit", r.Head())
		return c.header.Get("webhook-id")
	case <-time.After(15 * time.Second):
		r.T.Fatal("no call came")
		return ""
	}
}

func (r *rig) settle() {
	gittest.Eventually(r.T, "the delivery is noted", func() bool { return r.hooks.List()[0].Pending == "" })
}

func TestABurstMakesOneCall(t *testing.T) {
	r := newRig(t)
	patient := quick
	patient.Quiet = time.Second
	admin := r.Admin()
	defer r.start(patient)()
	for _, title := range []string{"a", "b", "c", "d"} {
		admin.Call("settings_update", sitetest.M{"title": title})
	}
	first := r.next()
	admin.Call("settings_update", sitetest.M{"title": "e"})
	if r.next() == first {
		t.Error("two deliveries share an id")
	}
}

func TestABurstThatNeverEndsIsAnnounced(t *testing.T) {
	r := newRig(t)
	r.Admin().Call("settings_update", sitetest.M{"title": "a"})
	defer r.start(webhooks.Timing{Quiet: time.Hour, Longest: time.Millisecond, SlowestRetry: time.Hour})()
	r.next()
}

func TestRetriesSurviveARestart(t *testing.T) {
	r := newRig(t)
	r.status.Store(http.StatusTemporaryRedirect)
	r.Admin().Call("settings_update", sitetest.M{"title": "While nothing ran"})
	stop := r.start(quick)
	id := r.next()
	if r.next() != id {
		t.Error("a retry has another id")
	}
	stop()
	if listed := r.hooks.List()[0]; listed.Attempts == 0 || !strings.Contains(listed.Failure, "307") || strings.Contains(listed.Origin, "private-key") {
		t.Errorf("listed as %+v", listed)
	}
	r.status.Store(http.StatusOK)
	stop = r.start(quick)
	r.settle()
	stop()
	for len(r.calls) > 0 {
		if r.next() != id {
			t.Error("the restart made another delivery")
		}
	}

	defer r.start(quick)()
	r.Commit("Edit", "content/about.md", "New")
	if r.next() == id {
		t.Error("what was delivered came again")
	}
}

func TestOnlyCommittedLiveContentCounts(t *testing.T) {
	t.Parallel()
	s := sitetest.Starter(t)
	admin, folders := s.Admin(), s.App.Site.Live().Config.Folders
	hello := sitetest.M{"collection": "posts", "id": "hello"}
	onHello := func(tool string, more ...any) func() {
		return func() { admin.Call(tool, admin.Call("content_get", hello).Entry(more...)) }
	}
	commit := func(files ...string) func() { return func() { s.Commit("Edit", files...) } }
	create := sitetest.M{"collection": "posts", "data": sitetest.M{"title": "New"}}
	for _, step := range []struct {
		name string
		do   func()
		live bool
	}{
		{"a new draft", func() { admin.Call("content_create", create) }, false},
		{"a draft of a live entry", onHello("content_update", "data", sitetest.M{"title": "Hi"}), false},
		{"a proposal", func() { s.Reviewed("agent", access.Editor).Call("menu_create", sitetest.M{"name": "m", "label": "M"}) }, false},
		{"publishing", onHello("content_publish"), true},
		{"unpublishing", onHello("content_unpublish"), true},
		{"trashing a draft", func() { admin.Call("content_delete", hello) }, false},
		{"the site's own draft", commit("content/posts/wip.md", "---\ndraft: true\n---\n"), false},
		{"private data", commit(folders.Documents+"/a/b.yaml", "a: 1\n", folders.Storage+"/default/c", "c"), false},
		{"what is not content", commit("README.md", "x", "layouts/x.html", "x"), false},
		{"rewriting history", func() { s.Git("commit", "--amend", "-qm", "Other") }, false},
		{"media", commit(folders.Media+"/a.txt", "a"), true},
		{"a file beside an entry", commit("content/posts/map.svg", "<svg/>"), true},
		{"a hand edit", func() {
			s.Write("content/about.md", "Mine")
			gittest.Eventually(t, "the edit shows", func() bool { return s.App.Site.Live().AtFile("content/about.md").File.Body() == "Mine" })
		}, false},
		{"committing it", commit(), true},
	} {
		before := events.Digest(s.App.Site.Live())
		step.do()
		s.Settle()
		after := events.Digest(s.App.Site.Live())
		if (after != before) != step.live || after != events.Digest(snapshot.New(s.App.Site.Live().State)) {
			t.Errorf("%s: the digest went from %s to %s", step.name, before, after)
		}
	}
}

func TestADeliveryWaitsForThePush(t *testing.T) {
	t.Parallel()
	origin := sitetest.Init(gittest.New(t), fixtures.Starter()).Clone("--bare")
	origin.Write("hooks/pre-receive", "#!/bin/sh\nsleep 3\n") // longer than a burst takes to end
	if err := os.Chmod(filepath.Join(origin.Path, "hooks/pre-receive"), 0o755); err != nil {
		t.Fatal(err)
	}
	s := sitetest.Serve(origin.Clone(), app.Options{Review: app.ReviewOptions{Serving: true, Sync: true}})
	remoteHeads := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		head, _ := origin.Try("rev-parse", "main")
		remoteHeads <- head
	}))
	defer receiver.Close()
	target := `{"name": "build", "url": "` + receiver.URL + `"}`
	if _, err := mcp.NewCatalogue("", s.App.Local...).Call(t.Context(), access.Owner("owner", true), webhooks.AddTool, []byte(target)); err != nil {
		t.Fatal(err)
	}
	s.Admin().Call("settings_update", sitetest.M{"title": "New"})
	gittest.Eventually(t, "the receiver is called", func() bool { return len(remoteHeads) > 0 })
	if <-remoteHeads != s.Head() {
		t.Error("the call came before the push")
	}
}
