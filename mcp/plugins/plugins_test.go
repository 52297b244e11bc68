package plugins_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

func TestExampleFromAddToRemove(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "readingtime.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../fixtures/readingtime").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const tool = "reading__estimate"
	s, named, text := sitetest.New(t), plugins.Named{ID: "reading"}, M{"text": "# Moss\n\n" + strings.Repeat("green ", 300)}
	c, head := admin(s), s.Head()
	must(s, plugins.AddTool, plugins.Registration{ID: "reading", Command: []string{program}})
	c.Refused("NOT_FOUND", tool, text)

	must(s, plugins.EnableTool, named).Expect("tools.*.name", []string{tool}, "tools.0.readOnly", true)
	if got := offered(t, c); got != tool {
		t.Errorf("listed %q", got)
	}
	result, err := c.MCP.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: text})
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(result.StructuredContent); string(got) != `{"minutes":2,"words":301}` {
		t.Errorf("structuredContent is %s", got)
	}
	_, envelope := c.REST(http.MethodPost, "/tools/"+tool, text)
	envelope.Expect("data.words", 301)

	s.Stop()
	s = sitetest.Serve(s.Dir, app.Options{})
	c = s.Connect(c.Token)
	c.Call(tool, text).Expect("minutes", 2)
	must(s, plugins.DisableTool, named)
	c.Refused("NOT_FOUND", tool, text)
	if got := offered(t, c); got != "" {
		t.Errorf("still listed: %s", got)
	}
	must(s, plugins.RemoveTool, named)
	must(s, plugins.ListTool, M{}).Expect("", []string{})
	if s.ExpectClean(); s.Head() != head {
		t.Error("plugins made a commit")
	}
}

func TestWhoMayCall(t *testing.T) {
	t.Parallel()
	s, r := sitetest.New(t), mock(t, mockTools)
	r.Role, r.ToolRoles, r.Permissions = access.Author, map[string]access.Role{"typed": access.Editor}, []access.Permission{access.PagesRead}
	install(s, r)
	const all, pages = "mock__do mock__typed mock__cache_purge", access.Scope(access.PagesRead)
	for _, c := range []struct {
		name                string
		client              *sitetest.Client
		listed, route, code string
	}{
		{"wide", s.Direct("wide", access.Editor, access.PluginTools, pages), all, "cache.purge", ""},
		{"narrow", s.Direct("narrow", access.Editor, "mcp:tools:mock", pages), all, "do", ""},
		{"other", s.Direct("other", access.Admin, "mcp:tools:seo", pages), "", "do", "INSUFFICIENT_SCOPE"},
		{"admin", s.Admin(), "", "do", "INSUFFICIENT_SCOPE"},
		{"low", s.Direct("low", access.Contributor, access.PluginTools, pages), "", "do", "INSUFFICIENT_PERMISSIONS"},
		{"author", s.Direct("author", access.Author, access.PluginTools, pages), "mock__do mock__cache_purge", "typed", "INSUFFICIENT_PERMISSIONS"},
		{"pageless", s.Direct("pageless", access.Editor, access.PluginTools), "", "do", string(fault.PermissionDenied)},
		{"reviewed", s.Reviewed("reviewed", access.Admin), "mock__do mock__typed", "cache.purge", "INSUFFICIENT_PERMISSIONS"},
	} {
		if got := offered(t, c.client); got != c.listed {
			t.Errorf("%s is offered %q, want %q", c.name, got, c.listed)
		}
		tool := "mock__" + strings.ReplaceAll(c.route, ".", "_")
		if c.code == "" {
			c.client.Call(tool, nil)
		} else {
			c.client.Refused(c.code, tool, nil)
		}
		events, _, err := s.App.Accounts.Audit.Page(0, 1)
		if err != nil {
			t.Fatal(err)
		}
		if e := events[0]; e.Action != "plugin.call" || e.Actor != c.name || e.Failure != c.code ||
			e.Details["plugin"] != "mock" || e.Details["tool"] != tool || e.Details["route"] != c.route {
			t.Errorf("%s: audited as %+v", c.name, e)
		}
	}
}

