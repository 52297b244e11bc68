package publishing_test

import (
	"github.com/galley-cms/galley/content/compose/composetest"

	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/repo/gittest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = composetest.M

const published = ".galley/published/"

func rootKey(s composetest.Site) string {
	return sitetest.Parse(s.T, []byte(s.Read(published+"keys/root.json"))).String("publicKey")
}

// keys runs what `galley keys` does.
func keys(s composetest.Site, command publishing.Command) publishing.Outcome {
	s.T.Helper()
	outcome, err := (&publishing.Keyring{StateDir: s.App.Site.StateDir}).Run(s.T.Context(), s.App.Site, access.Owner("owner", true), command)
	if err != nil {
		s.T.Fatal(err)
	}
	return outcome
}

// expectFaults verifies the live branch, and fails unless each file at fault has one of the texts, in order.
func expectFaults(s composetest.Site, root string, want ...string) {
	s.T.Helper()
	raw, _ := base64.StdEncoding.DecodeString(root) // a bad one shows as a fault
	faults := publishing.Verify(s.App.Site.Live().State, raw).Faults
	for i := range max(len(faults), len(want)) {
		if len(faults) != len(want) || !strings.Contains(faults[i].String(), want[i]) {
			s.T.Fatalf("faults %v, want %q", faults, want)
		}
	}
}

func TestWhatABuildHolds(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	s.Configure("buckets:\n  files: {publicURL: https://cdn.example.org/f/}\n")
	box := s.Box()
	all := []M{
		composetest.Attribute("string", "Name", "required", true), composetest.Attribute("number", "Size", "minimum", 1), composetest.Attribute("markdown", "Text"), composetest.Attribute("richText", "Rich"),
		composetest.Attribute("link", "Links"), composetest.Attribute("storageResource", "Files"), composetest.Attribute("components", "Items", "minItems", 1),
	}
	c := s.Publish(s.Register("All", "prebuilt", all...))
	root, build := s.CreatePage("home", c), M{"page": "home"}
	s.Refuse(`pages/incomplete: "Name"`, "build_page", build)
	s.Set("home", root, M{
		c.At["Name"]: "<b>", c.At["Text"]: "**a** <script>b()</script>[c](javascript:d) [e](tel:1)\n\n" + strings.Repeat(">", 40) + " <i>",
		c.At["Rich"]:  `<p onclick="a()">b</p><iframe src="/"></iframe>`,
		c.At["Links"]: []M{{"isExternal": true, "url": "/a"}, {"isExternal": false, "pageName": "About Us"}},
		c.At["Files"]: []M{{"bucket": "files", "name": "a b/c#.png"}, {"bucket": "default", "name": "a"}},
	})
	s.Refuse("pages/broken-link: About Us", "build_page", build)
	s.CreatePage("About Us", box)
	s.Call("set_preview_url", s.On("About Us", "url", "javascript:a"))
	s.Refuse("pages/broken-link", "build_page", build)
	s.Call("set_preview_url", s.On("About Us", "url", "/about"))
	s.Refuse(`pages/incomplete: "Items"`, "build_page", build)
	s.Add("home", root, c.At["Items"], box)

	pin := func(c composetest.Component) string {
		return s.Call("get_component", M{"uid": c.UID}).String("publication.publicationId")
	}
	s.Revise(box.UID, "Crate", sitetest.With(composetest.Attribute("string", "Heading"), "uid", box.At["Title"])) // not published, so not built
	s.Call("build_page", build)
	s.Tree("home").Expect("", M{"component": "All", "type": "prebuilt", "uid": c.UID, "publicationId": pin(c), "data": M{
		"Name": "<b>", "Size": 0, "Rich": "<p>b</p>", "Links": []string{"/a", "/about"}, "Files": []string{"https://cdn.example.org/f/a%20b/c%23.png", ""},
		"Text":  "<p><strong>a</strong> c <a href=\"tel:1\">e</a></p>\n<p>" + strings.Repeat("&gt;", 40) + " &lt;i&gt;</p>\n",
		"Items": []M{{"component": "Box", "type": "prebuilt", "uid": box.UID, "publicationId": pin(box), "data": M{"Title": "", "Items": []any{}}}},
	}})
	s.Idle("build_page", build)
	s.Publish(box)
	s.Tree("home").Expect("data.Items.0.component", "Box")
	s.Call("build_page", build)
	s.Tree("home").Expect("data.Items.0.component", "Crate", "data.Items.0.publicationId", pin(box))

	s.Call("build_page", M{"page": "About Us"})
	s.Tree("About Us").Expect("component", "Crate")
	expectFaults(s, rootKey(s))
	for path, want := range map[string]int{
		"pages/readables/home": 200, "pages/readables/About%20Us": 200, "keys/public.json": 200, "components/public/" + c.UID + "/" + pin(c) + ".json": 200,
		"pages/readables/none": 404, "%2E%2E/config.yaml": 404,
	} {
		if status, _, _ := composetest.Get(t, s.URL+"/.genoacms/"+path); status != want {
			t.Errorf("%s: %d", path, status)
		}
	}
	_, header, body := composetest.Get(t, s.URL+"/.genoacms/pages/readables/home")
	if reply, _ := s.Do("GET", "/.genoacms/pages/readables/home", nil, "If-None-Match", header.Get("ETag")); reply.StatusCode != http.StatusNotModified || //nolint:bodyclose // Do has closed it
		body != s.Read(published+"pages/readables/home") || header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("%d, %v", reply.StatusCode, header)
	}
	s.Call("list_directory", M{"bucket": "default", "path": ".genoacms/"}).Expect("directories", []string{".genoacms/components/", ".genoacms/keys/", ".genoacms/pages/"})
	if _, _, got := composetest.Get(t, s.Call("get_object", M{"bucket": "default", "name": ".genoacms/pages/readables/home"}).String("url")); got != body {
		t.Errorf("the default bucket has %.100q", got)
	}

	secrets := filepath.Join(s.App.Site.StateDir, publishing.SecretsFile)
	text, _ := os.ReadFile(secrets) // an empty secret is found everywhere
	for _, key := range []string{"root", "seed"} {
		if strings.Contains(s.Git("log", "-p"), sitetest.Parse(t, text).String(key)) {
			t.Errorf("the %s is in Git", key)
		}
	}
	if info, err := os.Stat(secrets); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}

