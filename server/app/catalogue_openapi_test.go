package app_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server/sitetest"
	"github.com/galley-cms/galley/server/sitetest/tour"
)

func loadOpenAPI(t *testing.T, c *sitetest.Client) *openapi3.T {
	t.Helper()
	_, text := c.Do(http.MethodGet, "/api/openapi.json", nil) //nolint:bodyclose // Do has closed it
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = document.Validate(t.Context())
	}
	if err != nil || !document.IsOpenAPI31OrLater() {
		t.Fatalf("not valid OpenAPI 3.1: %v", err)
	}
	return document
}

// documented is a site for the tour that checks each reply against the OpenAPI document.
type documented struct {
	t        *testing.T
	client   *sitetest.Client
	document *openapi3.T
}

func (d documented) call(route mcp.Route, arguments sitetest.M) (int, sitetest.JSON) {
	status, reply := callRoute(d.client, route, arguments)
	if err := checkReply(d.document, route, status, reply); err != nil || status == http.StatusInternalServerError {
		d.t.Errorf("%s %s gave %d %.300s: %v", route.Method, route.Path, status, reply.Text(""), err)
	}
	return status, reply
}

func (d documented) Call(tool *mcp.Tool, arguments sitetest.M) ([]byte, error) {
	return dataOf(d.call(tour.RouteFor(tool, arguments), arguments))
}

func (d documented) Send(method, path string, body io.Reader) ([]byte, error) {
	sent, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	reply, text := d.client.Do(method, "/api"+path, sent, "Content-Type", "application/json") //nolint:bodyclose // Do has closed it
	return dataOf(reply.StatusCode, sitetest.Parse(d.t, text))
}

func dataOf(status int, reply sitetest.JSON) ([]byte, error) {
	if status >= http.StatusMultipleChoices {
		return nil, errors.New(reply.Text(""))
	}
	return []byte(reply.Get("data").Text("")), nil
}

// The tour gets a success from every tool; a new tool that the fewest arguments do not satisfy needs a step there.
func TestOpenAPIDescribesRealReplies(t *testing.T) {
	t.Parallel()
	site := sitetest.Starter(t)
	files, err := tour.Furnishings(site.Read(config.Path))
	if err != nil {
		t.Fatal(err)
	}
	site.Commit("Prepare for the tour", files...)
	site.Settle()
	d := documented{t: t, client: site.Admin()}
	d.document = loadOpenAPI(t, d.client)
	visit, err := tour.Begin(d, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, chapter := range tour.Chapters(site.App.Catalogue.Tools()) {
		on := visit
		if chapter.Imports {
			on = tour.BeginImport(documented{t, sitetest.New(t).Admin(), d.document}, download(d, visit.Known("export", "operationId")))
		}
		for _, step := range chapter.All() {
			if err := on.Take(step); err != nil {
				t.Error(err)
				break
			}
		}
	}
	for _, tool := range site.App.Catalogue.Tools() { // most of these fail
		for _, route := range tool.AllRoutes() {
			d.call(route, leastArguments(tool, route))
		}
	}
}

func download(d documented, export string) (file string) {
	_, archive := d.client.Do(http.MethodGet, "/api"+tools.ExportsRoute+"/"+export+"/archive", nil) //nolint:bodyclose // Do has closed it
	file = filepath.Join(d.t.TempDir(), "site.galley")
	if err := os.WriteFile(file, archive, 0o600); err != nil {
		d.t.Fatal(err)
	}
	return file
}

func checkReply(document *openapi3.T, route mcp.Route, status int, reply sitetest.JSON) error {
	responses := document.Paths.Find(route.Path).GetOperation(route.Method).Responses
	schema, err := json.Marshal(cmp.Or(responses.Status(status), responses.Default()).Value.Content.Get("application/json").Schema)
	if err != nil {
		return err
	}
	validator, err := mcptest.Compile(schema)
	if err != nil {
		return err
	}
	return validator.Validate(reply.Value)
}
