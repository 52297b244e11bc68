package durability_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// The local owner, writing to the live branch and to a change.
var direct, reviewed = access.Owner("Person", true), access.Owner("Person", false)

// site is a site as the command line opens it: all its tools, and no background jobs.
// Its methods return errors, because some tests expect them.
type site struct {
	gittest.Dir
	disk disk.Disk
	app  *app.App // nil while it is closed
	// acknowledged is told of each write within a step that makes many.
	acknowledged func()
}

func siteIn(t testing.TB, folder string, on disk.Disk) *site {
	return &site{Dir: gittest.Dir{T: t, Path: folder}, disk: on, acknowledged: func() {}}
}

func (s *site) open() (err error) {
	if s.app == nil {
		s.app, err = app.Open(s.Path, app.Options{Options: core.Options{Disk: s.disk, Log: slog.New(slog.DiscardHandler)}})
	}
	return err
}

func (s *site) close() error {
	open := s.app
	if s.app = nil; open == nil {
		return nil
	}
	return open.Close()
}

func (s *site) call(caller *access.Caller, name string, arguments M) (sitetest.JSON, error) {
	tool, err := s.app.Catalogue.Find(name)
	if i := slices.IndexFunc(s.app.Local, func(t *mcp.Tool) bool { return t.Name == name }); i >= 0 {
		tool, err = s.app.Local[i], nil
	}
	var out bytes.Buffer
	if err == nil {
		text, _ := json.Marshal(arguments) // a test's own literal
		err = tool.Call(s.T.Context(), caller, &out, text)
	}
	if err != nil {
		return sitetest.Parse(s.T, []byte("null")), fmt.Errorf("%s: %w", name, err)
	}
	return sitetest.Parse(s.T, out.Bytes()), nil
}

// edit calls a tool on a post, with its _rev and more arguments given as key, value, key, value.
func (s *site) edit(caller *access.Caller, tool, slug string, more ...any) error {
	post, err := s.call(caller, "content_get", M{"collection": "posts", "id": slug})
	if err == nil {
		_, err = s.call(caller, tool, post.Entry(more...))
	}
	return err
}

// answers returns what readers are told, by subject.
func (s *site) answers() (map[string]string, error) {
	all, failed := map[string]string{}, error(nil)
	ask := func(tool string, arguments M, paths ...string) {
		answer, err := s.call(direct, tool, arguments)
		for _, path := range paths {
			all[tool] += answer.Text(path)
		}
		failed = errors.Join(failed, err)
	}
	ask("change_list", M{"all": true}, "items.*.id", "items.*.title", "items.*.state")
	if s.app.Site.Live().Collection("posts") != nil {
		ask("content_list", M{"collection": "posts", "markdown": true}, "items.*.id", "items.*.status", "items.*.data")
	}
	if ids := s.imports(); len(ids) > 0 { // an older one is an upload that was refused
		ask("site_import_status", M{"operationId": ids[0]}, "operation.state", "operation.progress", "files")
	}
	kept, _ := fs.Glob(os.DirFS(s.Path), ".git/galley/transfer/private/*/*/*.ndjson") // the pattern is well formed
	for _, file := range kept {
		all["the imported records that stay out of Git"] += s.Read(file)
	}
	digest := sha256.New()
	for file := range media.All(s.app.Site.Live()) {
		stream, err := file.Open()
		if err == nil {
			_, err = io.Copy(digest, stream)
			err = errors.Join(err, stream.Close())
		}
		failed = errors.Join(failed, err)
	}
	all["the media's bytes"] = fmt.Sprintf("%x", digest.Sum(nil))
	return all, failed
}

func (s *site) isBare() bool { return strings.Contains(s.Read(".git/config"), "bare = true") }

// uncommitted describes all that a person has staged or edited.
func (s *site) uncommitted() (string, error) {
	if s.isBare() {
		return "", nil
	}
	status, err := s.Try("--no-optional-locks", "status", "--porcelain=v2", "--untracked-files=all")
	if status == "" || err != nil {
		return "", err
	}
	edits, err := s.Try("diff-files", "--patch")
	return status + "\n" + edits, err
}
