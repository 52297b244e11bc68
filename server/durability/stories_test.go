package durability_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

// story is some use of a site. Each of its steps is whole or absent after a
// fault, and keeps no state but the site's, so it can be run on a copy.
type story struct {
	name string
	// prepare makes the site, and returns the steps.
	prepare func(dir gittest.Dir) []step
	// resumable is set if the steps may be repeated, from any that was interrupted.
	resumable bool
}

type step struct {
	name string
	do   func(*site) error
	// several is set if it makes any number of commits on the live branch.
	several bool
}

var stories = []story{
	{name: "commits", prepare: commits},
	{name: "burst", prepare: burst},
	{name: "bare", prepare: bare},
	{name: "changes", prepare: changes},
	{name: "media", prepare: largeMedia},
	{name: "repack", prepare: repack},
	{name: "import", prepare: importOwn, resumable: true},
	{name: "import from EmDash", prepare: importEmDash, resumable: true},
}

const postsSchema = `path: content/posts/{slug}.md
body: body
fields:
  - {slug: title, type: string, required: true, searchable: true}
  - {slug: body, type: markdown, searchable: true}
`

func postPath(slug string) string { return "content/posts/" + slug + ".md" }

// long returns a text of several sectors, which can be torn.
func long(line string) string { return strings.Repeat(line+"\n", 1500/len(line)) }

func post(title string) string { return "---\ntitle: " + title + "\n---\n" + long(title) }

// blog makes dir a site with the given posts.
func blog(dir gittest.Dir, slugs ...string) gittest.Dir {
	for _, slug := range slugs {
		dir.Write(postPath(slug), post(slug))
	}
	dir.Write(".galley/schema/collections/posts.yaml", postsSchema)
	dir.Commit("Add posts")
	return dir
}

func newBlog(dir gittest.Dir, slugs ...string) gittest.Dir {
	return blog(sitetest.Init(dir, nil), slugs...)
}

func calling(caller *access.Caller, tool string, arguments M) step {
	return step{name: tool, do: func(s *site) error {
		_, err := s.call(caller, tool, arguments)
		return err
	}}
}

func creating(caller *access.Caller, slug string) step {
	return calling(caller, "content_create", M{"collection": "posts", "slug": slug, "status": "published", "data": M{"title": slug, "body": long(slug)}})
}

func editing(caller *access.Caller, tool, slug string, more ...any) step {
	return step{name: tool, do: func(s *site) error { return s.edit(caller, tool, slug, more...) }}
}

func rewriting(caller *access.Caller, slug, line string) step {
	return editing(caller, "content_update", slug, "status", "published", "data", M{"body": long(line)})
}

// Stopping makes a checkpoint.
var stopping, starting = step{name: "stop", do: (*site).close}, step{name: "start", do: (*site).open}

func commits(dir gittest.Dir) []step {
	newBlog(dir, "one", "two", "three", "edited", "theirs")
	dir.Write("staged.txt", long("staged"))
	dir.Git("add", "staged.txt")
	dir.Write(postPath("edited"), post("By hand"), postPath("theirs"), post("Never committed"))
	return []step{
		rewriting(direct, "one", "first"),
		creating(direct, "new/deep"),
		editing(direct, "content_update", "two", "data", M{"title": "A draft"}),
		editing(direct, "content_publish", "two"),
		rewriting(direct, "edited", "after the hand edit"),
		stopping, starting,
		rewriting(direct, "one", "second"),
		editing(direct, "content_update", "three", "slug", "moved", "status", "published"),
		calling(direct, "content_delete", M{"collection": "posts", "id": "new/deep"}),
		stopping,
	}
}

var burstSlugs = []string{"a", "b", "c", "d"}

// writingAtOnce has a writer for each post rewrite it so many times.
func writingAtOnce(slugs []string, each int) step {
	return step{name: "many writes", several: true, do: func(s *site) error {
		failed := make([]error, len(slugs))
		var writers sync.WaitGroup
		for i, slug := range slugs {
			writers.Go(func() {
				for n := 0; n < each && failed[i] == nil; n++ {
					if failed[i] = rewriting(direct, slug, fmt.Sprint(slug, n, "of", each)).do(s); failed[i] == nil {
						s.acknowledged()
					}
				}
			})
		}
		writers.Wait()
		return errors.Join(failed...)
	}}
}

