package server

import (
	"errors"
	"net/http"
	"strconv"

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
