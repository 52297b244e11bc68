package gitindex

import (
	"io/fs"
	"syscall"
	"time"
)

// platformStamp follows Git for Windows, which keeps the time of creation as that of the last change.
func platformStamp(info fs.FileInfo) Stamp {
	created := time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
	return Stamp{changed: uint32(created.Unix()), changedNanos: uint32(created.Nanosecond())}
}
