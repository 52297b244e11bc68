//go:build unix

package buildtest

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// generator is one that Galley knows nothing of. A page may include a file, and one with "hidden: true" is left out.
const generator = `set -e
mkdir -p out && cp site.css out/
page() { echo "<!doctype html><link rel=stylesheet href=https://example.org/blog/site.css><nav>$(cat menu.txt)</nav><main>$1</main>"; }
page '<a href=/blog/hello/#intro>Start here</a>' >out/index.html
for file in posts/*.md; do
	if grep -q '^hidden: true' $file; then continue; fi
	for part in $(sed -n 's/^include //p' $file); do
		test -f parts/$part || { echo "error: $file includes the missing part $part" >&2; exit 2; }
	done
	mkdir out/$(basename $file .md)
	page "$(sed '1,/^---$/d; s|^# \(.*\)|<h2 id=\1>\1</h2>|; s|\[\(.*\)\](\(.*\))|<a href=\2>\1</a>|' $file)" >out/$(basename $file .md)/index.html
done
`

const postsSchema = `path: posts/{slug}.md
body: body
fields:
  - {slug: title, type: string, required: true}
  - {slug: hidden, type: boolean}
  - {slug: body, type: markdown}
`

// site is a served site with an agent, and its owner at the command line.
type site struct {
	*sitetest.Site
	bot *sitetest.Client
}

func repository(t testing.TB, files ...string) gittest.Dir {
	t.Helper()
	dir := sitetest.Init(gittest.New(t), nil)
	dir.Commit("Add the site", append([]string{
		".galley/schema/collections/posts.yaml", postsSchema, "build.sh", generator,
		"site.css", "main { color: rgb(1, 2, 3); background: url(/blog/none.png) }", "menu.txt", "<a href=/blog/other/>Other</a>",
		"posts/hello.md", "---\ntitle: Hello\n---\n# intro\n\nOne two three.\n", "posts/other.md", "---\ntitle: Other\n---\nText.\n",
	}, files...)...)
	return dir
}

func serve(dir gittest.Dir, options app.Options) site {
	options.Review.Builds.Folder = cmp.Or(options.Review.Builds.Folder, dir.T.TempDir())
	s := sitetest.Serve(dir, options)
	return site{s, s.Reviewed("bot", access.Editor)}
}

// newSite is built by the generator.
func newSite(t testing.TB, files ...string) site {
	t.Helper()
	s := serve(repository(t, files...), app.Options{})
	s.setScript("")
	return s
}

func (s site) setScript(first string) {
	s.T.Helper()
	s.set(builds.Settings{Command: []string{"sh", "-c", first + "\n. ./build.sh"}, Output: "out"})
}

func (s site) set(settings builds.Settings) {
	s.T.Helper()
	if err := s.App.Builds().Set(settings); err != nil {
		s.T.Fatal(err)
	}
}

// owner calls one of the command line's own tools.
func (s site) owner(tool string, arguments M) error {
	text, _ := json.Marshal(arguments)
	for _, local := range s.App.Local {
		if local.Name == tool {
			return local.Call(s.T.Context(), access.Owner("Person", true), &bytes.Buffer{}, text)
		}
	}
	s.T.Fatal("no tool ", tool)
	return nil
}

func (s site) merge(arguments M) {
	s.T.Helper()
	if err := s.owner("change_merge", arguments); err != nil {
		s.T.Fatal(err)
	}
}

func (s site) refusesMerge(why string) {
	s.T.Helper()
	head := s.Head()
	if err := s.owner("change_merge", M{"change": "bot/1"}); err == nil || !strings.Contains(err.Error(), why) || s.Head() != head {
		s.T.Fatalf("want a refusal that says %q, got %v", why, err)
	}
}

func (s site) update(slug string, data M) {
	s.T.Helper()
	s.bot.Call("content_update", s.bot.Call("content_get", M{"collection": "posts", "id": slug}).Entry("data", data))
}

func (s site) submit() sitetest.JSON {
	s.T.Helper()
	return s.bot.Call("change_submit", M{"title": "An edit"})
}

// build returns the result for the agent's newest change, once there is one.
func (s site) build() sitetest.JSON {
	s.T.Helper()
	for {
		if result := s.bot.Call("change_build", M{}); result.String("state") != "running" {
			return result
		}
	}
}

// fetch takes headers as name, value, and follows no redirect.
func fetch(t testing.TB, wantStatus int, url string, headers ...string) (http.Header, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != wantStatus {
		t.Fatalf("%s: got %d, want %d: %v %s", url, response.StatusCode, wantStatus, err, body)
	}
	return response.Header, string(body)
}

func expectIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// commitOnChange commits files to the agent's change with Git, as no tool could.
func (s site) commitOnChange(files ...string) {
	s.T.Helper()
	const branch = "galley/bot/1"
	clone := s.Clone()
	if _, err := clone.Try("checkout", "-q", branch); err != nil {
		clone.Git("checkout", "-qb", branch)
	}
	clone.Commit("Edit with Git", files...)
	s.Git("fetch", "-q", clone.Path, branch+":"+branch)
	head := clone.Git("rev-parse", "HEAD")
	gittest.Eventually(s.T, "the site notices the branch", func() bool {
		open := s.App.Site.OpenBranch("bot/1")
		return open != nil && open.Head().String() == head
	})
}
