package rig

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// connections is more than any measurement has calls under way.
const connections = 64

type server struct {
	url    string
	client *http.Client
	cmd    *exec.Cmd
	// logged is closed when the server has closed its log.
	logged chan struct{}
}

// Start runs galley serve unless it is running, and returns how long it took to listen.
func (s *Site) Start() (time.Duration, error) {
	if s.server != nil {
		return 0, nil
	}
	cmd := s.command(s.galley, s.Dir, "serve", "--listen", "127.0.0.1:0", "--log-json")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return 0, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	log := bufio.NewReader(stderr)
	url, err := awaitURL(log)
	if err != nil {
		return 0, errors.Join(err, cmd.Wait())
	}
	took, logged := time.Since(start), make(chan struct{})
	go func() {
		defer close(logged)
		_, _ = io.Copy(io.Discard, log) // replies tell of failures
	}()
	s.server = &server{url, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true}}, cmd, logged}
	return took, nil
}

func awaitURL(log *bufio.Reader) (string, error) {
	for last := ""; ; {
		line, err := log.ReadString('\n')
		if err != nil {
			return "", fmt.Errorf("galley serve ended: %s", strings.TrimSpace(last+line))
		}
		var event struct {
			Message string `json:"msg"`
			URL     string `json:"url"`
		}
		last = line
		if json.Unmarshal([]byte(line), &event) == nil && event.Message == "serving" {
			return event.URL, nil
		}
	}
}

// Stop ends the server, if one runs, as Ctrl-C would.
func (s *Site) Stop() error {
	running := s.server
	if running == nil {
		return nil
	}
	s.server = nil
	running.client.CloseIdleConnections()
	if running.cmd.Process.Signal(os.Interrupt) != nil { // Windows has no such signal
		_ = running.cmd.Process.Kill() // it may have ended already
	}
	<-running.logged
	return running.cmd.Wait()
}

// URL is where the running server listens.
func (s *Site) URL() string { return s.server.url }

// Memory returns the running server's resident bytes, now and at their peak. It needs Linux.
func (s *Site) Memory() (resident, peak int64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.server.cmd.Process.Pid))
	for line := range strings.Lines(string(status)) {
		_, _ = fmt.Sscanf(line, "VmRSS: %d", &resident) // other lines do not match
		_, _ = fmt.Sscanf(line, "VmHWM: %d", &peak)
	}
	return resident << 10, peak << 10, err
}
