package pages_test

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/galley-cms/galley/content/compose/composetest"

	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

func TestEditingAPage(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box, draft := s.Box(), s.Register("Draft", "prebuilt")
	leaf := s.Publish(s.Register("Leaf", "prebuilt", composetest.Attribute("number", "Size", "default", 3)))
	pair := s.Publish(s.Register("Pair", "prebuilt", composetest.Attribute("components", "Two", "maxItems", 2, "items", M{"type": "string", "enum": []string{"Leaf"}})))
	items, two := box.At["Items"], pair.At["Two"]

	s.Refuse("pages/unpublished-component", "create_page", M{"name": "home", "component": draft.UID})
	version := s.Call("create_page", M{"name": "home", "component": box.UID}).String("version")
	s.Refuse("pages/exists", "create_page", M{"name": "home", "component": box.UID})
	root := s.Call("get_page", M{"name": "home"}).Expect("version", version).String("root")
	listed := s.Call("list_pages", nil).Expect("*.name", []string{"home"}, "0.built", false)
	if _, err := time.Parse(time.RFC3339, listed.String("0.lastModified")); err != nil {
		t.Error(err)
	}

	last := s.Add("home", root, items, pair)
	first := s.Add("home", root, items, box, "position", 0)
	a, b := s.Add("home", last, two, leaf, "position", 99), s.Add("home", last, two, leaf)
	s.Call("set_preview_url", s.On("home", "url", "https://example.org/"))
	s.Set("home", first, M{box.At["Title"]: "First"})
	s.Call("get_page", M{"name": "home"}).Expect("name", "home", "previewURL", "https://example.org/", "nodes.*.uid", []string{root, first, last, a, b},
		"nodes.0", M{"uid": root, "component": M{"uid": box.UID, "name": "Box"}, "values": []M{
			{"uid": box.At["Title"], "name": "Title", "type": "string", "value": ""},
			{"uid": items, "name": "Items", "type": "components", "value": []string{first, last}},
		}}, "nodes.1.values.0.value", "First", "nodes.3.values.0.value", 3)

	s.Set("home", b, M{leaf.At["Size"]: 4})
	key := "size-" + leaf.At["Size"][:8]
	s.ExpectLines("-"+key+": 3", "+"+key+": 4")
	s.Expect("Update page home: Size of Leaf", "log", "-1", "--format=%s")
	s.Idle("set_values", s.On("home", "node", root, "values", M{box.At["Title"]: ""}))
	s.Idle("move_node", s.On("home", "node", b, "parent", last, "slot", two))
	s.Idle("set_preview_url", s.On("home", "url", "https://example.org/"))

	at := s.On("home")
	add, move := sitetest.With(at, "parent", root, "slot", items, "component", leaf.UID), sitetest.With(at, "node", first, "parent", root, "slot", items)
	for _, c := range []struct {
		want, tool string
		arguments  M
	}{
		{"pages/unpublished-component", "add_node", sitetest.With(add, "component", draft.UID)},
		{"pages/unpublished-component", "add_node", sitetest.With(add, "component", "none")},
		{"pages/no-such-node", "add_node", sitetest.With(add, "parent", "none")},
		{"pages/no-such-node", "move_node", sitetest.With(move, "parent", "none")},
		{"pages/no-such-node", "move_node", sitetest.With(move, "node", "none")},
		{"pages/no-such-node", "remove_node", sitetest.With(at, "node", "none")},
		{"pages/no-such-node", "set_values", sitetest.With(at, "node", "none", "values", M{})},
		{"pages/not-a-slot: " + box.At["Title"], "add_node", sitetest.With(add, "slot", box.At["Title"])},
		{"pages/not-a-slot", "move_node", sitetest.With(move, "slot", two)},
		{"pages/not-accepted: Box", "add_node", sitetest.With(add, "parent", last, "slot", two, "component", box.UID)},
		{"pages/not-accepted: Box", "move_node", sitetest.With(move, "parent", last, "slot", two)},
		{"pages/slot-full: " + two, "add_node", sitetest.With(add, "parent", last, "slot", two)},
		{"pages/invalid-move", "move_node", sitetest.With(move, "node", root, "parent", first)},
		{"pages/invalid-move", "move_node", sitetest.With(move, "parent", first)},
		{"pages/invalid-move", "move_node", sitetest.With(move, "node", last, "parent", a)},
		{"pages/invalid-move", "remove_node", sitetest.With(at, "node", root)},
		{"pages/slot-not-a-value: " + items, "set_values", sitetest.With(at, "node", root, "values", M{items: []any{}})},
		{"pages/invalid-value: none: ", "set_values", sitetest.With(at, "node", root, "values", M{box.At["Title"]: "Lost", "none": 1})},
		{"tools/invalid-arguments", "add_node", sitetest.With(add, "position", -1)},
		{"tools/invalid-arguments", "remove_node", M{"page": "home", "node": a}},
	} {
		s.Refuse(c.want, c.tool, c.arguments)
	}
	for tool, arguments := range map[string]M{
		"add_node": add, "move_node": move, "remove_node": sitetest.With(at, "node", "none"), "set_preview_url": sitetest.With(at, "url", ""),
		"set_values": sitetest.With(at, "node", root, "values", M{}),
	} {
		s.Refuse("conflict/modified-since: page home has changed since version "+version, tool, sitetest.With(arguments, "version", version))
		s.Refuse("conflict/modified-since", tool, sitetest.With(arguments, "version", ""))
		s.Refuse("pages/no-such-page", tool, sitetest.With(arguments, "page", "none"))
	}
	s.Refuse("pages/no-such-page", "get_page", M{"name": "none"})
	s.Refuse("pages/no-such-page", "build_page", M{"page": "none"})
	s.Refuse("pages/no-such-page", "delete_page", M{"page": "none"})

	s.Call("move_node", s.On("home", "node", a, "parent", last, "slot", two, "position", 1)) // within a full slot
	moved := s.Call("move_node", s.On("home", "node", last, "parent", first, "slot", items))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, first, last, b, a}, "version", moved.String("version"))
	s.Call("remove_node", s.On("home", "node", last))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, first})
	s.Call("build_page", M{"page": "home"}).Expect("", M{"built": "home"})
	s.Call("list_pages", nil).Expect("0.built", true)
	s.Call("delete_page", M{"page": "home"}).Expect("", M{"deleted": "home"})
	s.Expect("", "ls-files", "pages", ".galley/published/pages/readables")
	s.StopClean()
}

