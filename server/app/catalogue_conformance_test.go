package app_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/galley-cms/galley/content/sitewide/guide"
	"github.com/galley-cms/galley/server/sitetest"
)

// The suite's other scenarios need its own sample tools and resources, or
// prompts or completions, which Galley does not offer.
var conformanceScenarios = []string{"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "dns-rebinding-protection"}

func TestConformanceSuite(t *testing.T) {
	t.Parallel()
	suite := filepath.Join(sitetest.NodeDir(t), "node_modules", ".bin", "conformance")
	site := sitetest.Starter(t)
	site.Commit("Add a guide", guide.Path, "Write plainly.\n")
	site.Settle()
	token := site.Admin().Token
	target, err := url.Parse(site.URL)
	if err != nil {
		t.Fatal(err)
	}
	// The suite cannot send a token.
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer proxy.Close()
	passedSome := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
	for _, scenario := range conformanceScenarios {
		run := exec.CommandContext(t.Context(), suite, "server", "--url", proxy.URL+"/mcp", "--scenario", scenario)
		run.Dir = t.TempDir()
		if output, err := run.CombinedOutput(); err != nil || !passedSome.Match(output) {
			t.Errorf("%s: %v\n%s", scenario, err, output)
		}
	}
}

// An empty list would make clients show empty menus and ask again in every conversation.
func TestWithoutAGuideNoResourcesOrPromptsAreOffered(t *testing.T) {
	t.Parallel()
	c := sitetest.New(t).Admin()
	if offered := c.MCP.InitializeResult().Capabilities; offered.Tools == nil || offered.Resources != nil || offered.Prompts != nil {
		t.Errorf("capabilities: %+v", offered)
	}
	for _, method := range []string{"resources/list", "prompts/list"} {
		_, reply := c.REST("POST", "/mcp", sitetest.M{"jsonrpc": "2.0", "id": 1, "method": method})
		reply.Expect("error.code", -32601)
	}
}