func TestNodeVerifiesAClone(t *testing.T) {
	t.Parallel()
	script := filepath.Join(sitetest.NodeDir(t), "verify-site.mjs")
	s := composetest.Of(sitetest.Starter(t))
	for _, uid := range composetest.Strings(s.Call("list_components", nil).Get("*.uid")) {
		s.Publish(composetest.Component{UID: uid})
	}
	odd := s.Publish(s.Register("Odd", "prebuilt", composetest.Attribute("text", "😀"), composetest.Attribute("number", "\uff01"), composetest.Attribute("number", "10")))
	s.Set("Über uns", s.CreatePage("Über uns", odd), M{odd.At["😀"]: "\u2028\x7f\"<é>\t", odd.At["\uff01"]: json.Number("1.50e30"), odd.At["10"]: json.Number("9007199254740993")})
	s.Call("build_page", M{"page": "home"})
	s.Call("build_page", M{"page": "Über uns"})
	root, clone := rootKey(s), s.Clone()
	expect := func(page, key, problem string) {
		t.Helper()
		out, err := exec.CommandContext(t.Context(), "node", script, filepath.Join(clone.Path, published), key, page).CombinedOutput()
		if (err == nil) != (problem == "") || !strings.Contains(string(out), problem) {
			t.Fatalf("want %q, got %v: %.500s", problem, err, out)
		}
		clone.Git("checkout", ".")
	}
	expect("home", root, "")
	expect("Über uns", root, "")
	expect("home", base64.StdEncoding.EncodeToString(make([]byte, 32)), "keys/public.json: wrong key")

	home := publishing.TreePath("home")
	card := publishing.Pin{UID: s.Tree("home").String("data.Cards.0.uid"), PublicationID: s.Tree("home").String("data.Cards.0.publicationId")}.In(publishing.PublicationsDir)
	for file, change := range map[string][2]string{home: {"Field Notes", "Field Motes"}, card: {"article", "articlf"}, published + "keys/public.json": {`"sequence": 1`, `"sequence": 2`}} {
		clone.Write(file, strings.Replace(clone.Read(file), change[0], change[1], 1))
		expect("home", root, strings.TrimPrefix(file, published)+": bad signature")
	}
	clone.Write(home, clone.Read(publishing.TreePath("Über uns")))
	expect("home", root, "another page's tree")

	keys(s, publishing.Command{Revoke: keys(s, publishing.Command{}).Current})
	clone.Git("pull", "-q")
	expect("home", root, "is revoked")
	keys(s, publishing.Command{Resign: true})
	clone.Git("pull", "-q")
	expect("home", root, "")
}

