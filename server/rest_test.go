package server_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server"
)

// code is that of the error envelope, or "" if the body is not one.
func (a answer) code() fault.Code {
	var envelope struct {
		Success *bool       `json:"success"`
		Error   mcp.Failure `json:"error"`
	}
	if json.Unmarshal([]byte(a.body), &envelope) != nil || envelope.Success == nil || *envelope.Success {
		return ""
	}
	return envelope.Error.Code
}

func TestRoutesGatherArguments(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelInfo)
	for _, c := range []struct {
		line, body string
		status     int
		data       string
	}{
		{"GET /api/books/a/1?limit=5", ``, 200, `{"shelf":"a","id":"1","limit":5}`},
		{"GET /_emdash/api/books/a/1", ``, 200, `{"shelf":"a","id":"1"}`},
		{"GET /api/books/a/trash", ``, 200, `{"shelf":"a"}`},
		{"GET /api/books/a/trash-talk", ``, 200, `{"shelf":"a","id":"trash-talk"}`},
		{"PUT /api/books/a/trash", ``, 200, `{"shelf":"a","id":"trash"}`},
		{"POST /api/books/a/trash/copy", ``, 201, `{"shelf":"a","id":"trash"}`},
		{"GET /api/books/a/x%2Fy", ``, 200, `{"shelf":"a","id":"x/y"}`},
		{"GET /api/books/a/x%252Fy", ``, 200, `{"shelf":"a","id":"x%2Fy"}`},
		{"GET /api/books/%C3%A9/%c3%a9+%20", ``, 200, `{"shelf":"é","id":"é+ "}`},
		{"GET /api/books/a/%E6%97%A5", ``, 200, `{"shelf":"a","id":"日"}`},
		{"POST /api/books/a/x%2Fy%25/copy", ``, 201, `{"shelf":"a","id":"x/y%"}`},
		{"PUT /api/books/a/1?limit=2", `{"id":"1","data":{"n":9007199254740993}}`, 200, `{"shelf":"a","id":"1","limit":2,"data":{"n":9007199254740993}}`},
		{"POST /api/tools/book_get", `{"shelf":"a","id":"1"}`, 200, `{"shelf":"a","id":"1"}`},
	} {
		if got := s.do(s.editor, c.line, c.body); got.status != c.status || got.body != `{"success":true,"data":`+c.data+`}` {
			t.Errorf("%s: %d %s", c.line, got.status, got.body)
		}
	}
	if log := s.log(); log != "" {
		t.Errorf("logged %s", log)
	}
}

func TestFailuresComeInTheEnvelope(t *testing.T) {
	s := start(t, server.Options{MaxBodyBytes: 100}, slog.LevelInfo)
	for _, c := range []struct {
		token, line, body string
		status            int
		code              fault.Code
	}{
		{"", "GET /api/books/a/1", ``, 401, fault.NotAuthenticated},
		{"", "POST /mcp", `{}`, 401, fault.NotAuthenticated},
		{"", "GET /mcp", ``, 401, fault.NotAuthenticated},
		{"wrong", "POST /_emdash/api/mcp", `{}`, 401, fault.InvalidToken},
		{s.token(access.Editor, access.ContentRead), "PUT /api/books/a/1", ``, 403, fault.InsufficientScope},
		{s.token(access.Author), "PUT /api/books/a/1", ``, 403, "FORBIDDEN"},
		{s.editor, "PUT /api/books/a/1", `{"id":"2"}`, 400, fault.Validation},
		{s.editor, "PUT /api/books/a/1", `[]`, 400, fault.Validation},
		{s.editor, "PUT /api/books/a/1", `{`, 400, fault.InvalidJSON},
		{s.editor, "GET /api/books/a/1?id=2", ``, 400, fault.Validation},
		{s.editor, "GET /api/books/a/1?limit=many", ``, 400, fault.Validation},
		{s.editor, "GET /api/books/a/1?limt=1", ``, 400, fault.Validation},
		{s.editor, "GET /api/books/a/1?limit=%zz", ``, 400, fault.Validation},
		{s.editor, "GET /api/books/a/1/2", ``, 404, fault.NotFound},
		{s.editor, "GET /api/books//1", ``, 404, fault.NotFound},
		{s.editor, "POST /api/tools/nope", ``, 404, fault.NotFound},
		{"", "GET /nope", ``, 404, fault.NotFound},
		{s.editor, "PATCH /api/books/a/1", ``, 405, "METHOD_NOT_ALLOWED"},
		{s.editor, "GET /mcp", ``, 405, "METHOD_NOT_ALLOWED"},
		{s.editor, "PUT /api/books/a/1", strings.Repeat(" ", 101), 413, fault.TooLarge},
		{s.editor, "POST /mcp", strings.Repeat(" ", 101), 413, fault.TooLarge},
		{s.editor, "POST /api/tools/fail?how=BUSY", ``, 503, fault.Busy},
	} {
		got := s.do(c.token, c.line, c.body)
		if got.status != c.status || got.code() != c.code {
			t.Errorf("%s: %d %s", c.line, got.status, got.body)
		}
		for header, status := range map[string]int{"WWW-Authenticate": 401, "Allow": 405, "Retry-After": 503} {
			if (got.header.Get(header) != "") != (c.status == status) {
				t.Errorf("%s: %s is %q", c.line, header, got.header.Get(header))
			}
		}
	}
	if log := s.log(); log != "" {
		t.Errorf("callers' mistakes were logged: %s", log)
	}
}

func TestBodyOfUnknownLengthIsLimitedToo(t *testing.T) {
	s := start(t, server.Options{MaxBodyBytes: 100}, slog.LevelInfo)
	for size, want := range map[int]int{100: http.StatusOK, 101: http.StatusRequestEntityTooLarge} {
		r := s.request(s.editor, "PUT /api/books/a/1", "{}"+strings.Repeat(" ", size-2))
		r.ContentLength = -1
		if got := s.send(r); got.status != want {
			t.Errorf("%d bytes: %d %s", size, got.status, got.body)
		}
	}
}

func TestInternalErrorsAreLoggedAndNotShown(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelDebug)
	for _, how := range []string{"error", "panic"} {
		got := s.do(s.editor, "POST /api/tools/fail?how="+how, ``)
		if got.status != 500 || got.code() != fault.Internal || strings.Contains(got.body, "private") {
			t.Errorf("%s: %d %s", how, got.status, got.body)
		}
	}
	if log := s.log(); strings.Count(log, "private detail") != 2 || strings.Contains(log, s.editor) {
		t.Errorf("logged %s", log)
	}
}

func TestRevokedTokenFailsAtTheNextRequest(t *testing.T) {
	s := start(t, server.Options{}, slog.LevelInfo)
	before := s.do(s.editor, "GET /api/books/a/1", ``)
	s.must(s.accounts.RevokeToken(s.accounts.ListTokens()[0].ID))
	if after := s.do(s.editor, "GET /api/books/a/1", ``); before.status != 200 || after.code() != fault.InvalidToken {
		t.Errorf("before %d, after %s", before.status, after.body)
	}
}
