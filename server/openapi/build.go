package openapi

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/shape"
)

// New returns a description with no routes, of the API at baseURL.
func New(version, baseURL string) *Document {
	failure := envelope("error", shape.Output(reflect.TypeFor[mcp.Failure]()).Schema())
	return &Document{
		OpenAPI:  "3.1.0",
		Info:     info{Title: "Galley", Version: version},
		Servers:  []server{{baseURL}},
		Security: []map[string][]string{{"bearer": {}}},
		Paths:    map[string]map[string]operation{},
		Components: components{
			SecuritySchemes: map[string]securityScheme{"bearer": {Type: "http", Scheme: "bearer"}},
			Responses: map[string]response{
				"Failure":   {Description: "The call failed; the message says how to recover.", Content: failure},
				"Unchanged": {Description: "The result is still the one whose ETag was sent in If-None-Match."},
			},
		},
		routesOf:  map[string]int{},
		firstWith: map[string]mcp.Route{},
	}
}

// Add describes a route of a tool. The first operation takes the tool's name
// as its id, and later ones add a number.
func (d *Document) Add(tool *mcp.Tool, route mcp.Route) {
	family, _, _ := strings.Cut(tool.Name, "_")
	op := operation{
		ID: tool.Name, Summary: tool.Title, Description: tool.Description, Tags: []string{family},
		Responses: map[string]response{
			strconv.Itoa(cmp.Or(route.Status, http.StatusOK)): {Description: "The result.", Content: envelope("data", tool.Output().FullSchema())},
			"default": {Ref: "#/components/responses/Failure"},
		},
	}
	if route.Method == http.MethodGet {
		op.Responses[strconv.Itoa(http.StatusNotModified)] = response{Ref: "#/components/responses/Unchanged"}
	}
	d.routesOf[tool.Name]++
	if d.routesOf[tool.Name] > 1 {
		op.ID += "_" + strconv.Itoa(d.routesOf[tool.Name])
	}
	first, known := d.firstWith[route.Pattern()]
	if !known {
		first = route
		d.firstWith[route.Pattern()], d.Paths[route.Path] = route, map[string]operation{}
	}
	op.placeArguments(tool.Input.FullSchema(), route, first.Parameters())
	d.Paths[first.Path][strings.ToLower(route.Method)] = op
}

// placeArguments puts each argument in its usual place. The server also takes
// query arguments in the body, and the reverse. inPath is what the document calls
// the route's parameters.
func (op *operation) placeArguments(input *shape.Schema, route mcp.Route, inPath []string) {
	body := &shape.Schema{Type: "object"}
	for _, p := range input.Properties {
		required := slices.Contains(input.Required, p.Name)
		switch {
		case route.Fixed[p.Name] != "":
		case slices.Contains(route.Parameters(), p.Name):
			p.Name = inPath[slices.Index(route.Parameters(), p.Name)]
			op.Parameters = append(op.Parameters, newParameter(p, "path", true))
		case route.Method == http.MethodGet || route.Method == http.MethodDelete:
			p.Name = route.QueryName(p.Name)
			op.Parameters = append(op.Parameters, newParameter(p, "query", required))
		default:
			body.Properties = append(body.Properties, p)
			if required {
				body.Required = append(body.Required, p.Name)
			}
		}
	}
	if body.Properties != nil {
		op.RequestBody = &requestBody{Required: body.Required != nil, Content: jsonOf(body)}
	}
}

func newParameter(p shape.Property, in string, required bool) parameter {
	out := parameter{Name: p.Name, In: in, Description: p.Schema.Description, Required: required}
	if p.Schema.Type == "object" || p.Schema.Items != nil && p.Schema.Items.Type == "object" {
		out.Content = jsonOf(p.Schema)
	} else {
		out.Schema = p.Schema
	}
	return out
}

func envelope(key string, schema *shape.Schema) content {
	return jsonOf(&shape.Schema{
		Type:       "object",
		Properties: shape.Properties{{Name: "success", Schema: &shape.Schema{Type: "boolean"}}, {Name: key, Schema: schema}},
		Required:   []string{"success", key},
	})
}
