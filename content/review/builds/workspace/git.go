package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// gitCommand returns a command for the repository in gitDir, which starts no hook and syncs nothing: all that it writes is a cache.
func gitCommand(ctx context.Context, gitDir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--git-dir=" + gitDir, "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsync=none", "-c", "core.fsmonitor=false",
		"-c", "core.splitIndex=false", "-c", "gc.autoDetach=false",
	}, args...)...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"), time.Second
	return cmd
}

func git(ctx context.Context, gitDir string, input io.Reader, args ...string) (string, error) {
	cmd := gitCommand(ctx, gitDir, args...)
	cmd.Stdin = input
	return output(cmd)
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		reason, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("git: %s", reason)
	}
	return strings.TrimSpace(string(out)), err
}
