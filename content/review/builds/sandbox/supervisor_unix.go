//go:build unix

package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/go-json-experiment/json"
)

// The names under which the program starts itself.
const (
	supervisorName = "galley-build-supervisor"
	launcherName   = "galley-build-launcher"
)

// cannotRun is the status that a shell gives a command which it cannot start.
const cannotRun = 127

// launch is what the launcher is to do. It travels as an argument, so it holds no secret.
type launch struct {
	Args               []string
	Readable, Writable []string
	Ports              []uint16
}

// This is an init function so that every program which can start a build can also supervise one, tests included.
func init() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[0] {
	case supervisorName:
		os.Exit(supervise(os.Args[1]))
	case launcherName:
		fmt.Fprintln(os.Stderr, "galley:", become(os.Args[1]))
		os.Exit(cannotRun)
	}
}

// supervised returns the supervisor of c. Its input is a pipe that nothing is written to, and which closes when ctx ends
// or this process dies.
func supervised(ctx context.Context, c Command) (*exec.Cmd, error) {
	order, err := json.Marshal(launch{Args: c.Args, Readable: readablePaths(c), Writable: c.Writable, Ports: c.Ports})
	if err != nil {
		return nil, err
	}
	self, err := executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Args = []string{supervisorName, string(order)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the terminal, and from signals to the server's group
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	cmd.Cancel = lifeline.Close
	return cmd, nil
}

// supervise runs the launcher, ends whatever that leaves, and returns its status.
func supervise(order string) int {
	interrupted, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // a failure means as much as the end
		stop()
	}()
	self, err := executable()
	if err == nil {
		err = adoptOrphans()
	}
	cmd := exec.CommandContext(interrupted, self)
	cmd.Args, cmd.Stdout, cmd.Stderr = []string{launcherName, order}, os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "galley:", err)
		return cannotRun
	}
	_ = cmd.Wait()                                      // the status is read below
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group may be empty already
	killOrphans()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// become confines this process and replaces it with the command. It returns only if that fails.
func become(order string) error {
	var l launch
	if err := json.Unmarshal([]byte(order), &l); err != nil {
		return err
	}
	if err := confine(l); err != nil {
		return fmt.Errorf("the build could not be confined: %w", err)
	}
	program, err := exec.LookPath(l.Args[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("%s: %w", program, syscall.Exec(program, l.Args, os.Environ()))
}
