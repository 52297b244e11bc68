package app_test

import (
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/sitetest"
)

var update = flag.Bool("update", false, "rewrite testdata/tools and docs/tools.md from the catalogue")

const howToUpdate = "if that is meant, run: go test ./server/app -run Generated -update"

func expectGenerated(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is missing or differs from the catalogue; %s", path, howToUpdate)
	}
}

// listTools returns the tools as they are sent, and the size of the reply.
func listTools(t *testing.T, c *sitetest.Client, address string) (tools []value.Object, size int) {
	t.Helper()
	_, body := c.Do(http.MethodPost, address, []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), "Content-Type", "application/json") //nolint:bodyclose // Do has closed it
	var reply struct {
		Result struct {
			Tools []value.Object `json:"tools"`
		} `json:"result"`
	}
	if err := json.Unmarshal(body, &reply); err != nil || len(reply.Result.Tools) == 0 {
		t.Fatalf("%v in %.300s", err, body)
	}
	return reply.Result.Tools, len(body)
}

func TestGeneratedSnapshotsOfTools(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	strays, _ := filepath.Glob("testdata/tools/*") // a constant pattern
	listed, _ := listTools(t, site.Direct("admin", access.Admin, access.AllScopes()...), "/mcp")
	if want := len(site.App.Catalogue.Tools()); len(listed) != want {
		t.Errorf("%d of %d tools are listed", len(listed), want)
	}
	for _, tool := range listed {
		text, err := json.Marshal(tool, jsontext.WithIndent("  "))
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join("testdata", "tools", tool.String("name")+".json")
		expectGenerated(t, path, string(text)+"\n")
		strays = slices.DeleteFunc(strays, func(other string) bool { return other == path })
	}
	for _, path := range strays {
		if !*update || os.Remove(path) != nil {
			t.Errorf("%s is the snapshot of no tool; %s", path, howToUpdate)
		}
	}
}

// The page also pins each tool's scopes, role, routes and limits.
func TestGeneratedReferencePage(t *testing.T) {
	t.Parallel()
	expectGenerated(t, "../../docs/tools.md", sitetest.New(t).App.Catalogue.Reference())
}

func TestEveryClientTakesTheSchemas(t *testing.T) {
	t.Parallel()
	mcptest.CheckCatalogue(t, sitetest.New(t).App.Catalogue)
}
