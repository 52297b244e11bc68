package openapi_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server/openapi"
)

type noteInput struct {
	ID    string       `json:"id"`
	Query string       `json:"query,omitzero"`
	Brief bool         `json:"brief,omitzero"`
	Data  value.Object `json:"data"`
}

var note = mcp.Declare(mcp.Spec{Name: "note_get"}, func(context.Context, *access.Caller, noteInput) (struct{}, error) {
	return struct{}{}, nil
})

// pathsOf describes these routes of one tool.
func pathsOf(t *testing.T, routes ...mcp.Route) value.Object {
	t.Helper()
	document := openapi.New("1", "/api")
	for _, route := range routes {
		document.Add(note, route)
	}
	var read value.Object
	text, err := json.Marshal(document)
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read.Object("paths")
}

func parametersOf(operation value.Object) string {
	var all []string
	for _, item := range operation.List("parameters") {
		p := item.(value.Object)
		described := p.String("name") + " in " + p.String("in")
		if p.Has("content") {
			described += " as JSON"
		}
		all = append(all, described)
	}
	return strings.Join(all, ", ")
}

func TestAReadTakesItsArgumentsInTheURL(t *testing.T) {
	get := pathsOf(t, mcp.Route{
		Method: http.MethodGet, Path: "/notes/{id}",
		Aliases: map[string]string{"q": "query"}, Fixed: map[string]string{"brief": "true"},
	}).Object("/notes/{id}").Object("get")
	if got := parametersOf(get); got != "id in path, q in query, data in query as JSON" {
		t.Errorf("its parameters are %s", got)
	}
	if get.Has("requestBody") || !get.Object("responses").Has("200") || !get.Object("responses").Has("304") {
		t.Errorf("got %v", get)
	}
}

func TestAWriteTakesTheRestInItsBody(t *testing.T) {
	route := mcp.Route{Method: http.MethodPost, Path: "/notes/{id}", Status: http.StatusCreated}
	post := pathsOf(t, route).Object("/notes/{id}").Object("post")
	body := post.Object("requestBody").Object("content").Object("application/json").Object("schema")
	if parametersOf(post) != "id in path" || len(body.Object("properties")) != 3 {
		t.Errorf("got %v", post)
	}
	if !value.Equal(body.At("required"), []any{"data"}) || !post.Object("responses").Has("201") {
		t.Errorf("got %v", post)
	}
}

func TestAPathHasOneSpellingAndAnOperationOneID(t *testing.T) {
	paths := pathsOf(t,
		mcp.Route{Method: http.MethodGet, Path: "/notes/{id}"},
		mcp.Route{Method: http.MethodPut, Path: "/notes/{query}"})
	put := paths.Object("/notes/{id}").Object("put")
	if len(paths) != 1 || parametersOf(put) != "id in path" || put.String("operationId") != "note_get_2" {
		t.Errorf("got %v", paths)
	}
}
