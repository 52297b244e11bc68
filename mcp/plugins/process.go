package plugins

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// inherited are the only variables of Galley's own environment that a plugin gets.
var inherited = []string{"PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR", "PATHEXT", "SYSTEMROOT", "TEMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}

// grace is how long a process has to leave once its input is closed.
const grace = time.Second

// process is a running plugin. Reading it reads its standard output.
type process struct {
	cmd        *exec.Cmd
	input      io.WriteCloser
	output     *io.PipeReader
	complaints tail
	gone       chan struct{}

	lineLength int
	overflowed atomic.Bool
}

// start runs the command in an empty folder of its own, where no file of the site can steer it.
func start(r Registration, exited func()) (_ *process, err error) {
	cmd := exec.Command(r.Command[0], r.Command[1:]...)
	cmd.Env = []string{} // nil would inherit everything
	for _, name := range inherited {
		if text, isSet := os.LookupEnv(name); isSet {
			cmd.Env = append(cmd.Env, name+"="+text)
		}
	}
	for name, text := range r.Env {
		cmd.Env = append(cmd.Env, name+"="+text)
	}
	output, outputEnd := io.Pipe()
	p := &process{cmd: cmd, output: output, gone: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = outputEnd, &p.complaints, grace
	ownGroup(cmd)
	cmd.Dir, err = os.MkdirTemp("", "galley-plugin-")
	if err != nil {
		return nil, err
	}
	p.input, err = cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(cmd.Dir))
	}
	go func() {
		if err := cmd.Wait(); err != nil {
			_, _ = io.WriteString(&p.complaints, "\n"+err.Error()) // a tail takes anything
		}
		exited()
		_ = outputEnd.Close() // never fails
		close(p.gone)
	}()
	return p, nil
}

// Read ends the output at a message that is too long, before it fills the memory.
func (p *process) Read(buffer []byte) (int, error) {
	n, err := p.output.Read(buffer)
	for line := range bytes.Lines(buffer[:n]) {
		p.lineLength += len(line)
		if p.lineLength > maxReplyBytes {
			p.overflowed.Store(true)
			return 0, io.EOF
		}
		if line[len(line)-1] == '\n' {
			p.lineLength = 0
		}
	}
	if err != nil { // stop has closed it, which the transport would log as a failure
		return n, io.EOF
	}
	return n, nil
}

// stop ends a process whose input is closed, and whatever it has started.
func (p *process) stop() {
	_ = p.output.Close() // never fails
	select {
	case <-p.gone:
	case <-time.After(grace):
	}
	killGroup(p.cmd.Process)
	<-p.gone
	_ = os.RemoveAll(p.cmd.Dir) // what stays is in the system's folder for temporary files
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	const kept = 2 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
