package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/sitetest"
)

func adoptedInTwoLanguages(t *testing.T) *sitetest.Site {
	return sitetest.New(t, "hugo.toml", "[languages.en]\nweight = 1\n[languages.de]\nweight = 2\n",
		"content/docs/a.md", "---\ntitle: A\ntags: [x]\n---\nText\n", "content/docs/a.de.md", "---\ntitle: A\n---\nText\n")
}

func hasTool(listed []value.Object, name string) bool {
	return slices.ContainsFunc(listed, func(tool value.Object) bool { return tool.String("name") == name })
}

// An agent pays for the list in every conversation.
func TestAnEditorsToolListIsSmall(t *testing.T) {
	t.Parallel()
	editor := adoptedInTwoLanguages(t).Reviewed("agent", access.Editor)
	listed, size := listTools(t, editor, "/mcp")
	t.Logf("%d tools in %d bytes", len(listed), size)
	if len(listed) > 50 || size > 32_000 || !hasTool(listed, "content_translation_status") || hasTool(listed, "byline_list") {
		t.Error("want at most 50 tools in 32,000 bytes, with those for translations and without those for bylines")
	}
	editor.Call("byline_list", nil)
	for _, address := range []string{"/_emdash/api/mcp", "/mcp?tools=byline"} {
		if listed, _ := listTools(t, editor, address); !hasTool(listed, "byline_list") {
			t.Errorf("%s lacks byline_list", address)
		}
	}
}

func TestEveryToolHasAGroupAndAllHints(t *testing.T) {
	t.Parallel()
	listed, _ := listTools(t, sitetest.New(t).Direct("admin", access.Admin, access.AllScopes()...), "/mcp")
	for _, tool := range listed {
		hints, _ := tool.Get("annotations")
		if name := tool.String("name"); tools.GroupOf(name) == "" || len(hints.(value.Object)) != 4 {
			t.Errorf("%s is in the group %q, with the hints %v", name, tools.GroupOf(name), hints)
		}
	}
}

func TestTheStartOfTheInstructionsNamesTheGuide(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Commit("Set the rules", ".galley/guide.md", strings.Repeat("Write plainly.\n", 500))
	site.Settle()
	if start := site.Admin().MCP.InitializeResult().Instructions[:2048]; !strings.Contains(start, "galley://guide:\n\nWrite plainly.") {
		t.Error(start)
	}
}

func TestDataMayBeSentAsText(t *testing.T) {
	t.Parallel()
	adoptedInTwoLanguages(t).Admin().Call("content_create", sitetest.M{"collection": "docs", "data": `{"title": "B"}`}).Expect("item.data.title", "B")
}

func TestListeningEndsAtOnce(t *testing.T) {
	t.Parallel()
	const request = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	reply, body := sitetest.New(t).Admin().Do(http.MethodPost, "/mcp", []byte(request), "Content-Type", "application/json", //nolint:bodyclose // Do has closed it
		"Accept", "application/json, text/event-stream", "Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "subscriptions/listen")
	if reply.StatusCode != http.StatusOK || !strings.Contains(string(body), "subscriptions/acknowledged") || !strings.Contains(string(body), `"result"`) {
		t.Errorf("%d %s", reply.StatusCode, body)
	}
}
