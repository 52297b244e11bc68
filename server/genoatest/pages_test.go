package genoatest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/schema"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestEditingAPage(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	box, draft := s.box(), s.register("Draft", "prebuilt")
	leaf := s.publish(s.register("Leaf", "prebuilt", attribute("number", "Size", "default", 3)))
	pair := s.publish(s.register("Pair", "prebuilt", attribute("components", "Two", "maxItems", 2, "items", M{"type": "string", "enum": []string{"Leaf"}})))
	items, two := box.at["Items"], pair.at["Two"]

	s.refuse("pages/unpublished-component", "create_page", M{"name": "home", "component": draft.uid})
	version := s.Call("create_page", M{"name": "home", "component": box.uid}).String("version")
	s.refuse("pages/exists", "create_page", M{"name": "home", "component": box.uid})
	root := s.Call("get_page", M{"name": "home"}).Expect("version", version).String("root")
	listed := s.Call("list_pages", nil).Expect("*.name", []string{"home"}, "0.built", false)
	if _, err := time.Parse(time.RFC3339, listed.String("0.lastModified")); err != nil {
		t.Error(err)
	}

	last := s.add("home", root, items, pair)
	first := s.add("home", root, items, box, "position", 0)
	a, b := s.add("home", last, two, leaf, "position", 99), s.add("home", last, two, leaf)
	s.Call("set_preview_url", s.on("home", "url", "https://example.org/"))
	s.set("home", first, M{box.at["Title"]: "First"})
	s.Call("get_page", M{"name": "home"}).Expect("name", "home", "previewURL", "https://example.org/", "nodes.*.uid", []string{root, first, last, a, b},
		"nodes.0", M{"uid": root, "component": M{"uid": box.uid, "name": "Box"}, "values": []M{
			{"uid": box.at["Title"], "name": "Title", "type": "string", "value": ""},
			{"uid": items, "name": "Items", "type": "components", "value": []string{first, last}},
		}}, "nodes.1.values.0.value", "First", "nodes.3.values.0.value", 3)

	s.set("home", b, M{leaf.at["Size"]: 4})
	key := "size-" + leaf.at["Size"][:8]
	s.expectLines("-"+key+": 3", "+"+key+": 4")
	s.Expect("Update page home: Size of Leaf", "log", "-1", "--format=%s")
	s.idle("set_values", s.on("home", "node", root, "values", M{box.at["Title"]: ""}))
	s.idle("move_node", s.on("home", "node", b, "parent", last, "slot", two))
	s.idle("set_preview_url", s.on("home", "url", "https://example.org/"))

	at := s.on("home")
	add, move := with(at, "parent", root, "slot", items, "component", leaf.uid), with(at, "node", first, "parent", root, "slot", items)
	for _, c := range []struct {
		want, tool string
		arguments  M
	}{
		{"pages/unpublished-component", "add_node", with(add, "component", draft.uid)},
		{"pages/unpublished-component", "add_node", with(add, "component", "none")},
		{"pages/no-such-node", "add_node", with(add, "parent", "none")},
		{"pages/no-such-node", "move_node", with(move, "parent", "none")},
		{"pages/no-such-node", "move_node", with(move, "node", "none")},
		{"pages/no-such-node", "remove_node", with(at, "node", "none")},
		{"pages/no-such-node", "set_values", with(at, "node", "none", "values", M{})},
		{"pages/not-a-slot: " + box.at["Title"], "add_node", with(add, "slot", box.at["Title"])},
		{"pages/not-a-slot", "move_node", with(move, "slot", two)},
		{"pages/not-accepted: Box", "add_node", with(add, "parent", last, "slot", two, "component", box.uid)},
		{"pages/not-accepted: Box", "move_node", with(move, "parent", last, "slot", two)},
		{"pages/slot-full: " + two, "add_node", with(add, "parent", last, "slot", two)},
		{"pages/invalid-move", "move_node", with(move, "node", root, "parent", first)},
		{"pages/invalid-move", "move_node", with(move, "parent", first)},
		{"pages/invalid-move", "move_node", with(move, "node", last, "parent", a)},
		{"pages/invalid-move", "remove_node", with(at, "node", root)},
		{"pages/slot-not-a-value: " + items, "set_values", with(at, "node", root, "values", M{items: []any{}})},
		{"pages/invalid-value: none: ", "set_values", with(at, "node", root, "values", M{box.at["Title"]: "Lost", "none": 1})},
		{"tools/invalid-arguments", "add_node", with(add, "position", -1)},
		{"tools/invalid-arguments", "remove_node", M{"page": "home", "node": a}},
	} {
		s.refuse(c.want, c.tool, c.arguments)
	}
	for tool, arguments := range map[string]M{
		"add_node": add, "move_node": move, "remove_node": with(at, "node", "none"), "set_preview_url": with(at, "url", ""),
		"set_values": with(at, "node", root, "values", M{}),
	} {
		s.refuse("conflict/modified-since: page home has changed since version "+version, tool, with(arguments, "version", version))
		s.refuse("conflict/modified-since", tool, with(arguments, "version", ""))
		s.refuse("pages/no-such-page", tool, with(arguments, "page", "none"))
	}
	s.refuse("pages/no-such-page", "get_page", M{"name": "none"})
	s.refuse("pages/no-such-page", "build_page", M{"page": "none"})
	s.refuse("pages/no-such-page", "delete_page", M{"page": "none"})

	s.Call("move_node", s.on("home", "node", a, "parent", last, "slot", two, "position", 1)) // within a full slot
	moved := s.Call("move_node", s.on("home", "node", last, "parent", first, "slot", items))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, first, last, b, a}, "version", moved.String("version"))
	s.Call("remove_node", s.on("home", "node", last))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, first})
	s.Call("build_page", M{"page": "home"}).Expect("", M{"built": "home"})
	s.Call("list_pages", nil).Expect("0.built", true)
	s.Call("delete_page", M{"page": "home"}).Expect("", M{"deleted": "home"})
	s.Expect("", "ls-files", "pages", ".galley/published/pages/readables")
	s.expectClean()
}

