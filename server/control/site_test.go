package control_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server/control"
)

// The toy site is a file that grows by a byte with each write. Its owner keeps
// the file in memory, so a second writer would lose writes.
type toySite struct {
	path, owner string
	mu          sync.Mutex
	tally       []byte
}

type (
	nothing  struct{}
	greeting struct {
		Caller string `json:"caller"`
		Direct bool   `json:"direct"`
		Owner  string `json:"owner"`
	}
)

// doomed is the name of a process that hangs in its calls, to be killed there.
const doomed = "doomed"

func (s *toySite) hangIfDoomed() {
	if s.owner == doomed {
		fmt.Println("hanging")
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}

func (s *toySite) add(context.Context, *access.Caller, nothing) (nothing, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally = append(s.tally, '|')
	err := os.WriteFile(s.path, s.tally, 0o600)
	s.hangIfDoomed()
	return nothing{}, err
}

func (s *toySite) who(_ context.Context, caller *access.Caller, _ nothing) (greeting, error) {
	s.hangIfDoomed()
	return greeting{caller.Name, caller.Direct, s.owner}, nil
}

func refuse(context.Context, *access.Caller, nothing) (nothing, error) {
	return nothing{}, fault.New(fault.Conflict, "No.").With(greeting{Caller: "x"})
}

func openToySite(dir, owner string) (*control.Backend, error) {
	site := &toySite{path: filepath.Join(dir, "tally"), owner: owner}
	site.tally, _ = os.ReadFile(site.path) // none at first
	store, err := accounts.Open(dir)
	if err != nil {
		return nil, err
	}
	return &control.Backend{
		Catalogue: mcp.NewCatalogue("Play.",
			mcp.Declare(mcp.Spec{Name: "add"}, site.add),
			mcp.Declare(mcp.Spec{Name: "who", ReadOnly: true}, site.who),
			mcp.Declare(mcp.Spec{Name: "refuse"}, refuse),
			mcp.Declare(mcp.Spec{Name: "crash"}, func(context.Context, *access.Caller, nothing) (nothing, error) { panic("boom") })),
		Local:    []*mcp.Tool{mcp.Declare(mcp.Spec{Name: "local_who", ReadOnly: true}, site.who)},
		Accounts: store,
		Close:    store.Close,
	}, nil
}

func optionsFor(dir, name string) control.Options {
	return control.Options{
		Dir: dir, Name: name, Logger: slog.New(slog.DiscardHandler),
		Open: func() (*control.Backend, error) { return openToySite(dir, name) },
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func client(t *testing.T, options control.Options) *control.Client {
	c := control.New(options)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func serve(ctx context.Context, c *control.Client, url string) error {
	_, err := c.Own(ctx, func() (string, error) { return url, nil })
	return err
}

func ownerSeenBy(t *testing.T, c *control.Client) string {
	t.Helper()
	answer, err := control.CallLocal[greeting](t.Context(), c, "local_who", nothing{})
	must(t, err)
	return answer.Owner
}

func wantWrites(t *testing.T, dir string, want int) {
	t.Helper()
	tally, err := os.ReadFile(filepath.Join(dir, "tally"))
	must(t, err)
	if len(tally) != want {
		t.Errorf("the site has %d writes, want %d", len(tally), want)
	}
}

// process runs this test binary as a command on the site in dir.
func process(t *testing.T, dir, name string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), "TOY_SITE="+dir, "TOY_NAME="+name, "GORACE=atexit_sleep_ms=0")
	return command
}

func TestMain(m *testing.M) {
	dir := os.Getenv("TOY_SITE")
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := runCommand(dir, os.Getenv("TOY_NAME")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runCommand makes one write, or serves until it is killed.
func runCommand(dir, name string) error {
	ctx, c := context.Background(), control.New(optionsFor(dir, name))
	if name != doomed {
		_, err := c.Call(ctx, "add", nil)
		return errors.Join(err, c.Close())
	}
	if err := serve(ctx, c, "http://doomed.example"); err != nil {
		return err
	}
	fmt.Println("serving")
	_, err := io.Copy(io.Discard, os.Stdin)
	return errors.Join(err, c.Close())
}
