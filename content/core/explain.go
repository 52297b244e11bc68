package core

import (
	"errors"
	"syscall"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/codec"
	"github.com/galley-cms/galley/repo"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/schema"
)

// Explain turns the errors of the layers below, where a caller can act on
// them, into faults. file is the one that was being read or edited, if any.
func Explain(file string, err error) error {
	if _, is := errors.AsType[*codec.SyntaxError](err); is {
		return snapshot.ProblemIn(file, err).Fault()
	}
	if e, is := errors.AsType[*codec.EditError](err); is {
		return fault.New(fault.Validation, "%s cannot take this edit: %v.", file, e)
	}
	if e, is := errors.AsType[*schema.DefinitionError](err); is {
		return fault.New(fault.Code(e.Code), "%s", e.Message)
	}
	if e, is := errors.AsType[*odb.PathError](err); is {
		return fault.New(fault.Conflict, "Cannot write %s: %s.", e.Path, e.Reason)
	}
	if e, is := errors.AsType[*repo.BusyError](err); is {
		return fault.New(fault.Busy, "Nothing was written: %s.", e.Reason)
	}
	if e, is := errors.AsType[*repo.StorageError](err); is {
		return explainStorage(e)
	}
	return err
}

func explainStorage(e *repo.StorageError) error {
	cause := e.Err
	if errno, is := errors.AsType[syscall.Errno](cause); is {
		cause = errno // the path is the server's business
	}
	outcome := "Nothing was written; try again later."
	if e.Journaled {
		outcome = "The write is saved and will be finished when the disk works again; read before you repeat it."
	}
	return fault.New(fault.Storage, "The site's disk refused the write (%v). %s", cause, outcome)
}
