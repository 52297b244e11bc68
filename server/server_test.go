package server_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server"
)

func TestPlainRoutes(t *testing.T) {
	show := func(w http.ResponseWriter, r *http.Request, caller *access.Caller) error {
		_, err := fmt.Fprint(w, r.PathValue("key"), " ", caller != nil)
		return err
	}
	s := start(t, server.Options{Routes: []server.Route{
		{Method: "GET", Path: "/api/files/{key...}", Public: true, Handle: show},
		{Method: "PUT", Path: "/upload/{key}", MaxBodyBytes: 3, Handle: show},
	}}, slog.LevelInfo)
	if got := s.do("", "GET /_emdash/api/files/a/b%20c.png", ``); got.body != "a/b c.png false" {
		t.Errorf("public: %+v", got)
	}
	if got := s.do(s.editor, "PUT /upload/a", `abc`); got.body != "a true" {
		t.Errorf("with a token: %+v", got)
	}
	for want, got := range map[fault.Code]answer{
		fault.NotAuthenticated: s.do("", "PUT /upload/a", ``),
		fault.TooLarge:         s.do(s.editor, "PUT /upload/a", `abcd`),
	} {
		if got.code() != want {
			t.Errorf("got %s, want %s", got.body, want)
		}
	}
}

func TestHealth(t *testing.T) {
	for want, health := range map[string]error{`200 {"status":"ok","version":"1"}`: nil, `503 {"status":"failing","version":"1"}`: errors.New("disk full")} {
		s := start(t, server.Options{Version: "1", Health: func() error { return health }}, slog.LevelInfo)
		if got := s.do("", "GET /healthz", ``); fmt.Sprint(got.status, " ", got.body) != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestPublicURLMustBeAnOrigin(t *testing.T) {
	if _, err := server.New(server.Options{Catalogue: toys, PublicURL: "cms.example"}); err == nil {
		t.Error("accepted a URL without a scheme")
	}
}

func TestOpenAPI(t *testing.T) {
	s := start(t, server.Options{PublicURL: "https://cms.example/"}, slog.LevelInfo)
	var document value.Any
	s.must(json.Unmarshal([]byte(s.do("", "GET /api/openapi.json", ``).body), &document))
	for keys, want := range map[string]string{
		"openapi":                                `"3.1.0"`,
		"servers":                                `[{"url":"https://cms.example/api"}]`,
		"paths /tools/book_put post operationId": `"book_put"`,
		"paths /books/{shelf}/{id}/copy post operationId":                                                            `"book_put_3"`,
		"paths /books/{shelf}/{id} put requestBody content application/json schema":                                  `{"type":"object","properties":{"limit":{"type":"integer"},"data":{"type":"object"}}}`,
		"paths /books/{shelf}/{id}/copy post responses 201 content application/json schema properties data required": `["shelf","id"]`,
		"paths /books/{shelf}/{id} get parameters": `[{"name":"shelf","in":"path","required":true,"schema":{"type":"string"}},` +
			`{"name":"id","in":"path","required":true,"schema":{"type":"string"}},{"name":"limit","in":"query","schema":{"type":"integer"}},` +
			`{"name":"data","in":"query","content":{"application/json":{"schema":{"type":"object"}}}}]`,
	} {
		at := document.Value
		for key := range strings.FieldsSeq(keys) {
			object, _ := at.(value.Object)
			at, _ = object.Get(key)
		}
		if got, _ := json.Marshal(at); string(got) != want {
			t.Errorf("%s: got %s", keys, got)
		}
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	slow := func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		stop()
		time.Sleep(50 * time.Millisecond)
		_, err := fmt.Fprint(w, "context error: ", r.Context().Err())
		return err
	}
	s := &site{TB: t}
	web, err := server.New(server.Options{Catalogue: toys, Routes: []server.Route{{Method: "GET", Path: "/slow", Public: true, Handle: slow}}})
	s.must(err)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	s.must(err)
	s.url = "http://" + listener.Addr().String()
	served := make(chan error)
	go func() { served <- web.Serve(ctx, listener) }()
	if got := s.do("", "GET /slow", ``); got.body != "context error: <nil>" {
		t.Errorf("got %+v", got)
	}
	s.must(<-served)
}