func TestImportFence(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t)
	install(s, mock(t, mockTools))
	c := admin(s)
	s.App.Site.SetFence("import-1")
	if _, failure := c.Try("mock__cache_purge", nil); failure == nil || !strings.Contains(failure.Text, "import-1") {
		t.Errorf("a tool that writes got %+v", failure)
	}
	c.Call("mock__do", nil)
	s.App.Site.SetFence("")
	c.Call("mock__cache_purge", nil)
}

func TestProcessLearnsNoSecrets(t *testing.T) {
	t.Setenv("GALLEY_SIGNING_PASSPHRASE", "galleys-own")
	s, r := sitetest.New(t), mock(t, mockTools)
	r.Env["API_KEY"] = "plugins-own"
	listed, c := install(s, r).Text(""), admin(s)
	seen := c.Call("mock__typed", M{"n": json.Number("9007199254740993")}).Text("")
	for text, want := range map[string]bool{"galleys-own": false, c.Token: false, s.Path: false, "API_KEY=plugins-own": true, "9007199254740993": true} {
		if strings.Contains(seen, text) != want {
			t.Errorf("sees %q: %t, in %s", text, !want, seen)
		}
	}
	failure := c.Refused("PLUGIN_ERROR", "mock__do", M{"result": M{"isError": true, "content": []M{{"type": "text", "text": "plugins-own has expired"}}}})
	if shown := listed + failure.Text; strings.Contains(shown, "plugins-own") {
		t.Errorf("a secret is shown: %s", shown)
	}
}

func TestResults(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t)
	install(s, mock(t, mockTools))
	c, text := admin(s), func(text string) []M { return []M{{"type": "text", "text": text}} }
	c.Call("mock__typed", M{"result": M{"content": text(`{"a":1}`)}}).Expect("a", 1)
	c.Refused("INVALID_PLUGIN_OUTPUT", "mock__typed", M{"result": M{"structuredContent": []int{1}}})
	c.Refused("INVALID_PLUGIN_OUTPUT", "mock__typed", M{"result": M{"content": text("words")}})
	c.Refused("INVALID_PLUGIN_OUTPUT", "mock__do", M{"result": M{"content": "words"}})
	if failure := c.Refused("PLUGIN_ERROR", "mock__do", M{"result": M{"isError": true, "content": text("out of moss")}}); !strings.Contains(failure.Text, "out of moss") {
		t.Error(failure.Text)
	}

	blocks := M{"result": M{"content": append(text("words"), M{"type": "image", "mimeType": "image/png", "data": "AAAA"})}}
	result, err := c.MCP.CallTool(t.Context(), &sdk.CallToolParams{Name: "mock__do", Arguments: blocks})
	if err != nil || len(result.Content) != 2 || result.Content[0].(*sdk.TextContent).Text != "words" || result.StructuredContent != nil {
		t.Errorf("got %+v, %v", result, err)
	}
	_, envelope := c.REST(http.MethodPost, "/tools/mock__do", blocks)
	envelope.Expect("data.content.*.type", []string{"text", "image"})
}

func TestFailureEndsOnlyItsCall(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		act, code     string
		timeoutMillis int
		restarts      bool
	}{
		{"die", "PLUGIN_UNAVAILABLE", 0, true},
		{"hang", "PLUGIN_TIMEOUT", 2000, true},
		{"flood", "INVALID_PLUGIN_OUTPUT", 0, true},
		{"refuse", "PLUGIN_ERROR", 0, false},
	} {
		t.Run(c.act, func(t *testing.T) {
			t.Parallel()
			s, r := sitetest.New(t), mock(t, mockTools)
			r.TimeoutMillis = c.timeoutMillis
			install(s, r)
			client := admin(s)
			before := client.Call("mock__typed", nil).Text("pid")
			client.Refused(c.code, "mock__typed", M{"act": c.act})
			if after := client.Call("mock__typed", nil).Text("pid"); (after != before) != c.restarts {
				t.Errorf("the process was %s and is %s", before, after)
			}
		})
	}
}

func TestPluginThatStopsReading(t *testing.T) {
	t.Parallel()
	s, r := sitetest.New(t), mock(t, mockTools)
	r.TimeoutMillis = 2000
	install(s, r)
	c := admin(s)
	c.Call("mock__typed", M{"act": "deaf"})
	c.Refused("PLUGIN_TIMEOUT", "mock__typed", M{"more than a pipe holds": strings.Repeat("x", 256<<10)})
	c.Call("mock__typed", nil)
}

