// Package composetest drives the tools for components, pages, documents and storage through a real MCP client.
package composetest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// Site is a served site with a client that may do anything, directly.
type Site struct {
	*sitetest.Site
	*sitetest.Client
}

func New(t testing.TB) Site {
	t.Helper()
	return Of(sitetest.New(t))
}

func Of(s *sitetest.Site) Site { return Site{s, s.Admin()} }

// As returns the site with another client.
func (s Site) As(c *sitetest.Client) Site { return Site{s.Site, c} }

// CommitByHand has a person commit files, given as path, content, path, content.
func (s Site) CommitByHand(files ...string) {
	s.T.Helper()
	s.Commit("By hand", files...)
	s.Settle()
}

// Configure has a person replace all that follows the usual settings.
func (s Site) Configure(settings string) {
	s.T.Helper()
	usual, _, _ := strings.Cut(s.Read(config.Path), "# More\n")
	s.CommitByHand(config.Path, usual+"# More\n"+settings)
}

// Refuse expects a call to fail with a text that starts with want, and to write nothing.
func (s Site) Refuse(want, tool string, arguments M) string {
	s.T.Helper()
	before := s.App.Site.Live().State.Head()
	code, _, _ := strings.Cut(want, ":")
	failure := s.Refused(code, tool, arguments)
	if !strings.HasPrefix(failure.Text, want) || !strings.HasPrefix(failure.Text, code+": ") {
		s.T.Fatalf("%s: want %s, got %s", tool, want, failure.Text)
	}
	if s.App.Site.Live().State.Head() != before {
		s.T.Fatalf("%s was refused, and made a commit", tool)
	}
	return failure.Text
}

// Idle expects a call to succeed without a commit.
func (s Site) Idle(tool string, arguments M) sitetest.JSON {
	s.T.Helper()
	before := s.App.Site.Live().State.Head()
	result := s.Call(tool, arguments)
	if s.App.Site.Live().State.Head() != before {
		s.T.Fatalf("%s made a commit:\n%s", tool, s.Git("show"))
	}
	return result
}

// StopClean stops the server, which brings Git's index up to date, and looks at the checkout.
func (s Site) StopClean() {
	s.T.Helper()
	s.Stop()
	s.ExpectClean()
}

// ExpectLines fails unless the last commit added and removed exactly these lines.
func (s Site) ExpectLines(want ...string) {
	s.T.Helper()
	var got []string
	for line := range strings.Lines(s.Git("show", "--format=", "-U0")) {
		if (line[0] == '+' || line[0] == '-') && !strings.HasPrefix(line, "+++") && !strings.HasPrefix(line, "---") {
			got = append(got, line[:1]+strings.TrimSpace(line[1:]))
		}
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		s.T.Fatalf("changed lines %q, want %q", got, want)
	}
}

// Attribute returns one for update_component, with more keywords as key, value, key, value.
func Attribute(kind, title string, more ...any) M {
	return M{"type": kind, "schema": sitetest.With(M{"title": title, "description": "", "required": false}, more...)}
}

type Component struct {
	UID string
	// At holds the uids of its attributes, by title.
	At map[string]string
}

func (s Site) Register(name, kind string, attributes ...M) Component {
	s.T.Helper()
	return s.Revise(s.Call("create_component", M{"name": name, "type": kind}).String("uid"), name, attributes...)
}

func (s Site) Revise(uid, name string, attributes ...M) Component {
	s.T.Helper()
	version := s.Call("get_component", M{"uid": uid}).String("version")
	s.Call("update_component", M{"uid": uid, "version": version, "name": name, "attributes": append([]M{}, attributes...)})
	c := Component{uid, map[string]string{}}
	read := s.Call("get_component", M{"uid": uid})
	for i, title := range Strings(read.Get("attributes.*.schema.title")) {
		c.At[title] = Strings(read.Get("attributes.*.uid"))[i]
	}
	return c
}

func (s Site) Publish(c Component) Component {
	s.T.Helper()
	s.Call("publish_component", M{"uid": c.UID, "note": ""})
	return c
}

func (s Site) SaveSource(c Component, body string) {
	s.T.Helper()
	s.Call("save_component_source", M{"uid": c.UID, "version": s.Call("get_component_source", M{"uid": c.UID}).String("version"), "body": body})
}

func Strings(list sitetest.JSON) (texts []string) {
	items, _ := list.Value.([]any)
	for _, item := range items {
		texts = append(texts, item.(string))
	}
	return texts
}

// On returns the arguments that name a page at its present version, and more.
func (s Site) On(page string, more ...any) M {
	s.T.Helper()
	return sitetest.With(M{"page": page, "version": s.Call("get_page", M{"name": page}).String("version")}, more...)
}

// CreatePage returns the uid of the root.
func (s Site) CreatePage(name string, root Component) string {
	s.T.Helper()
	s.Call("create_page", M{"name": name, "component": root.UID})
	return s.Call("get_page", M{"name": name}).String("root")
}

func (s Site) Add(page, parent, slot string, c Component, more ...any) string {
	s.T.Helper()
	return s.Call("add_node", sitetest.With(s.On(page, "parent", parent, "slot", slot, "component", c.UID), more...)).String("node")
}

func (s Site) Set(page, node string, values M) {
	s.T.Helper()
	s.Call("set_values", s.On(page, "node", node, "values", values))
}

// Box publishes a component with a title and a slot.
func (s Site) Box() Component {
	s.T.Helper()
	return s.Publish(s.Register("Box", "prebuilt", Attribute("string", "Title"), Attribute("components", "Items")))
}

// Tree returns the payload of a page's signed tree.
func (s Site) Tree(page string) sitetest.JSON {
	s.T.Helper()
	return sitetest.Parse(s.T, []byte(s.Git("show", "main:"+publishing.TreePath(page)))).Get("payload")
}

const productsSchema = `kind: documents
primaryKey: sku
schema:
  type: object
  required: [sku, name, cost]
  properties:
    name: {type: string, format: markdown}
    cost: {type: number, minimum: 0}
    contact: {type: string, format: email}
    sizes: {type: array, items: {type: integer}}
`

// WithDocuments has the collections products and notes.
func WithDocuments(t testing.TB) Site {
	s := New(t)
	s.CommitByHand(".galley/schema/documents/products.yaml", productsSchema, ".galley/schema/documents/notes.yaml", "kind: documents\nschema: {}\n")
	return s
}

// Get asks for a URL of the site without a token.
func Get(t testing.TB, url string) (status int, _ http.Header, body string) {
	t.Helper()
	reply, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply.StatusCode, reply.Header, string(data)
}
