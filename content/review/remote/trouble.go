package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/odb"
	"github.com/galley-cms/galley/repo/transport"
)

// Kind is a class of Trouble. It says nothing about the site, so anyone may see it.
type Kind string

// The kinds of Trouble.
const (
	Unreachable Kind = "remote-unreachable"
	Rejected    Kind = "push-rejected"
	Rewritten   Kind = "history-rewritten"
	Conflict    Kind = "conflict"
	Waiting     Kind = "checkout-busy"
	Public      Kind = "public-remote"
	Unsigned    Kind = "signatures-required"
	ForgeFailed Kind = "forge-failed"
	TooNew      Kind = "format-too-new"
	Failed      Kind = "sync-failed"
)

var kinds = []Kind{Unreachable, Rejected, Rewritten, Conflict, Waiting, Public, Unsigned, ForgeFailed, TooNew, Failed}

// Trouble is a reason why the site and its remote are not in step.
type Trouble struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
}

func (t *Trouble) Error() string { return t.Message }

func troubled(kind Kind, format string, args ...any) error {
	return &Trouble{kind, transport.Redact(fmt.Sprintf(format, args...))}
}

// troubleOf takes kind for an error that says no better.
func troubleOf(err error, kind Kind) Trouble {
	if known, is := errors.AsType[*Trouble](err); is {
		return *known
	}
	if _, is := errors.AsType[*transport.RejectedError](err); is {
		kind = Rejected
	} else if fault.Is(err, fault.Busy) || fault.Is(err, fault.Conflict) {
		kind = Waiting
	} else if fault.Is(err, fault.FormatTooNew) {
		kind = TooNew
	}
	return Trouble{kind, transport.Redact(err.Error())}
}

// as gives an error a kind, if it has none; nil stays nil.
func as(kind Kind, err error) error {
	if err == nil {
		return nil
	}
	return new(troubleOf(err, kind))
}

// Status is how a site stands with its remote.
type Status struct {
	// SyncedAt is when they were last in step; null if not since the server started.
	SyncedAt *core.Time `json:"syncedAt"`
	// Unpushed counts the commits on the live branch that the remote is not known to have.
	Unpushed int       `json:"unpushed"`
	Troubles []Trouble `json:"troubles"`
}

// Status returns the outcome of the last round.
func (s *Syncer) Status() Status {
	s.mu.Lock()
	status, agreed, shared := s.status, plumbing.NewHash(s.memo.Agreed), s.shared
	s.mu.Unlock()
	live := s.site.Live().State
	if !live.Contains(agreed) { // a person has rewritten it
		agreed = shared
	}
	for c := range live.Commits() {
		if c.Hash == agreed {
			break
		}
		status.Unpushed++
	}
	return status
}

func (s *Syncer) noteShared(commit odb.Hash) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shared = commit
}

// Troubles returns the part of Status that is quick to tell.
func (s *Syncer) Troubles() []Trouble {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.Troubles
}

// report logs each kind of trouble when it starts, and the end of the last.
func (s *Syncer) report(troubles []Trouble) {
	slices.SortFunc(troubles, func(a, b Trouble) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Message, b.Message)) })
	troubles = slices.Compact(troubles)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range troubles {
		if !slices.ContainsFunc(s.status.Troubles, func(was Trouble) bool { return was.Kind == t.Kind }) {
			s.site.Log.Warn("out of step with the remote", "kind", t.Kind, "reason", t.Message)
		}
	}
	if len(troubles) == 0 {
		s.status.SyncedAt = core.TimeOrNull(s.site.Now())
		if len(s.status.Troubles) > 0 {
			s.site.Log.Info("in step with the remote again")
		}
	} else {
		s.failedRounds.Add(1)
	}
	s.status.Troubles = troubles
}

// StandingTool names the local tool that returns a Standing.
const StandingTool = "status"

// Standing is what `galley status` and the console tell of a site.
type Standing struct {
	Branch      string `json:"branch"`
	Head        string `json:"head"`
	core.Rules  `json:",embed"`
	Signed      bool `json:"signed"`
	OpenChanges int  `json:"openChanges"`
	// Stopped says why no write is taken, as when the live branch is gone.
	Stopped string `json:"stopped,omitzero"`
	// Displaced is what people and tools have done over each other in the repository.
	Displaced []core.Displaced `json:"displaced"`
	// Remote is an address, and Sync nil unless a server keeps the site in step with it.
	Remote string  `json:"remote"`
	Sync   *Status `json:"sync"`
}
