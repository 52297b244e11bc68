package changes_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

const (
	postsSchema = `path: content/posts/{slug}.md
body: body
fields:
  - {slug: title, type: string, required: true}
  - {slug: summary, type: text}
  - {slug: code, type: string, unique: true}
  - {slug: tags, type: multiSelect}
  - {slug: next, type: reference, options: {collection: posts}}
  - {slug: body, type: markdown}
`
	helloPath = "content/posts/hello.md"
	hello     = "---\ntitle: Hello # shown in lists\nsummary: A first post\ntags: [a]\n---\nOne.\n\nTwo.\n\nThree.\n"
)

// site is a served site, with the owner at its command line.
type site struct{ *sitetest.Site }

func repository(t testing.TB, files ...string) gittest.Dir {
	t.Helper()
	dir := sitetest.Init(gittest.New(t), nil)
	dir.Commit("Add posts", append([]string{
		".galley/schema/collections/posts.yaml", postsSchema, helloPath, hello, "content/posts/other.md", "---\ntitle: Other\n---\nText.\n",
	}, files...)...)
	return dir
}

func serve(dir gittest.Dir) site { return site{sitetest.Serve(dir, app.Options{})} }

func newSite(t testing.TB, files ...string) site { return serve(repository(t, files...)) }

func (s site) agent(name string) *sitetest.Client { return s.Reviewed(name, access.Editor) }

// try calls a tool as the owner does from the command line.
func (s site) try(tool string, arguments M) (sitetest.JSON, error) {
	text, _ := json.Marshal(arguments)
	owner := access.Owner("Person", true)
	for _, local := range s.App.Local {
		if local.Name == tool {
			var out bytes.Buffer
			if err := local.Call(s.T.Context(), owner, &out, text); err != nil {
				return sitetest.JSON{}, err
			}
			return sitetest.Parse(s.T, out.Bytes()), nil
		}
	}
	out, err := s.App.Catalogue.Call(s.T.Context(), owner, tool, text)
	if err != nil {
		return sitetest.JSON{}, err
	}
	return sitetest.Parse(s.T, out), nil
}

func (s site) call(tool string, arguments M) sitetest.JSON {
	s.T.Helper()
	out, err := s.try(tool, arguments)
	if err != nil {
		s.T.Fatalf("%s: %v", tool, err)
	}
	return out
}

func (s site) merge(id string) {
	s.T.Helper()
	s.call("change_merge", M{"change": id}).Expect("change.state", "merged")
}

func (s site) refusesMerge(why string) {
	s.T.Helper()
	head := s.Head()
	if _, err := s.try("change_merge", M{"change": "bot/1"}); err == nil || !strings.Contains(err.Error(), why) || s.Head() != head {
		s.T.Fatalf("want a refusal that says %q, got %v", why, err)
	}
}

func (s site) expectFile(path, want string) {
	s.T.Helper()
	if got := s.Read(path); got != want {
		s.T.Fatalf("%s:\n%s\nwant:\n%s", path, got, want)
	}
}

// commit is a person's commit on the live branch.
func (s site) commit(files ...string) {
	s.T.Helper()
	s.Commit("Edit by hand", files...)
	s.Settle()
}

func get(c *sitetest.Client, slug string) sitetest.JSON {
	return c.Call("content_get", M{"collection": "posts", "id": slug})
}

func update(c *sitetest.Client, slug string, data M) sitetest.JSON {
	return c.Call("content_update", get(c, slug).Entry("data", data))
}

func submit(c *sitetest.Client) sitetest.JSON { return c.Call("change_submit", M{"title": "An edit"}) }

// helloWith returns the text of hello with replacements, given as old, new, old, new.
func helloWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(hello) }

func numbered(format string, n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i)
	}
	return text
}