// reviewedSite works in a change, where nothing is signed and no keys are made.
func reviewedSite(t testing.TB) composetest.Site {
	s := sitetest.New(t)
	return composetest.Site{Site: s, Client: s.Reviewed("agent", access.Admin)}
}

func TestValuesMustFitTheirAttributes(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	external := func(url string) M { return M{"isExternal": true, "url": url} }
	cases := []struct {
		attribute M
		good, bad []any
	}{
		{composetest.Attribute("boolean", "A"), []any{true}, []any{"true", 1, nil}},
		{composetest.Attribute("number", "B", "minimum", 0.1, "maximum", 1, "multipleOf", 0.1), []any{0.1, 0.3, 1}, []any{0, 1.1, 0.35, "1", json.Number("1e-9999")}},
		{composetest.Attribute("number", "C", "decimalPlaces", 2), []any{1.25, -3}, []any{1.255}},
		{composetest.Attribute("string", "D", "minLength", 2, "maxLength", 2, "format", "email"), []any{"😀é", "no"}, []any{"a", "abc", 12}},
		{composetest.Attribute("text", "E", "pattern", "b+"), []any{"a\nb\n", " b: #"}, []any{"a", "b\x00"}},
		{composetest.Attribute("markdown", "F"), []any{"# A\n\n- b\n"}, []any{[]any{}}},
		{composetest.Attribute("richText", "G"), []any{"<p>a</p>"}, []any{M{}}},
		{composetest.Attribute("link", "H", "maxItems", 2),
			[]any{[]M{external("mailto:a@example.org"), {"isExternal": false, "pageName": "none"}}, []M{external("../a?b=c:d")}},
			[]any{"/", []M{external("javascript:a")}, []M{external(" java\tscript:a")}, []M{{"isExternal": false, "url": "/"}}, []M{external("a"), external("b"), external("c")}}},
		{composetest.Attribute("storageResource", "I", "minItems", 1), []any{[]M{{"bucket": "a", "name": "b"}}}, []any{[]M{}, []M{{"bucket": "a"}}, []string{"a"}}},
	}
	var attributes []M
	for _, c := range cases {
		attributes = append(attributes, c.attribute)
	}
	all := s.Publish(s.Register("All", "prebuilt", attributes...))
	root := s.CreatePage("home", all)
	for i, c := range cases {
		uid := all.At[c.attribute["schema"].(M)["title"].(string)]
		for _, v := range c.good {
			s.Set("home", root, M{uid: v})
			s.Call("get_page", M{"name": "home"}).Expect("nodes.0.values."+string(rune('0'+i))+".value", v)
		}
		at := s.On("home", "node", root)
		for _, v := range c.bad {
			s.Refuse("pages/invalid-value: "+uid+": ", "set_values", sitetest.With(at, "values", M{uid: v}))
		}
		s.Call("get_page", M{"name": "home"}).Expect("version", at["version"])
	}
}

