// Package gitcommand prepares the git command for work on a site's repository.
package gitcommand

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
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

// Output runs a command, and calls started, if set, with its process. Its error has Git's complaints, on one line.
func Output(cmd *exec.Cmd, started func(*os.Process)) (string, error) {
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	err := cmd.Start()
	if err == nil && started != nil {
		started(cmd.Process)
	}
	if err == nil {
		err = cmd.Wait()
	}
	return out.String(), WithComplaints(err, &complaints)
}

// WithComplaints adds to a command's error, if it has one, what the command wrote to its standard error.
func WithComplaints(err error, complaints *bytes.Buffer) error {
	if err == nil || complaints.Len() == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", err, strings.Join(strings.Fields(complaints.String()), " "))
}
