// Package gitcommand runs the git command, and reports its failures.
package gitcommand

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// Command is one run of git. Its fields may be set until it starts.
type Command struct {
	*exec.Cmd
	name       string
	complaints bytes.Buffer
}

// New returns a git command that syncs what it writes, speaks English, and
// starts no housekeeping, hook or prompt. A repository that it makes has formats that Galley can write.
func New(ctx context.Context, args ...string) *Command {
	c := &Command{name: args[0], Cmd: exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.fsync=objects,derived-metadata,reference", "-c", "core.fsyncMethod=fsync", "-c", "core.fsmonitor=false",
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	}, args...)...)}
	c.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_DEFAULT_REF_FORMAT=files", "GIT_DEFAULT_HASH=sha1")
	c.Stderr, c.WaitDelay = &c.complaints, time.Second
	return c
}

// Run waits for the command. Its error is an [*Error].
func (c *Command) Run() error { return c.Explain(c.Cmd.Run()) }

// Output is Run for what the command prints, which it returns also after a failure.
func (c *Command) Output() (string, error) {
	var out strings.Builder
	c.Stdout = &out
	err := c.Run()
	return out.String(), err
}

// Each is Run for output of any length. It gives take each piece that ends
// with separator, and ends the command at the first error of take.
func (c *Command) Each(separator byte, take func(string) error) error {
	out, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return c.Explain(err)
	}
	for pieces := bufio.NewReader(out); err == nil; {
		piece, end := pieces.ReadString(separator)
		if end != nil {
			break
		}
		err = take(piece[:len(piece)-1])
	}
	_ = out.Close() // only read from
	return cmp.Or(err, c.Explain(c.Wait()))
}

// Error is the failure of a command.
type Error struct {
	Command string
	Err     error
	// Complaint is what Git wrote to its standard error, on one line and without credentials.
	Complaint string
	// Refused is set if Git itself gave up, and was not stopped or missing.
	Refused bool
}

func (e *Error) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("git %s: %v: %s", e.Command, e.Err, e.Complaint), ": ")
}
func (e *Error) Unwrap() error { return e.Err }

// Explain makes an [*Error] of a failure, if there is one, once the command has ended.
func (c *Command) Explain(err error) error {
	if err == nil {
		return nil
	}
	return &Error{c.name, err, Redact(strings.Join(strings.Fields(c.complaints.String()), " ")), c.ProcessState.ExitCode() > 0}
}

var userInfo = regexp.MustCompile(`(?i)\b(https?://)[^/\s]*@`)

// Redact removes the credentials from any HTTP addresses in a text.
func Redact(text string) string { return userInfo.ReplaceAllString(text, "$1") }
