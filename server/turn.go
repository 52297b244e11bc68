package server

import (
	"bytes"
	"io"
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/quota"
)

// awaitTurn holds a request back while its token has its fill under way. Only
// a tool's call is weighed, since plain routes keep large bodies on disk.
func (s *Server) awaitTurn(r *http.Request, caller *access.Caller, isCall bool) (quota.Turn, error) {
	var size int64
	if isCall {
		size = s.sizeOfCall(r)
	}
	return s.quota.Await(r.Context(), caller.TokenID, size)
}

// sizeOfCall reads ahead in a body of unknown length, and takes one that is not small for the largest.
func (s *Server) sizeOfCall(r *http.Request) int64 {
	if r.ContentLength >= 0 {
		return r.ContentLength
	}
	start, _ := io.ReadAll(io.LimitReader(r.Body, quota.PlaceBytes)) // the body repeats its error to the next reader
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	if len(start) < quota.PlaceBytes {
		return 0
	}
	return s.options.MaxBodyBytes
}