func TestPagesFollowTheirComponents(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	c := s.Publish(s.Register("Box", "prebuilt", composetest.Attribute("string", "Title"), composetest.Attribute("string", "Size"), composetest.Attribute("string", "Gone"), composetest.Attribute("components", "Items")))
	root := s.CreatePage("home", c)
	s.Set("home", root, M{c.At["Title"]: "Kept", c.At["Size"]: "big", c.At["Gone"]: "Lost"})
	s.Add("home", root, c.At["Items"], c)
	s.Revise(c.UID, "Crate", sitetest.With(composetest.Attribute("number", "Size"), "uid", c.At["Size"]), sitetest.With(composetest.Attribute("text", "Heading"), "uid", c.At["Title"]),
		composetest.Attribute("string", "Gone", "default", "New"))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.component.name", []string{"Crate"}, "nodes.0.values.*.value", []any{0, "Kept", "New"})
}

func TestPageNames(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	box := s.Box()
	for _, name := range []string{"", ".", "..", "a/b", `a\b`, "a\n", "a\u0085", strings.Repeat("a", 201)} {
		s.Refuse("pages/invalid-name", "create_page", M{"name": name, "component": box.UID})
	}
	names := []string{"home", "Home", "HOME", "é", "e\u0301", "con", "nul.txt", ".git", "a.", " a ", `<>:"|?*`, "git~1", "%2F", "true", "…", strings.Repeat("😀", 200), strings.Repeat("語", 200)}
	for _, name := range names {
		s.CreatePage(name, box)
		s.Call("build_page", M{"page": name})
	}
	slices.Sort(names)
	s.Call("list_pages", nil).Expect("*.name", names)
	folded := map[string]bool{}
	for file := range strings.SplitSeq(s.Git("ls-tree", "--name-only", "galley/agent/1:pages"), "\n") {
		if err := schema.CheckFolder(file); err != nil || len(file) > 255 {
			t.Errorf("%q: %v", file, err)
		}
		folded[schema.FoldName(file)] = true
	}
	if len(folded) != len(names) {
		t.Errorf("%d pages in %d files", len(names), len(folded))
	}
	s.ExpectSound()
}

func TestAPageWrittenByHand(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box := s.Box()
	const text = "# About us\r\nroot:\r\n  component: Box\r\n  values:\r\n    Title: Us   # short\r\n    Items:\r\n" +
		"    - component: box\r\n      values: {Title: One}\r\n    - component: Box\r\n"
	s.CommitByHand("pages/About.yaml", "\ufeff"+text, "pages/broken.yaml", "root:\n  a: b: c\n")
	s.Call("list_pages", nil).Expect("*.name", []string{"About", "broken"})
	s.Refuse("tools/invalid-file: pages/broken.yaml:2", "get_page", M{"name": "broken"})
	s.Refuse("pages/exists", "create_page", M{"name": "broken", "component": box.UID})
	nodes := composetest.Strings(s.Call("get_page", M{"name": "About"}).Expect("nodes.*.values.0.value", []string{"Us", "One", ""}).Get("nodes.*.uid"))

	s.Set("About", nodes[0], M{box.At["Title"]: "We"})
	s.ExpectLines("-Title: Us   # short", "+Title: We   # short")
	s.Call("move_node", s.On("About", "node", nodes[2], "parent", nodes[0], "slot", box.At["Items"], "position", 0))
	s.Call("get_page", M{"name": "About"}).Expect("nodes.*.uid", []string{nodes[0], nodes[2], nodes[1]}, "nodes.*.values.0.value", []string{"We", "", "One"})

	stale := s.On("About", "url", "/")
	s.CommitByHand("pages/About.yaml", s.Read("pages/About.yaml")+"# More\r\n")
	s.Refuse("conflict/modified-since", "set_preview_url", stale)
	s.CreatePage("about", box)
	if s.Read("pages/about.yaml") != "" && s.Read("pages/about.yaml") != s.Read("pages/About.yaml") {
		t.Error("two files differ only in case")
	}
}

