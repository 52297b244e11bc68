package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/delivery/events"
	"github.com/galley-cms/galley/mcp"
)

// Timing says when deliveries are made.
type Timing struct {
	// A burst ends once live content has not changed for Quiet, or after Longest.
	Quiet, Longest time.Duration
	// The wait after a failure doubles from FirstRetry to SlowestRetry.
	FirstRetry, SlowestRetry time.Duration
}

// Usual is the timing of a server.
var Usual = Timing{Quiet: 2 * time.Second, Longest: time.Minute, FirstRetry: time.Second, SlowestRetry: time.Hour}

// Webhooks are the targets of one site. Its methods are safe on any goroutine.
type Webhooks struct {
	// Waits, if set before Run, holds a commit's deliveries back while it is true.
	Waits func(commit string) bool

	site   *core.Site
	dir    string
	timing Timing

	mu  sync.Mutex
	all hooks
	// changed is told when all has.
	changed chan struct{}
}

// Open reads the webhooks kept in the state directory dir. Nothing is delivered until Run.
func Open(site *core.Site, dir string, timing Timing) (*Webhooks, error) {
	all, err := load(dir)
	return &Webhooks{site: site, dir: dir, timing: timing, all: all, changed: make(chan struct{}, 1)}, err
}

// current returns the hooks, which the caller must not change.
func (w *Webhooks) current() hooks {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.all
}

// update changes a copy of the hooks, which takes effect once it is saved.
func (w *Webhooks) update(change func(hooks) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	next := maps.Clone(w.all)
	if err := change(next); err != nil {
		return err
	}
	if err := next.save(w.dir); err != nil {
		return err
	}
	w.replace(next)
	return nil
}

// note is update for the progress of deliveries, which goes on even if the disk
// is full. At worst a restart then repeats one.
func (w *Webhooks) note(change func(hooks)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	next := maps.Clone(w.all)
	change(next)
	if err := next.save(w.dir); err != nil {
		w.site.Log.Error("cannot save the state of the webhooks", "error", err)
	}
	w.replace(next)
}

func (w *Webhooks) replace(all hooks) {
	w.all = all
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Target is a webhook to add.
type Target struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// Added is a new webhook.
type Added struct {
	Name string `json:"name"`
	// Secret is shown this once.
	Secret string `json:"secret"`
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// Add makes a webhook, which is told of the changes from now on.
func (w *Webhooks) Add(target Target) (Added, error) {
	if !namePattern.MatchString(target.Name) {
		return Added{}, fault.New(fault.Validation, "A webhook's name is up to 64 letters, digits, dots, hyphens and underscores, such as deploy. Give the name first, then the URL.")
	}
	if config.Origin(target.URL) == "" {
		return Added{}, fault.New(fault.Validation, "A webhook's URL must start with https:// or http:// and name a host.")
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return Added{target.Name, "whsec_" + base64.StdEncoding.EncodeToString(key)}, w.update(func(all hooks) error {
		if _, taken := all[target.Name]; taken {
			return fault.New(fault.Conflict, "There is a webhook named %s. Remove it first, or choose another name.", target.Name)
		}
		all[target.Name] = hook{URL: target.URL, Key: key, Announced: events.Digest(w.site.Live())}
		return nil
	})
}

// Remove forgets a webhook and what it was yet to be sent.
func (w *Webhooks) Remove(name string) error {
	return w.update(func(all hooks) error {
		if _, found := all[name]; !found {
			return fault.New(fault.NotFound, "No webhook %.80q. galley webhook list shows what is there.", name)
		}
		delete(all, name)
		return nil
	})
}

// Listed is a webhook without its secrets.
type Listed struct {
	Name string `json:"name"`
	// Origin is the URL without its path and credentials.
	Origin      string     `json:"origin"`
	DeliveredAt *core.Time `json:"deliveredAt"`
	// Pending is the commit that is yet to be announced, if any, with the failures so far.
	Pending  string `json:"pending,omitzero"`
	Attempts int    `json:"attempts,omitzero"`
	Failure  string `json:"failure,omitzero"`
}

// List returns the webhooks by name.
func (w *Webhooks) List() (list []Listed) {
	all := w.current()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		h := all[name]
		list = append(list, Listed{name, config.Origin(h.URL), core.TimeOrNull(h.DeliveredAt), h.Pending.Commit, h.Pending.Attempts, h.Pending.Failure})
	}
	return list
}

// The names of the command line's tools.
const (
	AddTool    = "webhook_add"
	ListTool   = "webhook_list"
	RemoveTool = "webhook_remove"
)

// Named is the input of RemoveTool.
type Named struct {
	Name string `json:"name"`
}

// LocalTools are for the command line alone: a token must never choose what the server calls.
func (w *Webhooks) LocalTools() []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: AddTool}, func(_ context.Context, _ *access.Caller, in Target) (Added, error) { return w.Add(in) }),
		mcp.Declare(mcp.Spec{Name: ListTool, ReadOnly: true}, func(context.Context, *access.Caller, struct{}) ([]Listed, error) { return w.List(), nil }),
		mcp.Declare(mcp.Spec{Name: RemoveTool}, func(_ context.Context, _ *access.Caller, in Named) (struct{}, error) {
			return struct{}{}, w.Remove(in.Name)
		}),
	}
}