// reviewedSite works in a change, where nothing is signed and no keys are made.
func reviewedSite(t testing.TB) site {
	s := sitetest.New(t)
	return site{s, s.Reviewed("agent", access.Admin)}
}

func TestValuesMustFitTheirAttributes(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	external := func(url string) M { return M{"isExternal": true, "url": url} }
	cases := []struct {
		attribute M
		good, bad []any
	}{
		{attribute("boolean", "A"), []any{true}, []any{"true", 1, nil}},
		{attribute("number", "B", "minimum", 0.1, "maximum", 1, "multipleOf", 0.1), []any{0.1, 0.3, 1}, []any{0, 1.1, 0.35, "1", json.Number("1e-9999")}},
		{attribute("number", "C", "decimalPlaces", 2), []any{1.25, -3}, []any{1.255}},
		{attribute("string", "D", "minLength", 2, "maxLength", 2, "format", "email"), []any{"😀é", "no"}, []any{"a", "abc", 12}},
		{attribute("text", "E", "pattern", "b+"), []any{"a\nb\n", " b: #"}, []any{"a", "b\x00"}},
		{attribute("markdown", "F"), []any{"# A\n\n- b\n"}, []any{[]any{}}},
		{attribute("richText", "G"), []any{"<p>a</p>"}, []any{M{}}},
		{attribute("link", "H", "maxItems", 2),
			[]any{[]M{external("mailto:a@example.org"), {"isExternal": false, "pageName": "none"}}, []M{external("../a?b=c:d")}},
			[]any{"/", []M{external("javascript:a")}, []M{external(" java\tscript:a")}, []M{{"isExternal": false, "url": "/"}}, []M{external("a"), external("b"), external("c")}}},
		{attribute("storageResource", "I", "minItems", 1), []any{[]M{{"bucket": "a", "name": "b"}}}, []any{[]M{}, []M{{"bucket": "a"}}, []string{"a"}}},
	}
	var attributes []M
	for _, c := range cases {
		attributes = append(attributes, c.attribute)
	}
	all := s.publish(s.register("All", "prebuilt", attributes...))
	root := s.createPage("home", all)
	for i, c := range cases {
		uid := all.at[c.attribute["schema"].(M)["title"].(string)]
		for _, v := range c.good {
			s.set("home", root, M{uid: v})
			s.Call("get_page", M{"name": "home"}).Expect("nodes.0.values."+string(rune('0'+i))+".value", v)
		}
		at := s.on("home", "node", root)
		for _, v := range c.bad {
			s.refuse("pages/invalid-value: "+uid+": ", "set_values", with(at, "values", M{uid: v}))
		}
		s.Call("get_page", M{"name": "home"}).Expect("version", at["version"])
	}
}

