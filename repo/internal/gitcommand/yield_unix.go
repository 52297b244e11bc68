//go:build unix

package gitcommand

import (
	"os"

	"golang.org/x/sys/unix"
)

// Yield leaves a process only the processor time that others do not want. If
// the system refuses, it runs like any other.
func Yield(p *os.Process) {
	const lowest = 19
	_ = unix.Setpriority(unix.PRIO_PROCESS, p.Pid, lowest)
}
