package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/fault"
)

// Failure is a fault as every transport sends it.
type Failure struct {
	Code    fault.Code     `json:"code"`
	Message string         `json:"message"`
	Details jsontext.Value `json:"details,omitzero"`
}

// Explain returns what the caller may be told of err, or nil if err is
// internal. It logs what is the operator's to fix: internal errors, and faults
// of the server such as a full disk. operation names what failed.
func Explain(ctx context.Context, logger *slog.Logger, operation string, err error) *Failure {
	known, isFault := fault.Of(err)
	switch {
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		logger.DebugContext(ctx, "caller left", "operation", operation)
	case !isFault || known.Code.Status() == http.StatusInternalServerError:
		logger.ErrorContext(ctx, "call failed", "operation", operation, "error", err)
	}
	if !isFault {
		return nil
	}
	failure := &Failure{Code: known.Code, Message: known.Message}
	if known.Details != nil {
		failure.Details, err = json.Marshal(known.Details, resultEncoding)
		if err != nil {
			return Explain(ctx, logger, operation, fmt.Errorf("encode the details of %s: %w", known.Code, err))
		}
	}
	return failure
}

// Fault returns the error that f stands for, with its details as JSON.
func (f *Failure) Fault() *fault.Error {
	known := &fault.Error{Code: f.Code, Message: f.Message}
	if len(f.Details) > 0 {
		return known.With(f.Details)
	}
	return known
}
