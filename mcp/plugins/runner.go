package plugins

import (
	"context"
	"errors"
	"sync"

	"github.com/mark3labs/mcp-go/client/transport"
)

const maxCalls = 16

var (
	errBusy    = errors.New("too many calls")
	errStopped = errors.New("the plugin was stopped")
)

// runner keeps one plugin connected: it starts it at the first request, and
// again at the first request after a failure.
type runner struct {
	registration Registration
	slots        chan struct{}
	life         context.Context
	end          context.CancelFunc
	sessions     sync.WaitGroup

	// mu orders the ends of life and of sessions with new requests.
	mu      sync.Mutex
	current *session
}

// session is one run of a plugin. Once retired it takes no more requests, and
// is closed when those under way have ended: a call that hangs fails alone.
type session struct {
	// link and err are set when ready is closed.
	ready chan struct{}
	link  *link
	err   error

	inService context.Context
	retire    context.CancelFunc
	requests  sync.WaitGroup
}

func newRunner(registration Registration) *runner {
	r := &runner{registration: registration, slots: make(chan struct{}, maxCalls)}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// stop fails the requests under way, and returns when the plugin's processes are gone.
func (r *runner) stop() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.sessions.Wait()
}

// request returns the result of a JSON-RPC request.
func (r *runner) request(method string, params any) ([]byte, error) {
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	default:
		return nil, errBusy
	}
	result, err := r.attempt(method, params)
	if errors.Is(err, transport.ErrSessionTerminated) { // a restarted HTTP server, which has run nothing
		return r.attempt(method, params)
	}
	return result, err
}

func (r *runner) attempt(method string, params any) ([]byte, error) {
	s := r.join()
	if s == nil {
		return nil, errStopped
	}
	defer s.requests.Done()
	<-s.ready
	if s.err != nil {
		return nil, s.err
	}
	ctx, cancel := context.WithTimeout(r.life, r.registration.timeout())
	defer cancel()
	result, err := s.link.send(ctx, method, params)
	if _, isRefusal := errors.AsType[refusal](err); err != nil && !isRefusal {
		r.retire(s)
	}
	return result, err
}

// join counts a request in with the session in service. It returns nil after stop.
func (r *runner) join() *session {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		return nil
	}
	if r.current == nil || r.current.inService.Err() != nil {
		s := &session{ready: make(chan struct{})}
		s.inService, s.retire = context.WithCancel(r.life)
		r.current = s
		r.sessions.Go(func() { r.run(s) })
	}
	r.current.requests.Add(1)
	return r.current
}

func (r *runner) retire(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.retire()
}

func (r *runner) run(s *session) {
	s.link, s.err = connect(r.life, r.registration, func() { r.retire(s) })
	if s.err != nil {
		r.retire(s)
		close(s.ready)
		return
	}
	close(s.ready)
	<-s.inService.Done()
	s.requests.Wait()
	s.link.close()
}