func TestPagesFollowTheirComponents(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	c := s.publish(s.register("Box", "prebuilt", attribute("string", "Title"), attribute("string", "Size"), attribute("string", "Gone"), attribute("components", "Items")))
	root := s.createPage("home", c)
	s.set("home", root, M{c.at["Title"]: "Kept", c.at["Size"]: "big", c.at["Gone"]: "Lost"})
	s.add("home", root, c.at["Items"], c)
	s.revise(c.uid, "Crate", with(attribute("number", "Size"), "uid", c.at["Size"]), with(attribute("text", "Heading"), "uid", c.at["Title"]),
		attribute("string", "Gone", "default", "New"))
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.component.name", []string{"Crate"}, "nodes.0.values.*.value", []any{0, "Kept", "New"})
}

func TestPageNames(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	box := s.box()
	for _, name := range []string{"", ".", "..", "a/b", `a\b`, "a\n", "a\u0085", strings.Repeat("a", 201)} {
		s.refuse("pages/invalid-name", "create_page", M{"name": name, "component": box.uid})
	}
	names := []string{"home", "Home", "HOME", "é", "e\u0301", "con", "nul.txt", ".git", "a.", " a ", `<>:"|?*`, "git~1", "%2F", "true", "…", strings.Repeat("😀", 200), strings.Repeat("語", 200)}
	for _, name := range names {
		s.createPage(name, box)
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
	s := newSite(t)
	box := s.box()
	const text = "# About us\r\nroot:\r\n  component: Box\r\n  values:\r\n    Title: Us   # short\r\n    Items:\r\n" +
		"    - component: box\r\n      values: {Title: One}\r\n    - component: Box\r\n"
	s.commit("pages/About.yaml", "\ufeff"+text, "pages/broken.yaml", "root:\n  a: b: c\n")
	s.Call("list_pages", nil).Expect("*.name", []string{"About", "broken"})
	s.refuse("tools/invalid-file: pages/broken.yaml:2", "get_page", M{"name": "broken"})
	s.refuse("pages/exists", "create_page", M{"name": "broken", "component": box.uid})
	nodes := strs(s.Call("get_page", M{"name": "About"}).Expect("nodes.*.values.0.value", []string{"Us", "One", ""}).Get("nodes.*.uid"))

	s.set("About", nodes[0], M{box.at["Title"]: "We"})
	s.expectLines("-Title: Us   # short", "+Title: We   # short")
	s.Call("move_node", s.on("About", "node", nodes[2], "parent", nodes[0], "slot", box.at["Items"], "position", 0))
	s.Call("get_page", M{"name": "About"}).Expect("nodes.*.uid", []string{nodes[0], nodes[2], nodes[1]}, "nodes.*.values.0.value", []string{"We", "", "One"})

	stale := s.on("About", "url", "/")
	s.commit("pages/About.yaml", s.Read("pages/About.yaml")+"# More\r\n")
	s.refuse("conflict/modified-since", "set_preview_url", stale)
	s.createPage("about", box)
	if s.Read("pages/about.yaml") != "" && s.Read("pages/about.yaml") != s.Read("pages/About.yaml") {
		t.Error("two files differ only in case")
	}
}

func TestAPageHasADepthLimit(t *testing.T) {
	t.Parallel()
	s := reviewedSite(t)
	c := s.publish(s.register("Box", "prebuilt", attribute("link", "Links", "default", []M{{"isExternal": true, "url": "/"}}), attribute("components", "Items")))
	parent := s.createPage("deep", c)
	for range 63 {
		parent = s.add("deep", parent, c.at["Items"], c)
	}
	s.refuse("pages/too-large", "add_node", s.on("deep", "parent", parent, "slot", c.at["Items"], "component", c.uid))
	s.Call("build_page", M{"page": "deep"})
}

func TestABatchEditsAndBuildsAPageInOneCommit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	box := s.box()
	root := s.createPage("home", box)
	head, at := s.Head(), s.on("home")
	calls := []M{
		{"tool": "set_values", "arguments": with(at, "node", root, "values", M{box.at["Title"]: "Batch"})},
		{"tool": "add_node", "arguments": with(at, "parent", root, "slot", box.at["Items"], "component", box.uid)},
		{"tool": "build_page", "arguments": M{"page": "home"}},
	}
	if diff := s.Call("batch", M{"calls": calls, "dryRun": true}).String("diff"); !strings.Contains(diff, "Batch") || strings.Contains(diff, "signature") {
		t.Errorf("%.2000s", diff)
	}
	s.Call("batch", M{"calls": calls})
	s.Expect(head, "rev-parse", "HEAD^")
	s.tree("home").Expect("data.Title", "Batch", "data.Items.*.component", []string{"Box"})
}
