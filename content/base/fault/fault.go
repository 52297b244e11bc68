// Package fault is the one error type that callers of Galley's tools see.
// Any other error is internal: it is logged, and its text is not shown.
package fault

import (
	"errors"
	"fmt"
)

// Error is a failure that the caller can understand and act on.
type Error struct {
	Code Code
	// Message names the cause and says how to recover.
	Message string
	// Details is a typed struct for programs to read, or nil.
	Details Details
}

// Details is a struct that marshals to a JSON object.
type Details any

// New returns an Error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// With returns a copy of e that carries details.
func (e *Error) With(details Details) *Error {
	return &Error{Code: e.Code, Message: e.Message, Details: details}
}

// Error is the text that the code's family of tools gives.
func (e *Error) Error() string {
	if e.Code.isGenoa() {
		return string(e.Code) + ": " + e.Message
	}
	return "[" + string(e.Code) + "] " + e.Message
}

// Is reports whether err is an Error with the given code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// MessageOf returns the message of an Error, and "" for any other error.
func MessageOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Message
	}
	return ""
}
