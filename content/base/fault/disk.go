package fault

import (
	"errors"
	"slices"
	"syscall"
)

var diskRefusals = []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EIO, syscall.EROFS}

// Of returns the fault that err holds. A full or failing disk is one wherever it was met.
func Of(err error) (_ *Error, isFault bool) {
	if known, is := errors.AsType[*Error](err); is {
		return known, true
	}
	if cause, is := errors.AsType[syscall.Errno](err); is && slices.Contains(diskRefusals, cause) {
		return New(Storage, "The site's disk failed (%v). The call may have taken effect in part; read before you repeat it.", cause), true
	}
	return nil, false
}