func TestTheLifeOfKeys(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box := s.Box()
	for _, page := range []string{"a", "b"} {
		s.Set(page, s.CreatePage(page, box), M{box.At["Title"]: page})
		s.Call("build_page", M{"page": page})
	}
	root, first := rootKey(s), keys(s, publishing.Command{}).Current
	secrets := filepath.Join(s.App.Site.StateDir, publishing.SecretsFile)
	backup, _ := os.ReadFile(secrets) // without it the build below has no root

	s.Skip(91 * 24 * time.Hour)
	s.CreatePage("c", box)
	s.Call("build_page", M{"page": "c"})
	if now := keys(s, publishing.Command{}); now.Sequence != 2 || now.Current == first || now.Keys[0].SupersededAt == 0 {
		t.Fatalf("%+v", now.Registry)
	}
	expectFaults(s, root)

	s.CommitByHand(publishing.TreePath("b"), s.Read(publishing.TreePath("a")))
	expectFaults(s, root, "readables/b: it is not the tree that the signed index gives")
	keys(s, publishing.Command{Revoke: first})
	expectFaults(s, root, "revoked", "readables/a: it is signed by a key that has been revoked", "readables/b", "readables/c: it pins")
	s.Refuse("pages/tree-unverifiable", "build_page", M{"page": "a"})
	if done := keys(s, publishing.Command{Resign: true}).Resigned; done.Signed != 2 || len(done.Skipped) != 1 {
		t.Errorf("%+v", done)
	}
	expectFaults(s, root, "readables/b")

	if err := os.WriteFile(secrets, backup, 0o600); err != nil {
		t.Fatal(err)
	}
	s.Call("build_page", M{"page": "b"})
	if now := keys(s, publishing.Command{}); now.Sequence != 4 || now.Keys[0].RevokedAt == 0 {
		t.Errorf("an old state directory undid a revocation: %+v", now.Registry)
	}
	expectFaults(s, root)

	clone := composetest.Of(sitetest.Serve(s.Clone(), app.Options{}))
	clone.Refuse("keys/no-root-key", "build_page", M{"page": "a"})
	keys(clone, publishing.Command{ReplaceRoot: true, Resign: true})
	expectFaults(clone, root, "keys/public.json: it is signed by the root key")
	expectFaults(clone, rootKey(clone))
	clone.Idle("build_page", M{"page": "a"})
}

// tryMerge runs what `galley change merge` does.
func tryMerge(s composetest.Site, branch string) error {
	arguments := `{"change": "` + strings.TrimPrefix(branch, "galley/") + `"}`
	_, err := mcp.NewCatalogue("", s.App.Local...).Call(s.T.Context(), access.Owner("owner", true), "change_merge", []byte(arguments))
	return err
}

// merge merges a change, and waits until nothing is left to sign.
func merge(s composetest.Site, branch string) {
	s.T.Helper()
	if err := tryMerge(s, branch); err != nil {
		s.T.Fatal(err)
	}
	gittest.Eventually(s.T, "what was merged is signed", func() bool {
		live := s.App.Site.Live()
		return len(live.ChangedUnder(nil, publishing.PendingDir)) == 0 && !publishing.IndexIsStale(live.State)
	})
}

