// Package sandbox runs a command that is not trusted with the server's files, and leaves none of its processes behind.
//
// On Unix the running program starts itself twice more. The first copy is the supervisor, which outlives a server that is
// killed just long enough to end the command. The second confines itself, and then becomes the command.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"time"
)

// Command is a program to run, with what it may use. All paths are absolute.
type Command struct {
	Args []string
	Dir  string
	// Env is the whole environment. The programs on its PATH can be read, with their libraries.
	Env []string

	// Writable are the only folders that the command may change.
	Writable []string
	// Readable adds to the system's own files.
	Readable []string
	// Hidden cannot be read, even if they lie in a folder that can. What Readable names inside one still can.
	Hidden []string
	// Ports are those of local services that it may connect to. So are those of the URLs in Env.
	Ports []uint16

	Timeout time.Duration
	// MaxLogBytes limits what the command prints, and MaxDiskBytes the size of the Writable folders.
	MaxLogBytes, MaxDiskBytes int64
}

// Failure says why a command did not succeed.
type Failure struct {
	// Reason ends a sentence that begins "The command".
	Reason string
	// Status is 0 unless it ended by itself.
	Status int
	// FilledDisk is set if it was stopped for the size of its folders.
	FilledDisk bool
}

func (f *Failure) Error() string { return "the command " + f.Reason }

// Run returns what the command printed, without the middle if that was much. Once it returns, no process of the command
// is left. The error is a [Failure] unless ctx ended or the command could not be started.
func Run(ctx context.Context, c Command) (log string, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	deadline := time.AfterFunc(c.Timeout, func() { stop(&Failure{Reason: fmt.Sprintf("was stopped after %s", c.Timeout)}) })
	defer deadline.Stop()
	go watchDisk(ctx, c, stop)

	output := &boundedLog{limit: c.MaxLogBytes, overflow: func() {
		stop(&Failure{Reason: fmt.Sprintf("was stopped for printing more than %d MB", c.MaxLogBytes>>20)})
	}}
	cmd, err := supervised(ctx, c)
	if err != nil {
		return "", err
	}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, append([]string{}, c.Env...), output, output
	cmd.WaitDelay = 10 * time.Second
	err = cmd.Run()
	if ctx.Err() != nil {
		return output.String(), context.Cause(ctx)
	}
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		err = &Failure{Reason: fmt.Sprintf("ended with status %d", exit.ExitCode()), Status: exit.ExitCode()}
	}
	return output.String(), err
}

// watchDisk measures the writable folders until ctx ends. It spends a twentieth of the time on that at most.
func watchDisk(ctx context.Context, c Command, stop context.CancelCauseFunc) {
	for pause := time.Second; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		if sizeOf(ctx, c.Writable) > c.MaxDiskBytes {
			stop(&Failure{Reason: fmt.Sprintf("was stopped for using more than %d MB of disk", c.MaxDiskBytes>>20), FilledDisk: true})
		}
		pause = max(time.Second, 20*time.Since(start))
	}
}

func sizeOf(ctx context.Context, folders []string) (size int64) {
	const leastBytes = 4096 // so that empty files count too
	for _, folder := range folders {
		// Files come and go while the command runs, so one that cannot be read is passed over.
		_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				size += max(info.Size(), leastBytes)
			}
			return ctx.Err()
		})
	}
	return size
}
