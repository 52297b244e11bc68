package server

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// Codes that only HTTP gives.
const (
	// forbidden is also what EmDash's REST calls INSUFFICIENT_PERMISSIONS.
	forbidden        fault.Code = "FORBIDDEN"
	methodNotAllowed fault.Code = "METHOD_NOT_ALLOWED"
)

// failureEnvelope is the body of every error reply.
type failureEnvelope struct {
	Success bool        `json:"success"`
	Error   mcp.Failure `json:"error"`
}

// send writes a JSON reply. With its length known it needs no chunks.
func send(w http.ResponseWriter, status int, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{"application/json"}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only if the client has left
}

func sendFailure(w http.ResponseWriter, status int, failure mcp.Failure) {
	switch {
	case failure.Code == fault.InvalidToken:
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	// Strings and JSON that was just encoded, which always encode.
	body, _ := json.Marshal(failureEnvelope{Error: failure}, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	send(w, status, body)
}

// fail is Echo's error handler.
func (s *Server) fail(err error, c echo.Context) {
	status, failure := s.explain(err, c)
	if !c.Response().Committed {
		sendFailure(c.Response(), status, failure)
	}
}

func (s *Server) explain(err error, c echo.Context) (int, mcp.Failure) {
	r := c.Request()
	if errors.Is(err, echo.ErrMethodNotAllowed) {
		return http.StatusMethodNotAllowed, mcp.Failure{Code: methodNotAllowed, Message: "This path does not take " + r.Method + ". The Allow header lists what it takes."}
	}
	if errors.Is(err, echo.ErrNotFound) {
		err = fault.New(fault.NotFound, "There is no such route; /api/openapi.json lists them. Write a slash inside an id as %%2F.")
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = mcp.TooLarge(tooLarge.Limit)
	}
	failure := mcp.Explain(r.Context(), s.options.Logger, r.Method+" "+c.Path(), err)
	if failure == nil {
		failure = &mcp.Failure{Code: fault.Internal, Message: "The server failed. Its log has the cause."}
	}
	status := failure.Code.Status()
	if failure.Code == fault.InsufficientPermissions {
		failure.Code = forbidden
	}
	return status, *failure
}

// sendRead answers a GET, with 304 if the client has that very body. The tag is
// a hash of what this caller is sent, so it tells nothing of what they may not
// read, and holds across restarts, clones and commits to other things.
func sendRead(w http.ResponseWriter, r *http.Request, body []byte) {
	const tagBytes = 18
	sum := sha256.Sum256(body)
	tag := `"` + base64.RawURLEncoding.EncodeToString(sum[:tagBytes]) + `"`
	header := w.Header()
	header["Etag"] = []string{tag}
	header["Cache-Control"] = []string{"private, no-cache"}
	if hasTag(r.Header["If-None-Match"], tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	send(w, http.StatusOK, body)
}

// hasTag compares weakly, since a proxy that compresses a reply weakens its tag.
func hasTag(lists []string, tag string) bool {
	for _, list := range lists {
		for listed := range strings.SplitSeq(list, ",") {
			listed = strings.TrimSpace(listed)
			if listed == "*" || strings.TrimPrefix(listed, "W/") == tag {
				return true
			}
		}
	}
	return false
}
