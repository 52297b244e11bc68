// Package approval keeps the requests by which an admin lets a token start one
// export or import that its scopes do not allow.
package approval

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/repo/disk"
)

const (
	// Lifetime is how long a request waits for a decision, and then an approval for its use.
	Lifetime = 15 * time.Minute
	// keptFor is how long a request is still listed after it has expired.
	keptFor = 7 * 24 * time.Hour
)

// Status is where a request stands.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Denied   Status = "denied"
	Used     Status = "used"
	Expired  Status = "expired"
)

// Terms are the action and the exact arguments that a request is for.
type Terms struct {
	// Action is "export" or "import".
	Action string `json:"action"`
	// Comments is an export's option; the others name an import.
	Comments      bool   `json:"comments,omitzero"`
	OperationID   string `json:"operationId,omitzero"`
	PackageDigest string `json:"packageDigest,omitzero"`
	PlanDigest    string `json:"planDigest,omitzero"`
}

// Request is one token's wish to start one operation.
type Request struct {
	ID        string `json:"id"`
	Status    Status `json:"status"`
	Terms     `json:",embed"`
	UserID    string    `json:"userId"`
	UserName  string    `json:"userName"`
	TokenID   string    `json:"tokenId"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
	// DecidedBy is the name of the admin who approved or denied it.
	DecidedBy string `json:"decidedBy,omitzero"`
}

func (r Request) isFor(caller *access.Caller, terms Terms) bool {
	return r.UserID == caller.ID && r.TokenID == caller.TokenID && r.Terms == terms
}

// Store is safe on any goroutine.
type Store struct {
	dir disk.Private
	now func() time.Time
	log *audit.Log

	mu       sync.Mutex
	requests []Request // newest first
}

const fileName = "approvals.json"

// Open reads the requests that are kept in dir.
func Open(dir disk.Private, now func() time.Time, log *audit.Log) (*Store, error) {
	s := &Store{dir: dir, now: now, log: log}
	return s, statefile.Load(dir, fileName, &s.requests)
}

// current returns a copy of the requests with the statuses that they have by now.
func (s *Store) current() []Request {
	now, all := s.now(), []Request{}
	for _, r := range s.requests {
		if (r.Status == Pending || r.Status == Approved) && !now.Before(r.ExpiresAt) {
			r.Status = Expired
		}
		if now.Sub(r.ExpiresAt) < keptFor {
			all = append(all, r)
		}
	}
	return all
}

func (s *Store) save(all []Request) error {
	err := statefile.Save(s.dir, fileName, all)
	if err == nil {
		s.requests = all
	}
	return err
}

func (s *Store) expiry() time.Time { return s.now().UTC().Truncate(time.Millisecond).Add(Lifetime) }

func (s *Store) record(by *access.Caller, verb string, r Request) error {
	return s.log.Append(audit.Event{Actor: by.Name, Action: "transfer." + verb, Target: r.ID, Details: map[string]string{"action": r.Action, "for": r.UserName}})
}

// List returns the requests of the last week, newest first, to an admin.
func (s *Store) List(admin *access.Caller) ([]Request, error) {
	if err := admin.RequireRole(access.Admin, "see approval requests"); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current(), nil
}

// Decide approves or denies a pending request. Call it only for a person who
// is signed in with a browser.
func (s *Store) Decide(admin *access.Caller, id string, approve bool) (Request, error) {
	if err := admin.RequireRole(access.Admin, "decide an approval request"); err != nil {
		return Request{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.current()
	at := slices.IndexFunc(all, func(r Request) bool { return r.ID == id })
	if at < 0 {
		return Request{}, fault.New(fault.NotFound, "There is no approval request %.70q.", id)
	}
	r, verb := &all[at], "deny"
	if r.Status != Pending {
		return Request{}, fault.New(fault.Conflict, "The request is %s, so there is nothing to decide. The client can ask again.", r.Status)
	}
	r.Status, r.DecidedBy = Denied, admin.Name
	if approve {
		r.Status, r.ExpiresAt, verb = Approved, s.expiry(), "approve"
	}
	if err := s.save(all); err != nil {
		return Request{}, err
	}
	return *r, s.record(admin, verb, *r)
}

// Details are those of the fault that asks for an approval.
type Details struct {
	ApprovalID string    `json:"approvalId"`
	ExpiresAt  core.Time `json:"expiresAt"`
}

// Ask returns the fault that names the caller's open request for these terms,
// which it makes if there is none.
func (s *Store) Ask(caller *access.Caller, terms Terms) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.current()
	at := slices.IndexFunc(all, func(r Request) bool { return (r.Status == Pending || r.Status == Approved) && r.isFor(caller, terms) })
	if at < 0 {
		r := Request{ID: ulid.Make().String(), Status: Pending, Terms: terms, UserID: caller.ID, UserName: caller.Name, TokenID: caller.TokenID, ExpiresAt: s.expiry()}
		r.CreatedAt = r.ExpiresAt.Add(-Lifetime)
		at, all = 0, slices.Insert(all, 0, r)
		if err := errors.Join(s.save(all), s.record(caller, "ask", r)); err != nil {
			return err
		}
	}
	details := Details{all[at].ID, core.TimeOf(all[at].ExpiresAt)}
	return fault.New(fault.ApprovalRequired,
		"This token needs an admin's approval for the %s. Ask one to approve it in the console, under Settings, Transfer, Approval requests. "+
			"Then repeat the call with the same arguments and approvalId %s, which expires at %s.", terms.Action, details.ApprovalID, details.ExpiresAt).With(details)
}

// Use runs start if id approves these terms for the caller. The approval is
// spent first, so that no crash can make it count twice, and given back if start fails.
func (s *Store) Use(caller *access.Caller, terms Terms, id string, start func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, all := s.current(), s.current()
	at := slices.IndexFunc(all, func(r Request) bool { return r.ID == id && r.isFor(caller, terms) })
	switch {
	case at < 0:
		return fault.New(fault.ApprovalInvalid, "No such approval was asked for with this token and these arguments. Call again without approvalId to ask for one.")
	case all[at].Status == Pending:
		return fault.New(fault.ApprovalInvalid, "No admin has approved the request yet. Try again once one has.")
	case all[at].Status != Approved:
		return fault.New(fault.ApprovalInvalid, "The approval is %s. Call again without approvalId to ask for another.", all[at].Status)
	}
	all[at].Status = Used
	if err := s.save(all); err != nil {
		return err
	}
	if err := start(); err != nil {
		return errors.Join(err, s.save(before))
	}
	return nil
}
