package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// The files in the control directory. The locks are never removed: two
// processes could then lock two files of the same name.
const (
	// ownerLock is held by the owner. The system frees it if the owner is killed.
	ownerLock = "owner.lock"
	// gateLock is held to try ownerLock, and to write or read addressFile. So
	// an address that is read is never that of an earlier owner, and a server
	// that waits inside the gate for a handover is sure to be next.
	gateLock    = "gate.lock"
	addressFile = "owner.json"
)

// findOwner returns this process's term as the owner, beginning one if the
// site is free, or else the owner's address.
func (c *Client) findOwner(ctx context.Context) (self *owner, other address, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.owner != nil && c.owner.serving() {
		return c.owner, other, nil
	}
	err = c.atGate(ctx, func() (err error) {
		self, other, err = c.claim()
		return err
	})
	if self != nil {
		err = c.begin(self)
	}
	return self, other, err
}

// Own makes this process the owner until Close, as a server must be. A command
// that owns the site finishes its calls and hands over; if a server does, Own
// returns a CONFLICT fault with that server's address.
//
// listen is called once the site is ours and before it is opened, so a second
// server hears of the first rather than of a port in use. It binds the
// server's port and returns its URL.
func (c *Client) Own(ctx context.Context, listen func() (url string, err error)) (*Backend, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var self *owner
	takeOver := func() (err error) {
		var other address
		self, other, err = c.claim()
		if self != nil || err != nil {
			return err
		}
		if _, err := c.forward(ctx, other, request{Local: true, Tool: handOverTool}, nil); err != nil {
			return err
		}
		return errTryAgain
	}
	if err := c.atGate(ctx, func() error { return persist(ctx, takeOver) }); err != nil {
		return nil, err
	}
	url, err := listen()
	if err != nil {
		return nil, errors.Join(err, self.retire())
	}
	self.isServer, self.serverURL = true, url
	if err := c.begin(self); err != nil {
		return nil, err
	}
	return self.backend, nil
}

func (c *Client) atGate(ctx context.Context, inside func() error) error {
	if c.closed {
		return errClosed
	}
	if err := os.MkdirAll(c.options.Dir, 0o700); err != nil {
		return err
	}
	gate := flock.New(filepath.Join(c.options.Dir, gateLock))
	if _, err := gate.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = gate.Unlock() }() // closing the file frees it in any case
	return inside()
}

// claim takes the site if it is free, and else reads the owner's address. Call it at the gate.
func (c *Client) claim() (*owner, address, error) {
	lock := flock.New(filepath.Join(c.options.Dir, ownerLock))
	path := filepath.Join(c.options.Dir, addressFile)
	won, err := lock.TryLock()
	if err != nil {
		return nil, address{}, err
	}
	if !won {
		other, err := readAddress(path)
		return nil, other, err
	}
	self, err := newOwner(lock, path, c.options.Logger)
	return self, address{}, err
}

// begin opens the site. Meanwhile, callers wait in the listener's backlog.
func (c *Client) begin(self *owner) error {
	backend, err := c.options.Open()
	if err != nil {
		return errors.Join(err, self.retire())
	}
	self.serve(backend)
	c.owner = self
	return nil
}

// address is how to reach the owner. Being able to read its file is what
// entitles a process to act as the local owner.
type address struct {
	TCP    string `json:"tcp"`
	Secret string `json:"secret"`
	// PID is for a person who wonders which process has the site.
	PID int `json:"pid"`
}

func (a address) write(path string) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func readAddress(path string) (address, error) {
	var a address
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return a, errTryAgain // the owner is about to unlock
	}
	if err != nil {
		return a, err
	}
	if err := json.Unmarshal(data, &a); err != nil {
		return a, fmt.Errorf("read %s: %w", path, err)
	}
	return a, nil
}
