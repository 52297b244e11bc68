package storage_test

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/composetest"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

// get fetches from the test's own server, with no token.
var bucket = M{"bucket": "default"}

func object(name string, more ...any) M {
	return sitetest.With(sitetest.With(bucket, "name", name), more...)
}

func directory(path string, more ...any) M {
	return sitetest.With(sitetest.With(bucket, "path", path), more...)
}

func upload(s composetest.Site, names ...string) {
	s.T.Helper()
	for _, name := range names {
		s.Call("upload_object", object(name, "content", name)).Expect("name", name)
	}
}

func expectObject(s composetest.Site, name, want string) {
	s.T.Helper()
	if status, _, got := composetest.Get(s.T, s.Call("get_object", object(name)).String("url")); status != http.StatusOK || got != want {
		s.T.Fatalf("%q: %d %.100q", name, status, got)
	}
}

func TestObjects(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	s.Configure("buckets:\n  files: {}\n")
	s.Call("list_buckets", nil).Expect("", []M{{"name": "default"}, {"name": "files"}})
	s.Refuse("storage/no-such-bucket", "list_directory", M{"bucket": "../documents"})

	signed := s.Call("get_object", object("a.html"))
	url := signed.String("url")
	if expires, _ := time.Parse(time.RFC3339, signed.String("expiresAt")); time.Until(expires).Round(time.Minute) != time.Hour {
		t.Errorf("expires at %v", expires)
	}
	expectStatus := func(url string, want int) {
		t.Helper()
		if status, _, body := composetest.Get(t, url); status != want {
			t.Errorf("%s: %d %s", url, status, body)
		}
	}
	expectStatus(url, 404)
	s.Call("upload_object", object("a.html", "content", "<p>é\r\n"))
	upload(s, "b.html")
	if _, header, body := composetest.Get(t, url); body != "<p>é\r\n" || header.Get("Content-Type") != "application/octet-stream" ||
		!strings.HasPrefix(header.Get("Content-Disposition"), "attachment") || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("%q with %v", body, header)
	}
	for _, changed := range []string{strings.Replace(url, "a.html", "b.html", 1), strings.Replace(url, "expires=", "expires=1", 1), url + "&as=agent", s.URL + "/storage/default/a.html"} {
		expectStatus(changed, 403)
	}
	s.Skip(time.Hour)
	expectStatus(url, 403)

	s.Refuse("storage/exists: default/a.html", "upload_object", object("a.html", "content", ""))
	s.Call("upload_object", object("a.html", "content", "AP8=", "encoding", "base64", "overwrite", true))
	expectObject(s, "a.html", "\x00\xff")
	for _, content := range []string{"AP8", "AP8=\n", "A-8=", "é"} {
		s.Refuse("storage/invalid-content", "upload_object", object("c", "content", content, "encoding", "base64"))
	}
	s.Refuse("storage/too-large", "upload_object", object("c", "content", strings.Repeat("é", 2<<20)+"a"))
	s.Call("upload_object", object("large", "content", base64.StdEncoding.EncodeToString(make([]byte, 4<<20)), "encoding", "base64"))
	s.Call("list_directory", bucket).Expect("files.*.size", []int{2, 6, 4 << 20})

	s.Refuse("storage/exists: default/b.html", "move_object", object("a.html", "destination", "b.html"))
	s.Call("move_object", object("a.html", "destination", "b.html", "overwrite", true)).Expect("", M{})
	s.Call("move_object", object("b.html", "destination", "B.html"))
	s.Refuse("storage/exists: default/B.html", "move_object", object("B.html", "destination", "B.html/c"))
	s.Call("move_object", object("B.html", "destination", "d/c"))
	expectObject(s, "d/c", "\x00\xff")
	s.Refuse("storage/not-found: default/a.html", "move_object", object("a.html", "destination", "d"))
	s.Refuse("storage/not-found: default/d", "delete_object", object("d"))
	s.Call("delete_object", object("large")).Expect("", M{})

	s.Write("storage/default/100%.txt", "by hand", "storage/default/.DS_Store", "")
	gittest.Eventually(t, "the file shows", func() bool { return s.Call("list_directory", bucket).Text("files.*.name") == `["100%.txt"]` })
	s.Call("move_object", object("100%.txt", "destination", "all.txt"))
	expectObject(s, "all.txt", "by hand")

	agent := s.As(s.Reviewed("agent", access.Editor))
	upload(agent, "proposed")
	expectObject(agent, "proposed", "proposed")
	expectStatus(s.Call("get_object", object("proposed")).String("url"), 404)
	s.ExpectSound()
}

