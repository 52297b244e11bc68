package genoatest

import (
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// site is a served site with a client that may do anything, directly.
type site struct {
	*sitetest.Site
	*sitetest.Client
}

func newSite(t testing.TB) site {
	t.Helper()
	return siteOf(sitetest.New(t))
}

func siteOf(s *sitetest.Site) site { return site{s, s.Admin()} }

// as returns the site with another client.
func (s site) as(c *sitetest.Client) site { return site{s.Site, c} }

// commit has a person commit files, given as path, content, path, content.
func (s site) commit(files ...string) {
	s.T.Helper()
	s.Commit("By hand", files...)
	s.Settle()
}

// configure has a person replace all that follows the usual settings.
func (s site) configure(settings string) {
	s.T.Helper()
	usual, _, _ := strings.Cut(s.Read(config.Path), "# More\n")
	s.commit(config.Path, usual+"# More\n"+settings)
}

// refuse expects a call to fail with a text that starts with want, and to write nothing.
func (s site) refuse(want, tool string, arguments M) string {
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

// idle expects a call to succeed without a commit.
func (s site) idle(tool string, arguments M) sitetest.JSON {
	s.T.Helper()
	before := s.App.Site.Live().State.Head()
	result := s.Call(tool, arguments)
	if s.App.Site.Live().State.Head() != before {
		s.T.Fatalf("%s made a commit:\n%s", tool, s.Git("show"))
	}
	return result
}

// expectClean stops the server, which brings Git's index up to date, and looks at the checkout.
func (s site) expectClean() {
	s.T.Helper()
	s.Stop()
	s.ExpectClean()
}

// expectLines fails unless the last commit added and removed exactly these lines.
func (s site) expectLines(want ...string) {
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

// attribute returns one for update_component, with more keywords as key, value, key, value.
func attribute(kind, title string, more ...any) M {
	return M{"type": kind, "schema": with(M{"title": title, "description": "", "required": false}, more...)}
}

// with returns a copy of m with more members, given as key, value, key, value.
func with(m M, more ...any) M {
	all := M{}
	for key, v := range m {
		all[key] = v
	}
	for i := 0; i < len(more); i += 2 {
		all[more[i].(string)] = more[i+1]
	}
	return all
}

type component struct {
	uid string
	// at holds the uids of its attributes, by title.
	at map[string]string
}

func (s site) register(name, kind string, attributes ...M) component {
	s.T.Helper()
	return s.revise(s.Call("create_component", M{"name": name, "type": kind}).String("uid"), name, attributes...)
}

func (s site) revise(uid, name string, attributes ...M) component {
	s.T.Helper()
	version := s.Call("get_component", M{"uid": uid}).String("version")
	s.Call("update_component", M{"uid": uid, "version": version, "name": name, "attributes": append([]M{}, attributes...)})
	c := component{uid, map[string]string{}}
	read := s.Call("get_component", M{"uid": uid})
	for i, title := range strs(read.Get("attributes.*.schema.title")) {
		c.at[title] = strs(read.Get("attributes.*.uid"))[i]
	}
	return c
}

func (s site) publish(c component) component {
	s.T.Helper()
	s.Call("publish_component", M{"uid": c.uid, "note": ""})
	return c
}

func (s site) saveSource(c component, body string) {
	s.T.Helper()
	s.Call("save_component_source", M{"uid": c.uid, "version": s.Call("get_component_source", M{"uid": c.uid}).String("version"), "body": body})
}

func strs(list sitetest.JSON) (texts []string) {
	items, _ := list.Value.([]any)
	for _, item := range items {
		texts = append(texts, item.(string))
	}
	return texts
}

// on returns the arguments that name a page at its present version, and more.
func (s site) on(page string, more ...any) M {
	s.T.Helper()
	return with(M{"page": page, "version": s.Call("get_page", M{"name": page}).String("version")}, more...)
}

// createPage returns the uid of the root.
func (s site) createPage(name string, root component) string {
	s.T.Helper()
	s.Call("create_page", M{"name": name, "component": root.uid})
	return s.Call("get_page", M{"name": name}).String("root")
}

func (s site) add(page, parent, slot string, c component, more ...any) string {
	s.T.Helper()
	return s.Call("add_node", with(s.on(page, "parent", parent, "slot", slot, "component", c.uid), more...)).String("node")
}

func (s site) set(page, node string, values M) {
	s.T.Helper()
	s.Call("set_values", s.on(page, "node", node, "values", values))
}

// box publishes a component with a title and a slot.
func (s site) box() component {
	s.T.Helper()
	return s.publish(s.register("Box", "prebuilt", attribute("string", "Title"), attribute("components", "Items")))
}
