package sandbox

import (
	"errors"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of each descendant that loses its own, so that leaving the group is no escape.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killOrphans ends this process's children, and then theirs as they become its own, until it has none.
func killOrphans() {
	for options := unix.WNOHANG; ; options = 0 {
		_, err := unix.Wait4(-1, nil, options, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		for _, child := range children() {
			_ = unix.Kill(child, unix.SIGKILL) // it may have ended by itself
		}
	}
}

// children lists the processes whose parent this one is. Their ids cannot be reused until it has waited for them.
func children() (ids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// After the name, which is in brackets and may hold anything, come the state and the parent.
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) > 1 && fields[1] == self {
			ids = append(ids, id)
		}
	}
	return ids
}
