package disk

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// manyPaths is where one flush of the file system beats a flush of each file.
const manyPaths = 64

func syncPaths(paths []string) error {
	if len(paths) >= manyPaths {
		return syncFirst(paths, func(path string) error { return flush(path, unix.Syncfs) })
	}
	return syncEach(paths, func(path string) error { return flush(path, unix.Fdatasync) })
}

// swap names b first, so that a watcher sees its old file go and the new one come, and not the reverse.
func swap(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, b, unix.AT_FDCWD, a, unix.RENAME_EXCHANGE)
}

// BeingWritten reports whether a program has a file open for writing, which
// makes the kernel refuse a lease on it. It cannot tell of another user's file.
func BeingWritten(path string) bool {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	_, err = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK)
	_, _ = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_UNLCK) // a child process may share the descriptor
	_ = unix.Close(file)
	var system unix.Statfs_t // a network share refuses every lease that its server has not delegated
	return errors.Is(err, unix.EAGAIN) && unix.Statfs(path, &system) == nil && !slices.Contains(shares, uint32(system.Type))
}

var shares = []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}

// spreadFolders asks for the new folders in dir to lie far apart, as `chattr +T` does. Only ext4 takes the hint.
func spreadFolders(dir string) {
	const topFolder = 0x20000
	_ = flush(dir, func(folder int) error {
		flags, err := unix.IoctlGetUint32(folder, unix.FS_IOC_GETFLAGS)
		if err != nil || flags&topFolder != 0 {
			return err
		}
		return unix.IoctlSetPointerInt(folder, unix.FS_IOC_SETFLAGS, int(flags|topFolder))
	})
}
