// Package remote keeps a site in step with its Git remote, and its changes
// with their pull requests. All of it runs beside the writer, never on it.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/connect"
	"github.com/galley-cms/galley/repo/gitdir"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/transport"
)

// Defaults of Options.
const (
	DefaultInterval = time.Minute
	DefaultQuiet    = 3 * time.Minute
)

// Options say how to stay in step.
type Options struct {
	// Follow is the Git address that a replica follows, and Writer where it sends writers.
	Follow, Writer string
	// Fork names the remote that changes are pushed to, if that is not the origin.
	Fork string
	// AllowPublic is the owner's consent to pushing where anyone can read.
	AllowPublic bool
	// Private is the owner's word that a remote is private, which counts where its host does not say.
	Private bool
	// Protected treats the live branch as protected, whatever the remote says.
	Protected bool
	// Interval is the time between fetches. Quiet is how long a change that
	// was not submitted must rest before it is pushed.
	Interval, Quiet time.Duration
	// Forge is used if it has a token or an app. Its Remote is filled in.
	Forge connect.Options
}

// Syncer is the [changes.Remote] of a site.
type Syncer struct {
	site    *core.Site
	service *changes.Service
	options Options
	// origin has the live branch, and offered the branches of changes. They differ only with a fork.
	origin, offered *transport.Remote
	forge           forge.Forge // nil without credentials
	forkPath        string
	watchlist       watchlist
	// address is the origin's, as Git rewrites it.
	address string
	// unvouched are the addresses pushed to whose readers the forge does not tell.
	unvouched       []string
	requests        chan request
	limited         atomic.Pointer[forge.RateLimitError]
	failedRounds    atomic.Uint64
	refusedDelivery atomic.Bool

	// Only Run uses these.
	checked      bool // the remote's rules have been read
	knowsAccount bool
	isPublic     bool
	unsigned     bool
	// refusesPushes is set once the remote has said so of the live branch.
	refusesPushes bool
	// passedOver holds remote branches that are no open changes, warned the
	// branches whose held code has been logged, and awaited the live branch as it
	// was when a change's merge was found missing from it.
	passedOver, warned, awaited map[string]odb.Hash

	mu     sync.Mutex
	memo   Memo
	status Status
	// shared is the newest commit that the live branch had in common with the remote's, when they last differed.
	shared odb.Hash
	// askedOfDueAt is when the forge was last asked about a change that is due.
	askedOfDueAt time.Time
}

// New checks the options and puts their rules in force. It calls no other machine.
func New(ctx context.Context, service *changes.Service, memo Memo, options Options) (*Syncer, error) {
	options.Interval, options.Quiet = cmp.Or(options.Interval, DefaultInterval), cmp.Or(options.Quiet, DefaultQuiet)
	options.Forge.Budget, options.Forge.Now = cmp.Or(options.Forge.Budget, budgetFor(options.Interval)), service.Site.Now
	s := &Syncer{site: service.Site, service: service, options: options, memo: memo, requests: make(chan request, maxWaiting)}
	s.passedOver, s.warned, s.awaited = map[string]odb.Hash{}, map[string]odb.Hash{}, map[string]odb.Hash{}
	s.watchlist.changes = map[ledger.ID]watched{}
	if err := s.setUp(ctx); err != nil {
		return nil, err
	}
	return s, s.memo.Apply(s.site)
}

// budgetFor gives an owner who asks for more frequent sweeps the requests that they take.
func budgetFor(interval time.Duration) int {
	return int(connect.DefaultBudget * max(1, float64(DefaultInterval)/float64(interval)))
}

func remoteOf(dir *gitdir.Dir, address, name string) *transport.Remote {
	return &transport.Remote{GitDir: dir.Own, WorkDir: cmp.Or(dir.Work, dir.Own), Address: address, Name: name}
}

func (s *Syncer) setUp(ctx context.Context) error {
	if s.options.Follow != "" {
		return s.setUpReplica()
	}
	return s.setUpWriter(ctx)
}

func (s *Syncer) setUpReplica() (err error) {
	address := s.options.Follow
	s.address = address
	s.origin = remoteOf(s.site.Dir(), address, "followed")
	s.forge, err = follow(s.options, s.origin)
	if err != nil {
		return err
	}
	if s.memo.Remote != address {
		s.memo = Memo{Remote: address}
	}
	s.memo.Rules = core.Rules{Writer: cmp.Or(s.options.Writer, strings.TrimSuffix(address, "/site.git"))}
	return nil
}

