package plugins_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = sitetest.M

// TestMain lets this program be a plugin that behaves as badly as it is asked to.
func TestMain(m *testing.M) {
	if tools := os.Getenv("MOCK_TOOLS"); tools != "" {
		serveMock(tools)
		return
	}
	os.Exit(m.Run())
}

const mockTools = `[
	{"name":"do","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}},
	{"name":"typed","inputSchema":{"type":"object"},"outputSchema":{"type":"object"},"annotations":{"readOnlyHint":true}},
	{"name":"cache.purge","inputSchema":{"type":"object"}}]`

type mockRequest struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Arguments struct {
			Act, File string
			Result    json.RawMessage
		}
	}
}

func serveMock(tools string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request mockRequest
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		line := lines.Text()
		answer := func(result any) {
			text, _ := json.Marshal(M{"jsonrpc": "2.0", "id": request.ID, "result": result})
			fmt.Printf("%s\n", text)
		}
		switch arguments := request.Params.Arguments; {
		case request.Method == "initialize":
			fmt.Println("a banner that is not JSON")
			answer(M{"protocolVersion": "2025-06-18", "capabilities": M{"tools": M{}}, "serverInfo": M{"name": "mock", "version": "1"}})
		case request.Method == "tools/list":
			answer(M{"tools": json.RawMessage(tools)})
		case arguments.Result != nil:
			answer(arguments.Result)
		case arguments.Act == "hang":
		case arguments.Act == "deaf":
			answer(M{"structuredContent": M{}})
			time.Sleep(time.Minute)
		case arguments.Act == "die":
			os.Exit(3)
		case arguments.Act == "flood":
			fmt.Print(strings.Repeat("x", 2<<20))
		case arguments.Act == "refuse":
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32602,"message":"no such act"}}`+"\n", request.ID)
		case arguments.Act == "wait":
			go func() {
				for os.Remove(arguments.File) != nil {
					time.Sleep(5 * time.Millisecond)
				}
				answer(M{"structuredContent": M{"pid": os.Getpid()}})
			}()
		default:
			dir, _ := os.Getwd()
			answer(M{"structuredContent": M{"pid": os.Getpid(), "env": os.Environ(), "dir": dir, "request": line}})
		}
	}
}

func mock(t *testing.T, tools string) plugins.Registration {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return plugins.Registration{ID: "mock", Command: []string{self}, Env: map[string]string{"MOCK_TOOLS": tools}}
}

// local calls a tool of the command line.
func local(s *sitetest.Site, tool string, in any) (sitetest.JSON, error) {
	arguments, _ := json.Marshal(in)
	result, err := mcp.NewCatalogue("", s.App.Local...).Call(s.T.Context(), access.Owner("owner", true), tool, arguments)
	if err != nil {
		return sitetest.JSON{}, err
	}
	return sitetest.Parse(s.T, result), nil
}

func must(s *sitetest.Site, tool string, in any) sitetest.JSON {
	s.T.Helper()
	result, err := local(s, tool, in)
	if err != nil {
		s.T.Fatal(err)
	}
	return result
}

// install adds and enables a plugin.
func install(s *sitetest.Site, r plugins.Registration) sitetest.JSON {
	s.T.Helper()
	must(s, plugins.AddTool, r)
	return must(s, plugins.EnableTool, plugins.Named{ID: r.ID})
}

func admin(s *sitetest.Site) *sitetest.Client { return s.Direct("admin", access.Admin) }

// offered returns the names of the plugins' tools in a client's tools/list.
func offered(t *testing.T, c *sitetest.Client) string {
	t.Helper()
	list, err := c.MCP.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		if strings.Contains(tool.Name, "__") {
			names = append(names, tool.Name)
		}
	}
	return strings.Join(names, " ")
}
