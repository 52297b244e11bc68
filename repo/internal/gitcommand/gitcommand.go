// Package gitcommand prepares the git command for work on a site's repository.
package gitcommand

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// New returns a git command that syncs what it writes, speaks English, and
// starts no housekeeping, hook or prompt. A repository that it makes has formats that Galley can write.
func New(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.fsync=objects,derived-metadata,reference", "-c", "core.fsyncMethod=fsync",
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"), time.Second
	cmd.Env = append(cmd.Env, "GIT_DEFAULT_REF_FORMAT=files", "GIT_DEFAULT_HASH=sha1")
	return cmd
}
