// Package control lets every command work whether or not a server is running,
// without there ever being a second writer.
//
// The process that holds a file lock owns the site, and answers the others on
// a private loopback port. A Client forwards to the owner if there is one, and
// becomes the owner if not. It decides anew for each call, so it outlives any
// number of owners.
package control

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/mcp"
)

// Backend is an open site.
type Backend struct {
	Catalogue *mcp.Catalogue
	Accounts  *accounts.Store
	// Local are tools that no token can reach. Call them with [CallLocal].
	Local []*mcp.Tool
	// Branch and StateDir are those that the site is open with.
	Branch, StateDir string
	// Close releases all that Open took, Accounts included. No call is under way by then.
	Close func() error
}

// Options configure a Client.
type Options struct {
	// Dir holds the lock and the owner's address. It is made if need be.
	Dir string
	// Open is called each time this process becomes the owner.
	Open func() (*Backend, error)
	// Name and Direct say who calls, as for access.Owner.
	Name   string
	Direct bool
	// ShownEmail is as in access.Caller.
	ShownEmail string
	// Branch and StateDir, if set, are what the owner must have the site open with. StateDir is absolute.
	Branch, StateDir string
	// Logger defaults to slog's.
	Logger *slog.Logger
}

// Client reaches a site as its local owner. It is an [mcp.Toolbox], and safe
// for concurrent use.
type Client struct {
	options Options

	mu     sync.Mutex
	owner  *owner // the latest term of this process as the owner, or nil
	closed bool
}

var errClosed = errors.New("control: the client is closed")

// New returns a client. It touches nothing before the first call.
func New(options Options) *Client {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	return &Client{options: options}
}

// Call runs a tool of the catalogue. A fault from another process has its
// details as a jsontext.Value.
func (c *Client) Call(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	return c.do(ctx, c.request(name, false), arguments)
}

func (c *Client) request(tool string, local bool) request {
	o := c.options
	return request{Local: local, Tool: tool, Name: o.Name, Direct: o.Direct, ShownEmail: o.ShownEmail, Branch: o.Branch, StateDir: o.StateDir}
}

// Close gives the site up if this process owns it, once the calls under way,
// its own and those of others, are answered.
func (c *Client) Close() error {
	c.mu.Lock()
	c.closed = true
	last := c.owner
	c.mu.Unlock()
	if last == nil {
		return nil
	}
	return last.retire()
}

// do runs a request on whoever owns the site. It tries again for as long as
// that is known to do no harm.
func (c *Client) do(ctx context.Context, req request, arguments []byte) (result []byte, err error) {
	err = persist(ctx, func() error {
		self, other, err := c.findOwner(ctx)
		switch {
		case err != nil:
		case self != nil:
			result, err = self.callOwn(ctx, req, arguments)
		default:
			result, err = c.forward(ctx, other, req, arguments)
		}
		return err
	})
	return result, err
}

// forward says so if the owner is slow to answer: it may be suspended in another terminal.
func (c *Client) forward(ctx context.Context, to address, req request, arguments []byte) ([]byte, error) {
	notice := time.AfterFunc(5*time.Second, func() {
		c.options.Logger.Info("waiting for the running Galley to finish this", "pid", to.PID)
	})
	defer notice.Stop()
	return to.call(ctx, req, arguments)
}

// errTryAgain means that the site is changing hands and nothing was written.
var errTryAgain = errors.New("control: the owner is gone")

func persist(ctx context.Context, attempt func() error) error {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if err := attempt(); !errors.Is(err, errTryAgain) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
