package server

import (
	"cmp"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/delivery/events"
)

const (
	// heartbeat keeps proxies from closing a quiet stream, and finds readers that have left.
	heartbeat = 20 * time.Second
	// streamWriteTimeout drops a reader that has stopped reading. It can resume.
	streamWriteTimeout = 30 * time.Second
	// maxStreams is for each principal.
	maxStreams = 64
)

// EventsRoute serves the commits of the live branch as server-sent events.
func EventsRoute(site *core.Site, feed *events.Feed) Route {
	s := &streams{site: site, feed: feed, open: map[string]int{}, stopping: make(chan struct{})}
	return Route{Method: http.MethodGet, Path: apiBase + "/events", Stream: s.serve}
}

type streams struct {
	site *core.Site
	feed *events.Feed

	mu   sync.Mutex
	open map[string]int // by principal

	// stopping is closed on shutdown, which would otherwise wait for the streams.
	stopping chan struct{}
	watching sync.Once
}

// count notes that a principal's streams have become more or fewer, and returns their number.
func (s *streams) count(principal string, more int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[principal] += more
	return s.open[principal]
}

func (s *streams) serve(w http.ResponseWriter, r *http.Request, caller *access.Caller, again Reauthenticate) error {
	// A client that reconnects repeats its first URL, so the header comes first.
	since := cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("since"))
	if since != "" && !plumbing.IsHash(since) {
		return fault.New(fault.Validation, "Cannot resume from %.80q. Give the id of an event, which is a commit's 40 digits, or none to start from now.", since)
	}
	defer s.count(caller.ID, -1)
	if s.count(caller.ID, 1) > maxStreams {
		return fault.New(fault.Busy, "%s has %d event streams open, which is the limit. Close one.", caller.Name, maxStreams)
	}
	if web, known := r.Context().Value(http.ServerContextKey).(*http.Server); known {
		s.watching.Do(func() { web.RegisterOnShutdown(sync.OnceFunc(func() { close(s.stopping) })) })
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx

	reader := stream{feed: s.feed, at: s.site.Live().State.Head()}
	if since != "" {
		reader.at = plumbing.NewHash(since)
	}
	reader.add("ready", reader.at.String(), position{reader.at.String()})
	for beats := time.Tick(heartbeat); ; {
		moved := s.site.Moved()
		reader.catchUp(s.site.Live(), caller)
		if reader.flush(w) != nil {
			return nil // the client has left
		}
		select {
		case <-moved:
		case <-beats:
			reader.unsent = append(reader.unsent, ":\n\n"...)
		case <-s.stopping:
			return nil
		case <-r.Context().Done():
			return nil
		}
		var refused error
		caller, refused = again()
		if refused != nil {
			return nil // the client learns why when it reconnects
		}
	}
}

// stream is one reader's place in the live branch.
type stream struct {
	feed   *events.Feed
	at     plumbing.Hash
	unsent []byte
}

type position struct {
	Commit string `json:"commit"`
}

func (s *stream) catchUp(live *snapshot.Snapshot, caller *access.Caller) {
	head := live.State.Head()
	if head == s.at {
		return
	}
	missed, found := s.feed.Since(live, s.at, caller)
	s.at = head
	if !found {
		s.add("reset", head.String(), position{head.String()})
	}
	for _, event := range missed {
		s.add("commit", event.Commit, event)
	}
}

func (s *stream) add(name, id string, data any) {
	line, _ := json.Marshal(data, jsontext.AllowInvalidUTF8(true)) // plain structs, which always encode
	s.unsent = fmt.Appendf(s.unsent, "event: %s\nid: %s\ndata: %s\n\n", name, id, line)
}

func (s *stream) flush(w http.ResponseWriter) error {
	if s.unsent == nil {
		return nil
	}
	connection := http.NewResponseController(w)
	if err := connection.SetWriteDeadline(time.Now().Add(streamWriteTimeout)); err != nil {
		return err
	}
	_, err := w.Write(s.unsent)
	s.unsent = nil
	return cmp.Or(err, connection.Flush())
}
