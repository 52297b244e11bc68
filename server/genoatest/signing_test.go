package genoatest

import (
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

const published = ".galley/published/"

// tree returns the payload of a page's signed tree.
func (s site) tree(page string) sitetest.JSON {
	s.T.Helper()
	return sitetest.Parse(s.T, []byte(s.Git("show", "main:"+publishing.TreePath(page)))).Get("payload")
}

func (s site) rootKey() string {
	return sitetest.Parse(s.T, []byte(s.Read(published+"keys/root.json"))).String("publicKey")
}

// keys runs what `galley keys` does.
func (s site) keys(command publishing.Command) publishing.Outcome {
	s.T.Helper()
	outcome, err := (&publishing.Keyring{StateDir: s.App.Site.StateDir}).Run(s.T.Context(), s.App.Site, access.Owner("owner", true), command)
	if err != nil {
		s.T.Fatal(err)
	}
	return outcome
}

// expectFaults verifies the live branch, and fails unless each file at fault has one of the texts, in order.
func (s site) expectFaults(root string, want ...string) {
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
	s := newSite(t)
	s.configure("buckets:\n  files: {publicURL: https://cdn.example.org/f/}\n")
	box := s.box()
	all := []M{
		attribute("string", "Name", "required", true), attribute("number", "Size", "minimum", 1), attribute("markdown", "Text"), attribute("richText", "Rich"),
		attribute("link", "Links"), attribute("storageResource", "Files"), attribute("components", "Items", "minItems", 1),
	}
	c := s.publish(s.register("All", "prebuilt", all...))
	root, build := s.createPage("home", c), M{"page": "home"}
	s.refuse(`pages/incomplete: "Name"`, "build_page", build)
	s.set("home", root, M{
		c.at["Name"]: "<b>", c.at["Text"]: "**a** <script>b()</script>[c](javascript:d) [e](tel:1)\n\n" + strings.Repeat(">", 40) + " <i>",
		c.at["Rich"]:  `<p onclick="a()">b</p><iframe src="/"></iframe>`,
		c.at["Links"]: []M{{"isExternal": true, "url": "/a"}, {"isExternal": false, "pageName": "About Us"}},
		c.at["Files"]: []M{{"bucket": "files", "name": "a b/c#.png"}, {"bucket": "default", "name": "a"}},
	})
	s.refuse("pages/broken-link: About Us", "build_page", build)
	s.createPage("About Us", box)
	s.Call("set_preview_url", s.on("About Us", "url", "javascript:a"))
	s.refuse("pages/broken-link", "build_page", build)
	s.Call("set_preview_url", s.on("About Us", "url", "/about"))
	s.refuse(`pages/incomplete: "Items"`, "build_page", build)
	s.add("home", root, c.at["Items"], box)

	pin := func(c component) string {
		return s.Call("get_component", M{"uid": c.uid}).String("publication.publicationId")
	}
	s.revise(box.uid, "Crate", with(attribute("string", "Heading"), "uid", box.at["Title"])) // not published, so not built
	s.Call("build_page", build)
	s.tree("home").Expect("", M{"component": "All", "type": "prebuilt", "uid": c.uid, "publicationId": pin(c), "data": M{
		"Name": "<b>", "Size": 0, "Rich": "<p>b</p>", "Links": []string{"/a", "/about"}, "Files": []string{"https://cdn.example.org/f/a%20b/c%23.png", ""},
		"Text":  "<p><strong>a</strong> c <a href=\"tel:1\">e</a></p>\n<p>" + strings.Repeat("&gt;", 40) + " &lt;i&gt;</p>\n",
		"Items": []M{{"component": "Box", "type": "prebuilt", "uid": box.uid, "publicationId": pin(box), "data": M{"Title": "", "Items": []any{}}}},
	}})
	s.idle("build_page", build)
	s.publish(box)
	s.tree("home").Expect("data.Items.0.component", "Box")
	s.Call("build_page", build)
	s.tree("home").Expect("data.Items.0.component", "Crate", "data.Items.0.publicationId", pin(box))

	s.Call("build_page", M{"page": "About Us"})
	s.tree("About Us").Expect("component", "Crate")
	s.expectFaults(s.rootKey())
	for path, want := range map[string]int{
		"pages/readables/home": 200, "pages/readables/About%20Us": 200, "keys/public.json": 200, "components/public/" + c.uid + "/" + pin(c) + ".json": 200,
		"pages/readables/none": 404, "%2E%2E/config.yaml": 404,
	} {
		if status, _, _ := get(t, s.URL+"/.genoacms/"+path); status != want {
			t.Errorf("%s: %d", path, status)
		}
	}
	_, header, body := get(t, s.URL+"/.genoacms/pages/readables/home")
	if reply, _ := s.Do("GET", "/.genoacms/pages/readables/home", nil, "If-None-Match", header.Get("ETag")); reply.StatusCode != http.StatusNotModified || //nolint:bodyclose // Do has closed it
		body != s.Read(published+"pages/readables/home") || header.Get("Access-Control-Allow-Origin") != "*" {
		t.Errorf("%d, %v", reply.StatusCode, header)
	}
	s.Call("list_directory", M{"bucket": "default", "path": ".genoacms/"}).Expect("directories", []string{".genoacms/components/", ".genoacms/keys/", ".genoacms/pages/"})
	if _, _, got := get(t, s.Call("get_object", M{"bucket": "default", "name": ".genoacms/pages/readables/home"}).String("url")); got != body {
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
	s := siteOf(sitetest.Starter(t))
	for _, uid := range strs(s.Call("list_components", nil).Get("*.uid")) {
		s.publish(component{uid: uid})
	}
	odd := s.publish(s.register("Odd", "prebuilt", attribute("text", "😀"), attribute("number", "\uff01"), attribute("number", "10")))
	s.set("Über uns", s.createPage("Über uns", odd), M{odd.at["😀"]: "\u2028\x7f\"<é>\t", odd.at["\uff01"]: json.Number("1.50e30"), odd.at["10"]: json.Number("9007199254740993")})
	s.Call("build_page", M{"page": "home"})
	s.Call("build_page", M{"page": "Über uns"})
	root, clone := s.rootKey(), s.Clone()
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
	card := publishing.Pin{UID: s.tree("home").String("data.Cards.0.uid"), PublicationID: s.tree("home").String("data.Cards.0.publicationId")}.In(publishing.PublicationsDir)
	for file, change := range map[string][2]string{home: {"Field Notes", "Field Motes"}, card: {"article", "articlf"}, published + "keys/public.json": {`"sequence": 1`, `"sequence": 2`}} {
		clone.Write(file, strings.Replace(clone.Read(file), change[0], change[1], 1))
		expect("home", root, strings.TrimPrefix(file, published)+": bad signature")
	}
	clone.Write(home, clone.Read(publishing.TreePath("Über uns")))
	expect("home", root, "another page's tree")

	s.keys(publishing.Command{Revoke: s.keys(publishing.Command{}).Current})
	clone.Git("pull", "-q")
	expect("home", root, "is revoked")
	s.keys(publishing.Command{Resign: true})
	clone.Git("pull", "-q")
	expect("home", root, "")
}

func TestTheLifeOfKeys(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	box := s.box()
	for _, page := range []string{"a", "b"} {
		s.set(page, s.createPage(page, box), M{box.at["Title"]: page})
		s.Call("build_page", M{"page": page})
	}
	root, first := s.rootKey(), s.keys(publishing.Command{}).Current
	secrets := filepath.Join(s.App.Site.StateDir, publishing.SecretsFile)
	backup, _ := os.ReadFile(secrets) // without it the build below has no root

	s.Skip(91 * 24 * time.Hour)
	s.createPage("c", box)
	s.Call("build_page", M{"page": "c"})
	if now := s.keys(publishing.Command{}); now.Sequence != 2 || now.Current == first || now.Keys[0].SupersededAt == 0 {
		t.Fatalf("%+v", now.Registry)
	}
	s.expectFaults(root)

	s.commit(publishing.TreePath("b"), s.Read(publishing.TreePath("a")))
	s.expectFaults(root, "readables/b: it is not the tree that the signed index gives")
	s.keys(publishing.Command{Revoke: first})
	s.expectFaults(root, "revoked", "readables/a: it is signed by a key that has been revoked", "readables/b", "readables/c: it pins")
	s.refuse("pages/tree-unverifiable", "build_page", M{"page": "a"})
	if done := s.keys(publishing.Command{Resign: true}).Resigned; done.Signed != 2 || len(done.Skipped) != 1 {
		t.Errorf("%+v", done)
	}
	s.expectFaults(root, "readables/b")

	if err := os.WriteFile(secrets, backup, 0o600); err != nil {
		t.Fatal(err)
	}
	s.Call("build_page", M{"page": "b"})
	if now := s.keys(publishing.Command{}); now.Sequence != 4 || now.Keys[0].RevokedAt == 0 {
		t.Errorf("an old state directory undid a revocation: %+v", now.Registry)
	}
	s.expectFaults(root)

	clone := siteOf(sitetest.Serve(s.Clone(), app.Options{}))
	clone.refuse("keys/no-root-key", "build_page", M{"page": "a"})
	clone.keys(publishing.Command{ReplaceRoot: true, Resign: true})
	clone.expectFaults(root, "keys/public.json: it is signed by the root key")
	clone.expectFaults(clone.rootKey())
	clone.idle("build_page", M{"page": "a"})
}

// tryMerge runs what `galley change merge` does.
func (s site) tryMerge(branch string) error {
	arguments := `{"change": "` + strings.TrimPrefix(branch, "galley/") + `"}`
	_, err := mcp.NewCatalogue("", s.App.Local...).Call(s.T.Context(), access.Owner("owner", true), "change_merge", []byte(arguments))
	return err
}

// merge merges a change, and waits until nothing is left to sign.
func (s site) merge(branch string) {
	s.T.Helper()
	if err := s.tryMerge(branch); err != nil {
		s.T.Fatal(err)
	}
	gittest.Eventually(s.T, "what was merged is signed", func() bool {
		live := s.App.Site.Live()
		return len(live.ChangedUnder(nil, publishing.PendingDir)) == 0 && !publishing.IndexIsStale(live.State)
	})
}

func TestABuildIsSignedWhenItReachesTheLiveBranch(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	agent := s.as(s.Reviewed("agent", access.Admin))
	box := agent.box()
	agent.createPage("home", box)
	agent.Call("build_page", M{"page": "home"}).Expect("change.branch", "galley/agent/1")
	agent.Call("list_pages", nil).Expect("0.built", true)
	agent.refuse("components/in-use", "delete_component", M{"uid": box.uid})
	_, keysErr := os.Stat(filepath.Join(s.App.Site.StateDir, publishing.SecretsFile))
	if status, _, _ := get(t, s.URL+"/.genoacms/pages/readables/home"); status != 404 || keysErr == nil || strings.Contains(s.Git("log", "-p", "galley/agent/1"), "signature") {
		t.Fatalf("something is signed or public under review: %d, %v", status, keysErr)
	}
	s.merge("galley/agent/1")
	s.tree("home").Expect("component", "Box")
	s.expectFaults(s.rootKey())

	s.merge(agent.Call("delete_page", M{"page": "home"}).String("change.branch"))
	sitetest.Parse(t, []byte(s.Git("show", "main:"+published+"pages/index.json"))).Expect("payload.pages", []any{})
	s.expectFaults(s.rootKey())
}

func TestChangesToDifferentNodesMerge(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	box := s.box()
	title, items, root := box.at["Title"], box.at["Items"], s.createPage("home", box)
	var nodes []string
	for _, name := range []string{"a", "b", "c", "d"} {
		nodes = append(nodes, s.add("home", root, items, box))
		s.set("home", nodes[len(nodes)-1], M{title: name})
	}
	s.Call("build_page", M{"page": "home"})

	one, two := s.as(s.Reviewed("one", access.Editor)), s.as(s.Reviewed("two", access.Editor))
	one.set("home", nodes[0], M{title: "A"})
	two.set("home", nodes[1], M{title: "B"})
	one.Call("build_page", M{"page": "home"})
	two.Call("build_page", M{"page": "home"})
	s.merge("galley/one/1")
	s.tree("home").Expect("data.Items.*.data.Title", []string{"A", "b", "c", "d"})
	s.merge("galley/two/1")
	s.tree("home").Expect("data.Items.*.data.Title", []string{"A", "B", "c", "d"})

	// Git's own merge would clash over these neighbours.
	added := one.add("home", root, items, box, "position", 1)
	one.Call("remove_node", one.on("home", "node", nodes[2]))
	other := s.add("home", root, items, box, "position", 1)
	s.Call("move_node", s.on("home", "node", nodes[3], "parent", nodes[0], "slot", items))
	one.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, nodes[0], nodes[3], other, added, nodes[1]})
	s.merge("galley/one/2")
	s.Call("get_page", M{"name": "home"}).Expect("nodes.*.uid", []string{root, nodes[0], nodes[3], other, added, nodes[1]})

	// A build that would undo a later one, or publish an edit that nobody built, is not merged.
	two.set("home", nodes[1], M{title: "Two"})
	two.Call("build_page", M{"page": "home"})
	s.set("home", nodes[0], M{title: "Built"})
	s.Call("build_page", M{"page": "home"})
	s.set("home", added, M{title: "Not built"})
	if err := s.tryMerge("galley/two/2"); err == nil || !strings.Contains(err.Error(), "Build the page again") {
		t.Fatal(err)
	}
	two.Call("build_page", M{"page": "home"})
	s.merge("galley/two/2")
	s.tree("home").Expect("data.Items.*.data.Title", []string{"Built", "", "Not built", "Two"})
}

func TestOnAProtectedBranchTheSignerGoesThroughAChange(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.App.Site.SetRules(core.Rules{Protected: true})
	s.createPage("home", s.box())
	branch := s.Call("build_page", M{"page": "home"}).String("change.branch")
	if strings.Contains(s.Git("log", "-p", branch), "signature") {
		t.Fatal("a build is signed before it is on the live branch")
	}
	s.Git("merge", "-q", branch) // as the forge would
	gittest.Eventually(t, "the signer opens a change", func() bool { return s.Git("branch", "--list", "galley/galley-signer/*") != "" })
	s.Expect("", "ls-tree", "main", publishing.TreesDir)
	s.Git("merge", "-q", "galley/galley-signer/1")
	s.Settle()
	s.tree("home").Expect("component", "Box")
	s.expectFaults(s.rootKey())
}