func TestCallOutlivesOneThatHangs(t *testing.T) {
	t.Parallel()
	s, r, signal := sitetest.New(t), mock(t, mockTools), filepath.Join(t.TempDir(), "go")
	r.TimeoutMillis = 5000
	install(s, r)
	c, done := admin(s), make(chan *sitetest.Failure, 1)
	time.AfterFunc(3*time.Second, func() {
		_, failure := c.Try("mock__typed", M{"act": "wait", "file": signal})
		done <- failure
	})
	c.Refused("PLUGIN_TIMEOUT", "mock__typed", M{"act": "hang"})
	if err := os.WriteFile(signal, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if failure := <-done; failure != nil {
		t.Error(failure.Text)
	}
}

func TestOverHTTP(t *testing.T) {
	t.Parallel()
	remote := mcpserver.NewMCPServer("remote", "1")
	remote.AddTool(mcpgo.NewTool("headers"), func(_ context.Context, r mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
		text, err := json.Marshal(r.Header)
		return mcpgo.NewToolResultText(string(text)), err
	})
	remote.AddTool(mcpgo.NewTool("flood"), func(context.Context, mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
		return mcpgo.NewToolResultText(strings.Repeat("x", 2<<20)), nil
	})
	var forgetsSession atomic.Bool
	handler := mcpserver.NewStreamableHTTPServer(remote)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && forgetsSession.Swap(false) {
			http.NotFound(w, r)
		} else {
			handler.ServeHTTP(w, r)
		}
	}))
	defer host.Close()

	s := sitetest.New(t)
	install(s, plugins.Registration{ID: "far", URL: host.URL + "/private-key", Headers: map[string]string{"X-Key": "plugins-own"}, ReadOnly: []string{"headers"}}).
		Expect("target", host.URL)
	c := s.Reviewed("bot", access.Admin)
	forgetsSession.Store(true)
	if seen := c.Call("far__headers", nil); seen.Text("X-Key") != `["plugins-own"]` || strings.Contains(seen.Text(""), c.Token) {
		t.Errorf("the plugin saw %s", seen.Text(""))
	}
	admin(s).Refused("INVALID_PLUGIN_OUTPUT", "far__flood", nil)
	host.Close()
	if failure := c.Refused("PLUGIN_UNAVAILABLE", "far__headers", nil); strings.Contains(failure.Text, "private-key") {
		t.Error(failure.Text)
	}
}

func TestRefusedRegistrations(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, "tools/plugin.js", "// anyone who can commit can change this")
	for want, spoil := range map[string]func(*plugins.Registration){
		"id is up to":          func(r *plugins.Registration) { r.ID = "a__b" },
		"either a command":     func(r *plugins.Registration) { r.Command = nil },
		"must start with http": func(r *plugins.Registration) { r.Command, r.URL = nil, "not-a-url" },
		"headers with a URL":   func(r *plugins.Registration) { r.Headers = map[string]string{"A": "b"} },
		"at most 3m":           func(r *plugins.Registration) { r.TimeoutMillis = 200_000 },
		"wizard":               func(r *plugins.Registration) { r.Role = "wizard" },
		"cannot ask for":       func(r *plugins.Registration) { r.Permissions = []access.Permission{access.BucketWrite} },
		"in the site's folder": func(r *plugins.Registration) {
			r.Command = append(r.Command, filepath.Join(s.Path, "tools", "plugin.js"))
		},
		"offers no such tool": func(r *plugins.Registration) { r.ID, r.ReadOnly = "typo", []string{"doo"} },
		"did not list": func(r *plugins.Registration) {
			r.ID, r.Command = "absent", []string{filepath.Join(t.TempDir(), "absent")}
		},
	} {
		r := mock(t, mockTools)
		spoil(&r)
		_, err := local(s, plugins.AddTool, r)
		if err == nil {
			_, err = local(s, plugins.EnableTool, plugins.Named{ID: r.ID})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	must(s, plugins.ListTool, M{}).Expect("*.id", []string{"absent", "typo"}, "*.enabled", []bool{false, false})
}
