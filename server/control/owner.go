package control

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/mcp"
)

// owner is one term of this process as the owner of the site.
type owner struct {
	lock        *flock.Flock
	listener    net.Listener
	addressPath string
	secret      string
	logger      *slog.Logger
	// retire ends the term. It may be called more than once.
	retire func() error

	// These are set before the first call is admitted.
	isServer  bool
	serverURL string
	backend   *Backend
	local     *mcp.Catalogue

	mu       sync.Mutex
	retiring bool
	calls    sync.WaitGroup
}

// newOwner publishes an address for the holder of lock, or frees the lock.
func newOwner(lock *flock.Flock, addressPath string, logger *slog.Logger) (*owner, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	o := &owner{lock: lock, listener: listener, addressPath: addressPath, secret: rand.Text(), logger: logger}
	o.retire = sync.OnceValue(o.release)
	if err := (address{TCP: listener.Addr().String(), Secret: o.secret, PID: os.Getpid()}).write(addressPath); err != nil {
		return nil, errors.Join(err, o.retire())
	}
	return o, nil
}

func (o *owner) serve(backend *Backend) {
	o.backend = backend
	o.local = mcp.NewCatalogue("", append(o.operations(), backend.Local...)...)
	go o.accept()
}

func (o *owner) serving() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.retiring
}

// admit reports whether a call may start. If so, the site stays open until calls.Done.
func (o *owner) admit() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.retiring {
		o.calls.Add(1)
	}
	return !o.retiring
}

// release frees the lock last of all, when nothing here can write any more.
// The port is kept nearly as long, so that no other program can take it while
// it is still advertised.
func (o *owner) release() error {
	o.mu.Lock()
	o.retiring = true
	o.mu.Unlock()
	o.calls.Wait()
	var closeErr error
	if o.backend != nil {
		closeErr = o.backend.Close()
	}
	return errors.Join(closeErr, os.RemoveAll(o.addressPath), o.listener.Close(), o.lock.Unlock())
}

func (o *owner) catalogueFor(req request) *mcp.Catalogue {
	if req.Local {
		return o.local
	}
	return o.backend.Catalogue
}

func (o *owner) run(ctx context.Context, req request, arguments []byte) ([]byte, error) {
	if err := o.requireSameSite(req); err != nil {
		return nil, err
	}
	caller := access.Owner(req.Name, req.Direct)
	caller.ShownEmail = req.ShownEmail
	return o.catalogueFor(req).Call(ctx, caller, req.Tool, arguments)
}

// requireSameSite refuses a call that is meant for another branch or other accounts than those that are open.
func (o *owner) requireSameSite(req request) error {
	refuse := func(flag, has, wanted string) error {
		return fault.New(fault.Conflict, "Another process (pid %d) has this site open with %s %s, not %s. Leave %[2]s out to use that, or stop the process first.", os.Getpid(), flag, has, wanted)
	}
	if req.Branch != "" && req.Branch != o.backend.Branch {
		return refuse("--branch", o.backend.Branch, req.Branch)
	}
	if req.StateDir != "" {
		has, _ := os.Stat(o.backend.StateDir) // what is not there is the same as nothing
		if wanted, _ := os.Stat(req.StateDir); !os.SameFile(has, wanted) {
			return refuse("--state", o.backend.StateDir, req.StateDir)
		}
	}
	return nil
}

// callOwn runs a call of this process.
func (o *owner) callOwn(ctx context.Context, req request, arguments []byte) ([]byte, error) {
	if !o.admit() {
		return nil, errTryAgain
	}
	defer o.calls.Done()
	return o.run(ctx, req, arguments)
}