func TestABuildIsSignedWhenItReachesTheLiveBranch(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	agent := s.As(s.Reviewed("agent", access.Admin))
	box := agent.Box()
	agent.CreatePage("home", box)
	agent.Call("build_page", M{"page": "home"}).Expect("change.branch", "galley/agent/1")
	agent.Call("list_pages", nil).Expect("0.built", true)
	agent.Refuse("components/in-use", "delete_component", M{"uid": box.UID})
	_, keysErr := os.Stat(filepath.Join(s.App.Site.StateDir, publishing.SecretsFile))
	if status, _, _ := composetest.Get(t, s.URL+"/.genoacms/pages/readables/home"); status != 404 || keysErr == nil || strings.Contains(s.Git("log", "-p", "galley/agent/1"), "signature") {
		t.Fatalf("something is signed or public under review: %d, %v", status, keysErr)
	}
	merge(s, "galley/agent/1")
	s.Tree("home").Expect("component", "Box")
	expectFaults(s, rootKey(s))

	merge(s, agent.Call("delete_page", M{"page": "home"}).String("change.branch"))
	sitetest.Parse(t, []byte(s.Git("show", "main:"+published+"pages/index.json"))).Expect("payload.pages", []any{})
	expectFaults(s, rootKey(s))
}

func TestChangesToDifferentNodesMerge(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	box := s.Box()
	title, items, root := box.At["Title"], box.At["Items"], s.CreatePage("home", box)
	var nodes []string
	for _, name := range []string{"a", "b", "c", "d"} {
		nodes = append(nodes, s.Add("home", root, items, box))
		s.Set("home", nodes[len(nodes)-1], M{title: name})
	}
	s.Call("build_page", M{"page": "home"})

	one, two := s.As(s.Reviewed("one", access.Editor)), s.As(s.Reviewed("two", access.Editor))
	one.Set("home", nodes[0], M{title: "A"})
	two.Set("home", nodes[1], M{title: "B"})
	one.Call("build_page", M{"page": "home"})
	two.Call("build_page", M{"page": "home"})
	merge(s, "galley/one/1")
	s.Tree("home").Expect("data.Items.*.data.Title", []string{"A", "b", "c", "d"})
	merge(s, "galley/two/1")
	s.Tree("home").Expect("data.Items.*.data.Title", []string{"A", "B", "c", "d"})

	// Git's own merge would clash over these neighbours.
	added := one.Add("home", root, items, box, "position", 1)
	one.Call("remove_node", one.On("home", "node", nodes[2]))
	other := s.Add("home", root, items, box, "position", 1)
	s.Call("move_node", s.On("home", "node", nodes[3], "parent", nodes[0], "slot", items))
	one.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, nodes[0], nodes[3], other, added, nodes[1]})
	merge(s, "galley/one/2")
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, nodes[0], nodes[3], other, added, nodes[1]})

	// A build that would undo a later one, or publish an edit that nobody built, is not merged.
	two.Set("home", nodes[1], M{title: "Two"})
	two.Call("build_page", M{"page": "home"})
	s.Set("home", nodes[0], M{title: "Built"})
	s.Call("build_page", M{"page": "home"})
	s.Set("home", added, M{title: "Not built"})
	if err := tryMerge(s, "galley/two/2"); err == nil || !strings.Contains(err.Error(), "Build the page again") {
		t.Fatal(err)
	}
	two.Call("build_page", M{"page": "home"})
	merge(s, "galley/two/2")
	s.Tree("home").Expect("data.Items.*.data.Title", []string{"Built", "", "Not built", "Two"})
}

func TestOnAProtectedBranchTheSignerGoesThroughAChange(t *testing.T) {
	t.Parallel()
	s := composetest.New(t)
	s.App.Site.SetRules(core.Rules{Protected: true})
	s.CreatePage("home", s.Box())
	branch := s.Call("build_page", M{"page": "home"}).String("change.branch")
	if strings.Contains(s.Git("log", "-p", branch), "signature") {
		t.Fatal("a build is signed before it is on the live branch")
	}
	s.Git("merge", "-q", branch) // as the forge would
	gittest.Eventually(t, "the signer opens a change", func() bool { return s.Git("branch", "--list", "galley/galley-signer/*") != "" })
	s.Expect("", "ls-tree", "main", publishing.TreesDir)
	s.Git("merge", "-q", "galley/galley-signer/1")
	s.Settle()
	s.Tree("home").Expect("component", "Box")
	expectFaults(s, rootKey(s))
}