// follow is signIn for a replica.
func follow(options Options, r *transport.Remote) (forge.Forge, error) {
	if transport.Redact(options.Follow) != options.Follow {
		return nil, errors.New("the address to follow holds credentials, which other users could read; use a Git credential helper or GALLEY_FORGE_TOKEN")
	}
	return signIn(options.Forge, options.Follow, r)
}

// Clone makes dir a replica of the repository that options follow.
func Clone(ctx context.Context, dir string, options Options) error {
	r := &transport.Remote{Address: options.Follow}
	if _, err := follow(options, r); err != nil {
		return err
	}
	return r.Clone(ctx, dir)
}

// signIn returns the forge at address and lets a remote use its credentials; nil if there are none.
func signIn(options connect.Options, address string, r *transport.Remote) (forge.Forge, error) {
	if !options.HasCredentials() {
		return nil, nil
	}
	options.Remote = address
	hosted, err := connect.New(options)
	if err != nil || !strings.HasPrefix(address, "http") {
		return hosted, err
	}
	at, err := forge.Locate(address)
	r.Login = func(ctx context.Context) (transport.Login, error) {
		user, password, err := hosted.GitCredentials(ctx)
		return transport.Login{Origin: at.Origin, User: user, Password: password}, err
	}
	return hosted, err
}

func (s *Syncer) setUpWriter(ctx context.Context) error {
	if OriginOf(s.site) == "" {
		return errors.New("there is no remote to sync with; add one with `git remote add origin URL`")
	}
	s.origin = remoteOf(s.site.Dir(), Origin, Origin)
	s.offered = s.origin
	address, pushedTo, err := s.origin.URLs(ctx)
	if err != nil {
		return err
	}
	s.address = address
	s.forge, err = signIn(s.options.Forge, address, s.origin)
	if err == nil && s.options.Fork != "" {
		pushedTo, err = s.setUpFork(ctx, address)
	}
	if err != nil {
		return err
	}
	s.unvouched = slices.DeleteFunc(pushedTo, func(to string) bool { return s.forge != nil && to == address })
	if s.forge == nil {
		s.memo.Address = ""
	}
	// Only a forge can say that a protection has been lifted. Without one, the next push finds out.
	s.memo.Rules = core.Rules{Protected: s.mustMirror() || (s.forge != nil && s.memo.Rules.Protected)}
	return nil
}

func (s *Syncer) setUpFork(ctx context.Context, origin string) (pushedTo []string, err error) {
	s.offered = remoteOf(s.site.Dir(), s.options.Fork, s.options.Fork)
	address, pushedTo, err := s.offered.URLs(ctx)
	if err != nil {
		return nil, fmt.Errorf("--fork must name a Git remote: %w", err)
	}
	if slices.Contains(pushedTo, origin) {
		return nil, errors.New("--fork names the origin itself")
	}
	fork := s.options.Forge
	fork.Remote = address
	s.forkPath, _ = fork.Path() // a folder has none, and no pull requests either
	s.offered.Login = s.origin.Login
	if fork.AppID != "" && isSameForge(address, origin) { // An app's token reaches one repository.
		_, err = signIn(fork, address, s.offered)
	}
	return pushedTo, err
}

func isSameForge(address, other string) bool {
	at, err := forge.Locate(address)
	otherAt, otherErr := forge.Locate(other)
	return err == nil && otherErr == nil && at.Origin == otherAt.Origin
}

func (s *Syncer) mustMirror() bool {
	return s.options.Protected || s.options.Fork != "" || s.refusesPushes
}

// remember is for Run, which may therefore read the memo without the lock.
func (s *Syncer) remember(edit func(*Memo)) error {
	memo := s.memo
	edit(&memo)
	if memo == s.memo {
		return nil
	}
	s.mu.Lock()
	s.memo = memo
	s.mu.Unlock()
	return memo.Apply(s.site)
}

// Forge returns nil for a site without a forge's credentials.
func (s *Syncer) Forge() forge.Forge { return s.forge }