func TestDirectories(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	upload(s, "a/1", "a/b/2", "a/b/c/3", "a.txt", "a0", "z/1")
	s.Call("create_directory", directory("a/empty/")).Expect("", M{})
	s.Idle("create_directory", directory("a/empty/"))
	listed := s.Call("list_directory", directory("a/")).Expect("files.*.name", []string{"a/1"}, "directories", []string{"a/b/", "a/empty/"}, "next", nil)
	if _, err := time.Parse(time.RFC3339, listed.String("files.0.lastModified")); err != nil {
		t.Error(err)
	}
	for _, path := range []string{"a/empty/", "none/"} {
		s.Call("list_directory", directory(path)).Expect("", M{"files": []any{}, "directories": []any{}})
	}
	next := s.Call("list_directory", directory("", "limit", 2)).Expect("files.*.name", []string{"a.txt"}, "directories", []string{"a/"}).String("next")
	s.Call("list_directory", sitetest.With(bucket, "limit", 2, "pageToken", next)).Expect("files.*.name", []string{"a0"}, "directories", []string{"z/"}, "next", nil)
	s.Refuse("tools/invalid-arguments", "list_directory", directory("a/", "pageToken", next))

	s.Refuse("storage/exists: default/z/", "move_directory", directory("a/", "destination", "z/"))
	for _, to := range []string{"a/", "a/b/new/", "", "z"} {
		s.Refuse("storage/invalid-name", "move_directory", directory("a/", "destination", to))
	}
	head := s.Head()
	s.Call("move_directory", directory("a/", "destination", "z/", "overwrite", true)).Expect("", M{})
	s.Expect(head, "rev-parse", "HEAD^")
	expectObject(s, "z/1", "a/1")
	s.Call("move_directory", directory("z/b/", "destination", "z/empty/"))
	s.Call("move_directory", directory("z/empty/", "destination", "z/", "overwrite", true))
	s.Expect("1\n2\nc/3", "ls-tree", "-r", "--name-only", "HEAD:storage/default/z", "1", "2", "c")
	s.Idle("move_directory", directory("none/", "destination", "other/"))
	s.Idle("delete_directory", directory("none/"))

	head = s.Head()
	s.Call("delete_directory", directory("z/")).Expect("", M{})
	s.Expect(head, "rev-parse", "HEAD^")
	s.Expect("storage/default/a.txt\nstorage/default/a0", "ls-files", "storage")
	s.StopClean()
}

func TestObjectNames(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	s.Configure("buckets:\n  files: {}\n")
	upload(s, "a", "dir/é")
	refuseName := func(code, name string) {
		s.Refuse(code, "upload_object", object(name, "content", "", "overwrite", true))
		s.Refuse(code, "move_object", object("a", "destination", name, "overwrite", true))
	}
	refusePath := func(code, path string) {
		s.Refuse(code, "create_directory", directory(path))
		s.Refuse(code, "delete_directory", directory(path))
		s.Refuse(code, "move_directory", directory(path, "destination", "b/"))
		s.Refuse(code, "move_directory", directory("dir/", "destination", path))
	}
	for _, name := range []string{"", ".", "..", "../b", "b/../c", "/b", "b/", "b//c", "b\x00"} {
		refuseName("storage/invalid-name", name)
		s.Refuse("storage/invalid-name", "get_object", object(name))
		s.Refuse("storage/invalid-name", "delete_object", object(name))
	}
	refuseName("storage/invalid-name", strings.Repeat("b", 256))
	for _, path := range []string{"/", "dir", "../", "dir//"} {
		refusePath("storage/invalid-name", path)
		s.Refuse("storage/invalid-name", "list_directory", directory(path))
	}
	refusePath("storage/invalid-name", "")
	for _, name := range []string{".genoacms", ".genoacms/keys/public.json", ".GenoaCMS/b"} {
		refuseName("storage/internal-read-only", name)
		refusePath("storage/internal-read-only", name+"/")
		s.Refuse("storage/internal-read-only", "delete_object", object(name))
	}
	s.Call("upload_object", M{"bucket": "files", "name": ".genoacms/b", "content": ""})
	for _, name := range []string{"dir", "DIR/b", "dir/É", "dir/e\u0301", "dir/é/b"} {
		refuseName("storage/exists: default/dir/é", name)
	}
	s.Refuse("storage/exists: default/a", "create_directory", directory("A/"))

	odd := []string{".git", ".gitattributes", ".gitmodules", ".gitignore", "GIT~1", ".g\u200cit", `..\b`, "con.txt", "b.", "b ", "b:c?#", "%2E", "%keep", "b\n", "日本"}
	for _, name := range odd {
		upload(s, "odd/"+name)
		expectObject(s, "odd/"+name, "odd/"+name)
	}
	slices.Sort(odd)
	s.Call("list_directory", directory("odd/")).Expect("files.*.name", strings.Split("odd/"+strings.Join(odd, "|odd/"), "|"))
	for file := range strings.SplitSeq(s.Git("ls-files", "storage"), "\n") {
		if err := schema.CheckFolder(file); err != nil {
			t.Error(err)
		}
	}
	s.ExpectSound()
	s.StopClean()
}