func TestAPageHasADepthLimit(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	c := s.Publish(s.Register("Box", "prebuilt", composetest.Attribute("link", "Links", "default", []M{{"isExternal": true, "url": "/"}}), composetest.Attribute("components", "Items")))
	parent := s.CreatePage("deep", c)
	for range 63 {
		parent = s.Add("deep", parent, c.At["Items"], c)
	}
	s.Refuse("pages/too-large", "add_node", s.On("deep", "parent", parent, "slot", c.At["Items"], "component", c.UID))
	s.Call("build_page", M{"page": "deep"})
}

func TestABatchEditsAndBuildsAPageInOneCommit(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box := s.Box()
	root := s.CreatePage("home", box)
	head, at := s.Head(), s.On("home")
	calls := []M{
		{"tool": "set_values", "arguments": sitetest.With(at, "node", root, "values", M{box.At["Title"]: "Batch"})},
		{"tool": "add_node", "arguments": sitetest.With(at, "parent", root, "slot", box.At["Items"], "component", box.UID)},
		{"tool": "build_page", "arguments": M{"page": "home"}},
	}
	if diff := s.Call("batch", M{"calls": calls, "dryRun": true}).String("diff"); !strings.Contains(diff, "Batch") || strings.Contains(diff, "signature") {
		t.Errorf("%.2000s", diff)
	}
	s.Call("batch", M{"calls": calls})
	s.Expect(head, "rev-parse", "HEAD^")
	s.Tree("home").Expect("data.Title", "Batch", "data.Items.*.component", []string{"Box"})
}

func BenchmarkEditOfALargePage(b *testing.B) {
	for name, text := range map[string]string{"one-line values": "Some words", "multi-line values": "|\n                  Some\n                  words"} {
		s := composetest.New(b)
		box := s.Box()
		title, items := "title-"+box.At["Title"][:8], "items-"+box.At["Items"][:8]
		var page strings.Builder
		var last string
		node := func(indent, lead string) {
			last = uuid.NewString()
			fmt.Fprintf(&page, "%s%suid: %s\n%[1]s  component: Box (%[4]s)\n%[1]s  values:\n", indent, lead, last, box.UID)
		}
		page.WriteString("root:\n")
		node("", "  ")
		page.WriteString("    " + items + ":\n")
		for range 27 {
			node("      ", "- ")
			page.WriteString("          " + items + ":\n")
			for range 36 {
				node("            ", "- ")
				page.WriteString("                " + title + ": " + text + "\n")
			}
		}
		s.CommitByHand("pages/large.yaml", page.String())
		parents, at, n := composetest.Strings(s.Call("get_page", M{"name": "large"}).Get("nodes.0.values.1.value")), s.On("large", "node", last), 0
		for tool, more := range map[string]func() []any{
			"set_values": func() []any { return []any{"values", M{box.At["Title"]: fmt.Sprint("Edit ", n)}} },
			"move_node":  func() []any { return []any{"parent", parents[n%len(parents)], "slot", box.At["Items"]} },
		} {
			b.Run(name+"/"+tool, func(b *testing.B) {
				for ; b.Loop(); n++ {
					at["version"] = s.Call(tool, sitetest.With(at, more()...)).String("version")
				}
			})
		}
	}
}

// BenchmarkFilterOfManyDocuments times a page of list_documents over 100,000, through the MCP client.

func TestANodeTakesItsCommentsToAnotherSlot(t *testing.T) {
	t.Parallel()
	const start = `root:
  uid: top
  component: Box
  values:
    Items:
      # Stays above the first.
      - uid: first
        component: Box
        values:
          Items:
            # Stays above the inner one.
            - {uid: inner, component: Box}
`
	const moving = `# Why it is here.
- component: Box # inline
  values:
    # Ask Ada.
    Title: 'Moss'
  # Last words.
`
	const end = "      # Stays above the last.\n      - {uid: last, component: Box}\n"
	indented := func(text string, by int) string {
		margin := strings.Repeat(" ", by)
		return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
	}
	s := composetest.New(t)
	items := s.Box().At["Items"]
	for name, lineEnd := range map[string]string{"unix": "\n", "windows": "\r\n"} {
		file := "pages/" + name + ".yaml"
		s.CommitByHand(file, strings.ReplaceAll(start+indented(moving, 6)+end, "\n", lineEnd))
		node := s.Call("get_page", M{"name": name}).String("nodes.3.uid")
		s.Call("move_node", s.On(name, "node", node, "parent", "first", "slot", items))
		settled := strings.Replace(moving, "  # Last", "  uid: "+node+"\n  # Last", 1)
		if got, want := s.Read(file), strings.ReplaceAll(start+indented(settled, 12)+end, "\n", lineEnd); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
