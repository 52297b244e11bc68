package control_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/server/control"
)

func TestTwentyProcessesAtOnce(t *testing.T) {
	dir := t.TempDir()
	var commands sync.WaitGroup
	for range 20 {
		commands.Go(func() {
			if said, err := process(t, dir, "pat").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, said)
			}
		})
	}
	commands.Wait()
	wantWrites(t, dir, 20)
}

// Short commands and a long-lived one write without pause while servers come and go.
func TestEveryWriteLandsOnceWhileTheSiteChangesHands(t *testing.T) {
	dir := t.TempDir()
	var acknowledged atomic.Int64
	var stop atomic.Bool
	var writers sync.WaitGroup
	repeat := func(write func() error) {
		writers.Go(func() {
			for !stop.Load() {
				if err := write(); err != nil {
					t.Error(err)
					return
				}
				acknowledged.Add(1)
			}
		})
	}
	agent := client(t, optionsFor(dir, "agent"))
	for range 4 {
		repeat(func() error { return runCommand(dir, "pat") })
		repeat(func() error {
			_, err := agent.Call(t.Context(), "add", nil)
			return err
		})
	}
	for range 30 {
		server := control.New(optionsFor(dir, "server"))
		err := serve(t.Context(), server, "http://one.example")
		time.Sleep(5 * time.Millisecond)
		if err := errors.Join(err, server.Close()); err != nil {
			t.Error(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
	stop.Store(true)
	writers.Wait()
	wantWrites(t, dir, int(acknowledged.Load()))
}

func TestOfManyServersOneStartsAndTheRestLearnItsAddress(t *testing.T) {
	dir := t.TempDir()
	outcomes := make([]error, 5)
	var servers sync.WaitGroup
	for i := range outcomes {
		c := client(t, optionsFor(dir, fmt.Sprint(i)))
		servers.Go(func() { outcomes[i] = serve(t.Context(), c, fmt.Sprintf("http://%d.example", i)) })
	}
	servers.Wait()
	winner := ownerSeenBy(t, client(t, optionsFor(dir, "pat")))
	for i, err := range outcomes {
		refused := fault.Is(err, fault.Conflict) && strings.Contains(err.Error(), "http://"+winner+".example")
		if refused == (fmt.Sprint(i) == winner) {
			t.Errorf("server %d, with %s serving: %v", i, winner, err)
		}
	}
}

func TestCommandWaitsForAnOwnerThatIsStarting(t *testing.T) {
	for wantOwner, openError := range map[string]error{"server": nil, "pat": errors.New("cannot open")} {
		dir := t.TempDir()
		opening, proceed, started := make(chan struct{}), make(chan struct{}), make(chan error)
		options := optionsFor(dir, "server")
		options.Open = func() (*control.Backend, error) {
			close(opening)
			if <-proceed; openError != nil {
				return nil, openError
			}
			return openToySite(dir, "server")
		}
		server, command := client(t, options), client(t, optionsFor(dir, "pat"))
		go func() { started <- serve(t.Context(), server, "http://one.example") }()
		<-opening

		impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := command.Call(impatient, "add", nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("giving up: %v", err)
		}
		cancel()
		time.AfterFunc(20*time.Millisecond, func() { close(proceed) })
		if owner, err := ownerSeenBy(t, command), <-started; owner != wantOwner || !errors.Is(err, openError) {
			t.Errorf("the owner is %s, want %s; the server said %v", owner, wantOwner, err)
		}
		_, err := command.Call(t.Context(), "add", nil)
		must(t, err)
		wantWrites(t, dir, 1)
	}
}

// callAndKill kills the owner, another process, in the middle of a call.
func callAndKill(t *testing.T, dir string, c *control.Client, tool string) error {
	t.Helper()
	owner := process(t, dir, doomed)
	_, err := owner.StdinPipe() // held open, so that it waits
	must(t, err)
	out, err := owner.StdoutPipe()
	must(t, errors.Join(err, owner.Start()))
	lines, outcome := bufio.NewScanner(out), make(chan error)
	if lines.Scan(); lines.Text() != "serving" {
		t.Fatalf("the owner said %q", lines.Text())
	}
	go func() {
		_, err := c.Call(t.Context(), tool, nil)
		outcome <- err
	}()
	lines.Scan()
	must(t, owner.Process.Kill())
	_ = owner.Wait() // reports the kill
	return <-outcome
}

func TestKilledOwner(t *testing.T) {
	dir := t.TempDir()
	c := client(t, optionsFor(dir, "pat"))
	if err := callAndKill(t, dir, c, "who"); err != nil {
		t.Errorf("a read is safe to repeat, but: %v", err)
	}
	if err := callAndKill(t, dir, c, "add"); !fault.Is(err, control.OutcomeUnknown) {
		t.Errorf("a write: %v", err)
	}
	wantWrites(t, dir, 1)
	if owner := ownerSeenBy(t, c); owner != "pat" {
		t.Errorf("the owner is %s", owner)
	}
}
