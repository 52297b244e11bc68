// Package rig runs the galley program on scratch sites, and times what is asked of it.
package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// owner is the person at the command line and in the console.
const owner = "bench"

// Rig is a galley program and a folder for its sites, until Close.
type Rig struct {
	// Progress is told what is being done.
	Progress io.Writer

	ctx             context.Context
	galley, scratch string
}

// New makes a scratch folder, and builds galley there unless a program is given.
func New(ctx context.Context, galley string, progress io.Writer) (*Rig, error) {
	scratch, err := os.MkdirTemp("", "galley-bench-")
	if err != nil {
		return nil, err
	}
	r := &Rig{Progress: progress, ctx: ctx, galley: galley, scratch: scratch}
	if galley == "" {
		r.Say("building galley")
		r.galley = filepath.Join(scratch, "galley")
		_, err = run(exec.CommandContext(ctx, "go", "build", "-o", r.galley, "github.com/galley-cms/galley/cmd/galley"))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w; run this inside Galley's source, or pass --galley", err), r.Close())
	}
	return r, nil
}

// Close removes every site. Their servers must have been stopped.
func (r *Rig) Close() error { return os.RemoveAll(r.scratch) }

// Say reports progress.
func (r *Rig) Say(format string, args ...any) { fmt.Fprintf(r.Progress, format+"\n", args...) }

// Reply is an answer, and how long it took to come.
type Reply struct {
	Body []byte
	Took time.Duration
}

// Checked requires a text in a reply.
func Checked(reply Reply, err error, text string) (Reply, error) {
	if err == nil && !bytes.Contains(reply.Body, []byte(text)) {
		err = fmt.Errorf("the reply lacks %q: %.300s", text, reply.Body)
	}
	return reply, err
}

// command shuts out the user's own Git settings, whose hooks and signing would be timed too.
func (r *Rig) command(program, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, program, append([]string{"-C", dir}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "no_proxy=127.0.0.1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		cmd.Env = append(cmd.Env, "GIT_"+role+"_NAME="+owner, "GIT_"+role+"_EMAIL="+owner+"@noreply.invalid")
	}
	return cmd
}

// run returns what a command printed even if it fails.
func run(cmd *exec.Cmd) (Reply, error) {
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	start := time.Now()
	err := cmd.Run()
	reply := Reply{out.Bytes(), time.Since(start)}
	if err != nil {
		return reply, fmt.Errorf("%s: %w: %.1000s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return reply, nil
}

// Quantile returns the time that such a share of the times do not exceed. It sorts them.
func Quantile(times []time.Duration, share float64) time.Duration {
	slices.Sort(times)
	return times[int(share*float64(len(times)-1))]
}

// Milliseconds is to the microsecond.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
