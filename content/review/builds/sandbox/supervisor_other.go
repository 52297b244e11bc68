//go:build !unix

package sandbox

import (
	"context"
	"os/exec"
)

// supervised returns the command itself: this system has no process groups.
func supervised(ctx context.Context, c Command) (*exec.Cmd, error) {
	return exec.CommandContext(ctx, c.Args[0], c.Args[1:]...), nil
}

// Confines reports whether this system can keep a command from files.
func Confines() bool { return false }

// ClosesPorts reports whether it can also keep a command from the ports of local services.
func ClosesPorts() bool { return false }
