package fault

import "golang.org/x/sys/windows"

// Windows has numbers of its own for these causes.
func init() {
	diskRefusals = append(diskRefusals, windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED, windows.ERROR_IO_DEVICE, windows.ERROR_WRITE_PROTECT)
}
