package disk

import (
	"sync"

	"golang.org/x/sys/unix"
)

// exchange renames a file over another without the two waits that a rename can
// bring: ext4 starts to write the new file out, and freeing the old one's blocks
// waits for the drive where those are discarded. It reports false, with nothing
// changed, if there is no file to replace or the file system cannot do this.
func exchange(from, to string) bool {
	old, err := unix.Open(to, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	var info unix.Stat_t
	// In this order a watcher sees the old file go and the new one come, and not the reverse.
	if unix.Fstat(old, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || unix.Renameat2(unix.AT_FDCWD, to, unix.AT_FDCWD, from, unix.RENAME_EXCHANGE) != nil {
		_ = unix.Close(old)
		return false
	}
	_ = unix.Unlink(from) // a staged file that stays is removed at the next start
	replaced() <- old
	return true
}

// replaced takes the last descriptors of files, whose closing is what frees them.
var replaced = sync.OnceValue(func() chan<- int {
	const backlog, closers = 128, 3
	files := make(chan int, backlog)
	for range closers {
		go func() {
			for file := range files {
				_ = unix.Close(file)
			}
		}()
	}
	return files
})
