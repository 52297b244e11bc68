//go:build !unix

package gitcommand

import "os"

// Yield does nothing on this system.
func Yield(*os.Process) {}
