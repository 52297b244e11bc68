package remote_test

import (
	"bytes"
	"flag"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/forgetest"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestMain(m *testing.M) { forgetest.Main(m) }

var everyForge = flag.Bool("every-forge", false, "run on every kind of forge the tests that otherwise use one fake")

func on(t *testing.T, kind forge.Kind, test func(*testing.T, *forgetest.Host)) {
	if *everyForge {
		forgetest.Each(t, test)
	} else {
		test(t, forgetest.New(t, kind))
	}
}

type M = sitetest.M

const (
	helloPath  = "content/posts/hello.md"
	helloTitle = "title: Hello, world"
	secret     = "a-webhook-secret"
	// soon is the interval of a site that gets no webhooks.
	soon = 200 * time.Millisecond
)

// site is a served site that syncs, with its log.
type site struct {
	*sitetest.Site
	log *transcript
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func starter(t *testing.T) gittest.Dir { return sitetest.Init(gittest.New(t), fixtures.Starter()) }

func serve(dir gittest.Dir, review app.ReviewOptions) site {
	s, options := site{log: &transcript{}}, app.Options{Review: review}
	options.Log = slog.New(slog.NewTextHandler(io.MultiWriter(s.log, dir.T.Output()), nil))
	s.Site = sitetest.Serve(dir, options)
	return s
}

func syncing(dir gittest.Dir, options remote.Options) site {
	return serve(dir, app.ReviewOptions{Sync: true, Remote: options})
}

// withFolderRemote returns a starter site whose origin is a bare repository in a folder.
func withFolderRemote(t *testing.T) (dir, origin gittest.Dir) {
	dir = starter(t)
	origin = dir.Clone("--bare")
	dir.Git("remote", "add", "origin", origin.Path)
	dir.Git("fetch", "-q")
	return dir, origin
}

func hostedOn(t *testing.T, h *forgetest.Host) gittest.Dir {
	dir := starter(t)
	h.Seed(dir)
	dir.Git("remote", "add", "origin", h.Remote)
	return dir
}

// serveHosted serves a site that hears of the forge only through webhooks.
func serveHosted(dir gittest.Dir, h *forgetest.Host) site {
	s := serve(dir, app.ReviewOptions{Sync: true, WebhookSecret: secret, Remote: remote.Options{Forge: h.Options, Interval: time.Hour}})
	h.Webhook(s.URL+app.WebhookPath, secret)
	s.inStep()
	return s
}

// local calls a tool of the command line.
func (s site) local(tool string, arguments M) (sitetest.JSON, error) {
	text, _ := json.Marshal(arguments)
	var out bytes.Buffer
	for _, local := range s.App.Local {
		if local.Name == tool {
			if err := local.Call(s.T.Context(), access.Owner("Person", true), &out, text); err != nil {
				return sitetest.JSON{}, err
			}
		}
	}
	return sitetest.Parse(s.T, out.Bytes()), nil
}

func (s site) must(tool string, arguments M) sitetest.JSON {
	s.T.Helper()
	out, err := s.local(tool, arguments)
	if err != nil {
		s.T.Fatalf("%s: %v", tool, err)
	}
	return out
}

func (s site) status() sitetest.JSON { return s.must(remote.StandingTool, M{}) }

func (s site) until(what string, holds func() bool) {
	s.T.Helper()
	gittest.Eventually(s.T, what, func() bool {
		done := holds()
		if !done {
			time.Sleep(20 * time.Millisecond)
		}
		return done
	})
}

func (s site) inStep() {
	s.T.Helper()
	s.until("the site is in step", func() bool {
		sync := s.status().Get("sync")
		return sync.String("syncedAt") != "" && sync.Text("unpushed") == "0" && sync.Text("troubles") == "[]"
	})
}

// troubled waits for a trouble, and checks that status, health and the log all show it.
func (s site) troubled(kind remote.Kind) {
	s.T.Helper()
	s.until("status shows "+string(kind), func() bool { return strings.Contains(s.status().Text("sync.troubles.*.kind"), string(kind)) })
	reply, body := s.Admin().Do("GET", "/healthz", nil)
	if reply.StatusCode != 200 || !bytes.Contains(body, []byte(`"degraded"`)) || !bytes.Contains(body, []byte(kind)) || !strings.Contains(s.log.String(), string(kind)) {
		s.T.Fatalf("%d %s\n%s", reply.StatusCode, body, s.log)
	}
}

func (s site) agent() *sitetest.Client { return s.Reviewed("bot", access.Editor) }

func (s site) becomes(agent *sitetest.Client, change, state string) {
	s.T.Helper()
	s.until(change+" is "+state, func() bool {
		return strings.Contains(agent.Call("change_list", M{"all": true}).Text("items"), `"id":"`+change+`"`) &&
			agent.Call("change_get", M{"change": change, "diffOffset": 1}).String("change.state") == state
	})
}

func (s site) has(path, text string) {
	s.T.Helper()
	s.until(path+" has "+text, func() bool { return strings.Contains(s.Read(path), text) })
}

// set publishes a value of a post.
func set(c *sitetest.Client, slug, field, to string) sitetest.JSON {
	return c.Call("content_update", c.Call("content_get", M{"collection": "posts", "id": slug}).Entry("data", M{field: to}, "status", "published"))
}

func submit(c *sitetest.Client) sitetest.JSON { return c.Call("change_submit", M{"title": "An edit"}) }

// editHello commits an edit in someone's own clone, and pushes it.
func editHello(clone gittest.Dir, old, with string) {
	clone.T.Helper()
	clone.Commit("Edit elsewhere", helloPath, strings.Replace(clone.Read(helloPath), old, with, 1))
	clone.Git("push", "-q", "origin", "HEAD")
}

func expectContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}