// burst has writes share batches.
func burst(dir gittest.Dir) []step {
	newBlog(dir, burstSlugs...)
	return []step{writingAtOnce(burstSlugs, 10), stopping}
}

// bare has writes that only the journal makes durable, and that go on beside a checkpoint.
func bare(dir gittest.Dir) []step {
	newBlog(dir, burstSlugs...)
	dir.Git("config", "core.bare", "true")
	return []step{
		rewriting(reviewed, "b", "proposed"),
		calling(direct, "change_merge", M{"change": "1"}),
		stopping, starting,
		writingAtOnce(burstSlugs, 10), writingAtOnce(burstSlugs[:1], 300),
		stopping,
	}
}

func changes(dir gittest.Dir) []step {
	newBlog(dir, "one", "two")
	packed := "galley/" + reviewed.Name + "/1" // deleting it rewrites packed-refs
	dir.Git("checkout", "-qb", packed)
	dir.Commit("Propose", postPath("proposed"), post("Proposed"))
	dir.Git("checkout", "-q", "main")
	dir.Git("pack-refs", "--all")
	return []step{
		calling(direct, "change_merge", M{"change": "1"}),
		stopping, starting,
		rewriting(reviewed, "one", "proposed"),
		creating(reviewed, "added"),
		rewriting(direct, "two", "meanwhile"),
		calling(reviewed, "change_submit", M{"title": "Two posts"}),
		checkpoint,
		calling(direct, "change_merge", M{"change": "2"}),
		calling(reviewed, "change_start", M{"title": "To be closed"}),
		rewriting(reviewed, "two", "never merged"),
		calling(reviewed, "change_close", M{}),
		stopping,
	}
}

// checkpoint waits for the one that follows a pause in writing.
var checkpoint = step{name: "checkpoint", do: func(s *site) error {
	s.T.Helper()
	packs := func() []string {
		found, _ := filepath.Glob(filepath.Join(s.Path, ".git/objects/pack/*.idx")) // the pattern is well formed
		return found
	}
	before := len(packs())
	for deadline := time.Now().Add(3 * time.Second); len(packs()) >= before && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return nil
}}

func document(name string, size int) M {
	text := "%PDF-1.4\n" + strings.Repeat(name, size/len(name))
	return M{"filename": name, "contentType": "application/pdf", "base64": base64.StdEncoding.EncodeToString([]byte(text))}
}

// withoutLFSFilter leaves pointers in the working tree, whether or not the machine has Git LFS.
func withoutLFSFilter(dir gittest.Dir) {
	dir.Write(".git/config", dir.Read(".git/config")+"[filter \"lfs\"]\n\tclean = \"\"\n\tprocess = \"\"\n")
}

func withLFS(dir gittest.Dir) {
	withoutLFSFilter(dir)
	dir.Commit("Use LFS", ".gitattributes", "lfs*.pdf filter=lfs -text\n")
}

func largeMedia(dir gittest.Dir) []step {
	withLFS(newBlog(dir))
	return []step{
		calling(direct, "media_upload", document("large.pdf", 2*disk.ChunkSize+5000)),
		calling(direct, "media_upload", document("lfs.pdf", 100_000)),
		calling(reviewed, "media_upload", document("proposed.pdf", 5000)),
		calling(direct, "change_merge", M{"change": "1"}),
		stopping,
	}
}

// repack starts from so many packs that a checkpoint has them merged.
func repack(dir gittest.Dir) []step {
	newBlog(dir, "one")
	var script strings.Builder
	for i := range 45 {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Person <person@example.test> %d +0000\ndata 4\nPack\n", time.Now().Unix())
		if i == 0 {
			script.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&script, "M 644 inline count.txt\ndata 2\n%02d\ncheckpoint\n", i)
	}
	command := exec.Command("git", "-C", dir.Path, "-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none", "fast-import", "--quiet")
	command.Stdin = strings.NewReader(script.String())
	if out, err := command.CombinedOutput(); err != nil {
		dir.T.Fatal(err, string(out))
	}
	dir.Git("reset", "-q", "--hard")
	return []step{rewriting(direct, "one", "before"), stopping, starting, rewriting(direct, "one", "after"), stopping}
}

// must ends the test at an error.
func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scratch returns a folder and what removes it, for tests that use thousands.
func scratch(t testing.TB) (folder string, remove func()) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return folder, func() { _ = os.RemoveAll(folder) } // the test's end tries again
}
