package server_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/schema/value"
	"github.com/galley-cms/galley/server"
)

type shelf struct {
	Shelf string `json:"shelf"`
}

type book struct {
	shelf
	ID    string       `json:"id"`
	Limit int          `json:"limit,omitzero"`
	Data  value.Object `json:"data,omitzero"`
}

type failRequest struct {
	How string `json:"how"`
}

func echo[T any](_ context.Context, _ *access.Caller, in T) (T, error) { return in, nil }

func fail(_ context.Context, _ *access.Caller, in failRequest) (struct{}, error) {
	switch in.How {
	case "panic":
		panic("private detail")
	case "error":
		return struct{}{}, errors.New("private detail")
	default:
		return struct{}{}, fault.New(fault.Code(in.How), "Try later.").With(shelf{"top"})
	}
}

func toy(name string, scope access.Scope, role access.Role, routes ...mcp.Route) mcp.Spec {
	return mcp.Spec{
		Name: name, Title: "Toy", Description: "A toy.", ReadOnly: scope == access.ContentRead,
		Scopes: []access.Scope{scope}, Role: role, Routes: routes,
	}
}

var toys = mcp.NewCatalogue("Play.",
	mcp.Declare(toy("book_get", access.ContentRead, access.Subscriber, mcp.Route{Method: "GET", Path: "/books/{shelf}/{id}"}), echo[book]),
	mcp.Declare(toy("book_trash", access.ContentRead, access.Subscriber, mcp.Route{Method: "GET", Path: "/books/{shelf}/trash"}), echo[shelf]),
	mcp.Declare(toy("book_put", access.ContentWrite, access.Editor,
		mcp.Route{Method: "PUT", Path: "/books/{shelf}/{id}"},
		mcp.Route{Method: "POST", Path: "/books/{shelf}/{id}/copy", Status: http.StatusCreated}), echo[book]),
	mcp.Declare(toy("fail", access.ContentRead, access.Subscriber), fail),
)

// site is a running server with a token for an editor.
type site struct {
	testing.TB
	url, editor string
	accounts    *accounts.Store
	logPath     string
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func start(t testing.TB, options server.Options, level slog.Level) *site {
	t.Helper()
	s := &site{TB: t, logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(s.logPath)
	s.must(err)
	s.accounts, err = accounts.Open(t.TempDir())
	s.must(err)
	if options.Catalogue == nil {
		options.Catalogue = toys
	}
	options.Authenticate = s.accounts.Authenticate
	options.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: level}))
	handler, err := server.New(options)
	s.must(err)
	web := httptest.NewServer(handler)
	t.Cleanup(func() {
		web.Close()
		s.must(errors.Join(s.accounts.Close(), log.Close()))
	})
	s.url, s.editor = web.URL, s.token(access.Editor)
	return s
}

func (s *site) token(role access.Role, scopes ...access.Scope) string {
	issued, err := s.accounts.CreateToken(accounts.TokenRequest{Name: string(role), Role: role, Scopes: scopes})
	s.must(err)
	return issued.Secret
}

func (s *site) log() string {
	text, err := os.ReadFile(s.logPath)
	s.must(err)
	return string(text)
}

// request takes a line such as "GET /healthz".
func (s *site) request(token, line, body string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(s.Context(), method, s.url+path, strings.NewReader(body))
	s.must(err)
	r.Header.Set("Content-Type", "application/json")
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	return r
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (s *site) send(r *http.Request) answer {
	s.Helper()
	reply, err := http.DefaultClient.Do(r)
	s.must(err)
	body, err := io.ReadAll(reply.Body)
	s.must(errors.Join(err, reply.Body.Close()))
	return answer{reply.StatusCode, reply.Header, string(body)}
}

func (s *site) do(token, line, body string) answer {
	s.Helper()
	return s.send(s.request(token, line, body))
}
