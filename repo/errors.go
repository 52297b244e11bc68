package repo

import "errors"

// BusyError means that nothing was written, and that the same write may work later.
type BusyError struct {
	Reason string
	// passing is set if the cause is likely to end in moments, and so worth waiting for.
	passing bool
}

func passes(err error) bool {
	busy, is := errors.AsType[*BusyError](err)
	return is && busy.passing
}

func (e *BusyError) Error() string { return e.Reason }

// StorageError means that the disk refused a write, which is not acknowledged.
type StorageError struct {
	Err error
	// Journaled is set if the write was durable before the failure. It will
	// then be finished, whole, once the disk works again.
	Journaled bool
}

func (e *StorageError) Error() string { return "write to the repository: " + e.Err.Error() }
func (e *StorageError) Unwrap() error { return e.Err }

// errReplan means that Git or a person changed something that a batch relied on.
var errReplan = errors.New("the repository changed")
