package components_test

import (
	"github.com/galley-cms/galley/content/compose/composetest"

	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

func TestAComponentsAttributes(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	s.Call("list_components", nil).Expect("", []any{})
	created := s.Call("create_component", M{"name": "Hero", "type": "prebuilt"})
	uid, version := created.String("uid"), created.String("version")
	s.Call("get_component", M{"uid": uid}).Expect("", M{"uid": uid, "name": "Hero", "type": "prebuilt", "attributes": []any{}, "publication": nil, "version": version})
	s.Call("list_components", nil).Expect("", []M{{"uid": uid, "name": "Hero", "type": "prebuilt", "publication": nil}})

	kinds := []string{"boolean", "number", "string", "text", "markdown", "richText", "link", "storageResource", "components"}
	var all []M
	for _, kind := range kinds {
		all = append(all, composetest.Attribute(kind, "A "+kind))
	}
	next := s.Call("update_component", M{"uid": uid, "version": version, "name": "Banner", "attributes": all}).String("version")
	read := s.Call("get_component", M{"uid": uid}).Expect("name", "Banner", "version", next, "attributes.*.type", kinds,
		"attributes.8.schema", M{"type": "array", "title": "A components", "description": "", "required": false, "items": M{"type": "string"}})
	back := M{"uid": uid, "version": next, "name": "Banner", "attributes": read.Get("attributes").Value}
	s.Idle("update_component", back).Expect("version", next)
	s.Refuse("conflict/modified-since: component "+uid+" has changed since version "+version+"; read it again.", "update_component", sitetest.With(back, "version", version))
	s.Refuse("tools/invalid-arguments", "update_component", sitetest.With(back, "type", "dynamic"))

	first := sitetest.With(composetest.Attribute("boolean", "A"), "uid", read.String("attributes.0.uid"))
	for want, cases := range map[string][][]M{
		"components/unknown-attribute":        {{sitetest.With(first, "uid", "other")}, {first, sitetest.With(composetest.Attribute("text", "B"), "uid", first["uid"])}},
		"components/duplicate-attribute-name": {{first, composetest.Attribute("text", " A ")}},
		"components/reserved-attribute-name":  {{composetest.Attribute("text", "passthrough")}},
		"tools/invalid-arguments":             {{composetest.Attribute("date", "A")}},
		"components/invalid-header": {
			{composetest.Attribute("text", " ")}, {composetest.Attribute("text", "A", "minimum", 1)}, {composetest.Attribute("text", "A", "pattern", "(")},
			{composetest.Attribute("text", "A", "type", "number")}, {composetest.Attribute("text", "A", "required", "yes")}, {composetest.Attribute("text", "A", "maxLength", -1)},
			{composetest.Attribute("number", "A", "minimum", 2, "maximum", 1)}, {composetest.Attribute("number", "A", "maximum", 1, "default", 2)},
			{composetest.Attribute("number", "A", "decimalPlaces", 0.5)}, {composetest.Attribute("number", "A", "multipleOf", 0)},
			{composetest.Attribute("components", "A", "default", []any{})}, {composetest.Attribute("components", "A", "items", M{"enum": []int{1}})},
		},
	} {
		for _, attributes := range cases {
			s.Refuse(want, "update_component", sitetest.With(back, "attributes", attributes))
		}
	}

	attributes := read.Get("attributes").Value.([]any)
	attributes[2].(M)["schema"].(M)["title"] = "Heading"
	s.Call("update_component", back)
	s.ExpectLines("-title: A string", "+title: Heading")
	s.Revise(uid, "Banner", attributes[2].(M), first)
	s.Call("get_component", M{"uid": uid}).Expect("attributes.*.uid", []any{read.String("attributes.2.uid"), first["uid"]})

	s.Call("create_component", M{"name": "hero", "type": "dynamic"})
	s.Expect("components/hero-2.yaml\ncomponents/hero.yaml", "ls-files", "components")
	s.Refuse("tools/invalid-arguments", "create_component", M{"name": "", "type": "dynamic"})
	s.Refuse("tools/invalid-arguments", "create_component", M{"name": "A", "type": "other"})
	for tool, more := range map[string][]any{
		"get_component": nil, "get_component_source": nil, "delete_component": nil, "publish_component": {"note", ""},
		"save_component_source": {"version", "v", "body", ""}, "update_component": {"version", "v", "name", "A", "attributes", []any{}},
	} {
		s.Refuse("components/no-such-component", tool, sitetest.With(M{"uid": "../none"}, more...))
	}
	s.Refuse("components/no-such-component", "get_component_source", M{"uid": uid})
}

func TestSourceAndPublications(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	c := s.Register("Hero", "dynamic", composetest.Attribute("string", "Heading text"), composetest.Attribute("components", "cards"))
	ref, publish := M{"uid": c.UID}, M{"uid": c.UID, "note": "First"}
	signature := M{"diagnostics": []any{}, "text": `export default function component (
  HeadingText: string,
  cards: readonly Node[],
  __genoaNet: (url: string, init?: unknown) => Promise<unknown>,
  bridge: { fetch: (url: string, init?: unknown) => Promise<unknown> } = __genoaBridge(__genoaNet),
  dom: { element: (tag: string) => Element, text: (value: string) => Text, fragment: () => DocumentFragment },
  passthrough: Record<string, unknown> = {}
) {`}
	empty := s.Call("get_component_source", ref).Expect("language", "typescript", "body", "", "signature", signature).String("version")
	saved := s.Call("save_component_source", sitetest.With(ref, "version", empty, "body", "\n  eval('1')")).Expect("signature", signature)
	s.Call("get_component_source", ref).Expect("body", s.Read("components/hero.ts"), "version", saved.String("version"))
	s.Refuse("conflict/modified-since: component source "+c.UID, "save_component_source", sitetest.With(ref, "version", empty, "body", ""))
	if text := s.Refuse("components/invalid-source: SAST-01", "publish_component", publish); !strings.HasSuffix(text, " (line 2, column 3)") {
		t.Error(text)
	}

	s.SaveSource(c, "return dom.text(new Array(cards.length).join(HeadingText))")
	first := s.Call("publish_component", publish).Expect("warnings.*.rule", []string{"SAST-10"}, "warnings.0.line", 1)
	if at := first.Text("publishedAt"); len(at) != len("1700000000000") {
		t.Errorf("publishedAt is %s", at)
	}
	s.Call("list_components", nil).Expect("0.publication", M{"publicationId": first.String("publicationId"), "publishedAt": first.Get("publishedAt").Value})
	file := ".galley/published/components/public/" + c.UID + "/" + first.String("publicationId") + ".json"
	written := s.Read(file)
	sitetest.Parse(t, []byte(written)).Expect("payload.publisherId", "agent:admin", "payload.note", "First", "payload.executables.0.ceilings", nil,
		"payload.attributeOrder", []string{c.At["Heading text"], c.At["cards"]})
	s.Refuse("components/unchanged: Nothing has changed since the last publication", "publish_component", publish)

	s.Skip(-time.Hour) // the latest stays the latest when the clock goes back
	s.SaveSource(c, "return dom.text(HeadingText)")
	second := s.Call("publish_component", publish).Expect("warnings", []any{})
	s.Call("get_component", ref).Expect("publication.publicationId", second.String("publicationId"))
	if s.Read(file) != written {
		t.Error("a publication was rewritten")
	}

	s.CreatePage("Home Page", c)
	s.CreatePage("draft", c)
	s.Call("build_page", M{"page": "Home Page"})
	s.Refuse("components/in-use: Hero is pinned by Home Page.", "delete_component", ref)
	s.Call("delete_page", M{"page": "Home Page"})
	s.Call("delete_component", ref).Expect("", M{"deleted": c.UID})
	s.Expect("", "ls-files", "components", ".galley/published/components")
	s.Call("get_page", M{"name": "draft"}).Expect("nodes.0.component", M{"uid": c.UID, "name": "Hero"})
	s.Refuse("pages/unpublished-component", "build_page", M{"page": "draft"})
}

func TestTheCompiledModuleRunsInNode(t *testing.T) {
	t.Parallel()
	node := gittest.Need(t, "node")
	s := composetest.New(t)
	s.Configure("components:\n  fetchOrigins: [https://api.example.org]\n")
	c := s.Register("List", "dynamic", composetest.Attribute("string", "Heading text"), composetest.Attribute("link", "links"))
	s.SaveSource(c, `interface Seen { push(text: string): void }
const log = passthrough.log as (text: string) => void;
for (const link of links) bridge.fetch(link).then(log, (e: Error) => log(e.message));
return dom.text(HeadingText?.toUpperCase() ?? "");`)
	agent := s.As(s.Reviewed("agent", access.Admin))
	id := agent.Call("publish_component", M{"uid": c.UID, "note": ""}).String("publicationId")
	publication := s.Git("show", "galley/agent/1:.galley/published/pending/components/"+c.UID+"/"+id+".json")

	// The network is a stub that answers with the address that it was asked for.
	run := exec.CommandContext(t.Context(), node, "--input-type=module")
	run.Stdin = strings.NewReader(sitetest.Parse(t, []byte(publication)).String("payload.executables.0.executableCode") + `
const seen = [], links = ["https://api.example.org/a", "https://other.example.org/"];
seen.push(component("hello", links, async (url) => "asked " + url, undefined, {text: (t) => "<" + t + ">"}, {log: (t) => seen.push(t)}));
setTimeout(() => console.log(seen.sort().join("|")));`)
	out, err := run.CombinedOutput()
	if want := "<HELLO>|asked https://api.example.org/a|bridge.fetch may not reach https://other.example.org\n"; err != nil || string(out) != want {
		t.Errorf("%v: %s", err, out)
	}
}

func TestComponentsWrittenByHand(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	const note = "\ufeff# A note\r\ntype: prebuilt\r\nattributes:\r\n- type: text   # long\r\n  schema: {title: Body}\r\n"
	s.CommitByHand("components/note.yaml", note, "components/broken.yaml", "type: prebuilt\nname: a: b\n")
	ref := M{"uid": s.Call("list_components", nil).Expect("*.name", []string{"note"}).String("0.uid")}
	read := s.Call("get_component", ref)
	back := sitetest.With(ref, "version", read.String("version"), "name", "note", "attributes", read.Get("attributes").Value)
	s.Idle("update_component", back)
	s.Call("update_component", sitetest.With(back, "name", "Note"))
	s.Call("get_component", ref).Expect("attributes", read.Get("attributes").Value)
	if text := s.Read("components/note.yaml"); !strings.HasPrefix(text, note[:len(note)-2]) {
		t.Errorf("%q", text)
	}
	if text := s.Refuse("components/no-such-component", "get_component", M{"uid": "broken"}); !strings.Contains(text, "components/broken.yaml:2") {
		t.Error(text)
	}

	s.CommitByHand("components/a-copy.yaml", strings.Replace(s.Read("components/note.yaml"), "name: Note", "name: Copy", 1))
	s.Call("list_components", nil).Expect("*.name", []string{"Note"})
	s.CommitByHand("components/note.yaml", "type: [\n")
	s.Call("list_components", nil).Expect("*.name", []string{"Note"})
	s.Refuse("tools/invalid-file: components/note.yaml:", "update_component", back)
}
