// Package sitetest runs a whole site for tests: real Git, a real HTTP server on
// loopback, and the official MCP client.
package sitetest

import (
	"context"
	"io/fs"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/setup"
	"github.com/galley-cms/galley/fixtures"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
)

// Site is a served site, and its repository as a person has it.
type Site struct {
	gittest.Dir
	App *app.App
	URL string

	server *httptest.Server
	ahead  atomic.Int64
}

// New serves an empty site, or adopts one made of files, given as path, content, path, content.
func New(t testing.TB, files ...string) *Site {
	t.Helper()
	return Serve(Init(gittest.New(t, files...), nil), app.Options{})
}

// Starter serves the starter site.
func Starter(t testing.TB) *Site {
	t.Helper()
	return Serve(Init(gittest.New(t), fixtures.Starter()), app.Options{})
}

// Init runs `galley init` in a repository; starter may be nil.
func Init(dir gittest.Dir, starter fs.FS) gittest.Dir {
	dir.T.Helper()
	if _, err := setup.Init(context.Background(), dir.Path, starter); err != nil {
		dir.T.Fatal(err)
	}
	return dir
}

// Serve serves the site in dir until Stop or the end of the test.
func Serve(dir gittest.Dir, options app.Options) *Site {
	dir.T.Helper()
	s := &Site{Dir: dir, server: httptest.NewUnstartedServer(nil)}
	s.URL = "http://" + s.server.Listener.Addr().String()
	options.Watch, options.Now = true, s.Now
	if options.Log == nil {
		options.Log = slog.New(slog.NewTextHandler(dir.T.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	var err error
	s.App, err = app.Open(dir.Path, options)
	if err != nil {
		dir.T.Fatal(err)
	}
	dir.T.Cleanup(s.Stop)
	s.server.Config.Handler, err = s.App.Server(app.Address{URL: s.URL}, "test")
	if err != nil {
		dir.T.Fatal(err)
	}
	s.server.Start()
	return s
}

// Stop ends the server as SIGTERM would.
func (s *Site) Stop() {
	s.server.CloseClientConnections()
	s.server.Close()
	if err := s.App.Close(); err != nil {
		s.T.Error(err)
	}
}

// CloseIdleConnections ends the connections that the site's clients keep for later.
func (s *Site) CloseIdleConnections() { s.server.Client().CloseIdleConnections() }

// Now is the site's clock.
func (s *Site) Now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Skip puts the site's clock forward.
func (s *Site) Skip(d time.Duration) { s.ahead.Add(int64(d)) }

// Head returns the commit of the live branch.
func (s *Site) Head() string { return s.Git("rev-parse", s.App.Site.Branch) }

// Settle waits until the site has noticed what a person has done to the live branch and to those of changes.
func (s *Site) Settle() {
	s.T.Helper()
	site := s.App.Site
	gittest.Eventually(s.T, "the site notices the commits", func() bool {
		stored := s.Git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)",
			"refs/heads/"+site.Branch, "refs/heads/"+core.ChangesFolder)
		var known []string
		for name, state := range site.Branches() {
			known = append(known, name+" "+state.Head().String())
		}
		slices.Sort(known)
		return strings.Join(known, "\n") == stored
	})
}

// NodeDir returns the folder of the tests' Node scripts, on the terms of [gittest.Need].
func NodeDir(t testing.TB) string {
	t.Helper()
	gittest.Need(t, "node")
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(filepath.Dir(string(module)), "fixtures", "node")
	_, err = os.Stat(filepath.Join(dir, "node_modules"))
	gittest.Lacks(t, "the packages that `npm ci` installs in fixtures/node", err)
	return dir
}
