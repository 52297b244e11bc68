// Package transfer exports a site as a package, and imports one into an empty
// site. An operation goes in steps that its caller drives, and is saved after
// each, so any process can go on with it.
package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/oklog/ulid/v2"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/accounts/audit"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/base/statefile"
	"github.com/galley-cms/galley/content/compose/publishing"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
)

const (
	exportLifetime = 7 * 24 * time.Hour
	// importLifetime is how long an import waits to be started.
	importLifetime = 24 * time.Hour
	// maxHeld is how many packages of each kind are kept. A further one makes the oldest expire.
	maxHeld = 10
	// maxListed is how many operations of each kind are remembered.
	maxListed = 100
)

// Service runs a site's exports and imports. It is safe on any goroutine.
type Service struct {
	Approvals *approval.Store
	// Keys sign what an import brings.
	Keys *publishing.Keyring

	site     *core.Site
	accounts *accounts.Store
	dir      disk.Private

	mu         sync.Mutex
	operations map[string]*operation
	// starting is held to put up the fence.
	starting sync.Mutex
}

// operation is a record with what this process has made of it.
type operation struct {
	dir disk.Private
	// saved is guarded by the Service's lock.
	saved record
	// turn is held for a step, and guards the rest.
	turn     sync.Mutex
	parcel   *parcel.Parcel
	importer assembly.Importer
}

// work holds the package and all else that goes when the operation is over.
func (op *operation) work(name string) disk.Private { return op.dir.In("work", name) }

const recordFile = "operation.json"

// Open reads the operations in the site's state directory, and puts the fence
// back up if an import was under way.
func Open(site *core.Site, users *accounts.Store) (s *Service, err error) {
	s = &Service{
		Keys: &publishing.Keyring{StateDir: site.StateDir, Disk: site.Disk()}, site: site, accounts: users,
		dir: site.State().In("transfer"), operations: map[string]*operation{},
	}
	s.Approvals, err = approval.Open(s.dir, site.Now, users.Audit)
	if err != nil {
		return nil, err
	}
	found, _ := os.ReadDir(s.dir.Path("operations")) // most sites have none
	for _, entry := range found {
		op := &operation{dir: s.dir.In("operations", entry.Name())}
		text, err := os.ReadFile(op.dir.Path(recordFile))
		if errors.Is(err, fs.ErrNotExist) { // a crash came before its first save
			err = os.RemoveAll(op.dir.Dir)
		} else if err == nil {
			err, s.operations[entry.Name()] = json.Unmarshal(text, &op.saved), op
		}
		if err != nil {
			return nil, fmt.Errorf("read the transfer in %s; remove that folder to give it up: %w", op.dir.Dir, err)
		}
		if op.saved.fences() {
			site.SetFence(op.saved.ID)
		}
	}
	s.Sweep()
	return s, nil
}

// begin returns a new operation, which its first save makes known.
func (s *Service) begin(kind Kind, state State, lifetime time.Duration) (*operation, record) {
	id, now := ulid.Make().String(), s.site.Now()
	return &operation{dir: s.dir.In("operations", id)},
		record{Operation: Operation{ID: id, Kind: kind, State: state, CreatedAt: core.TimeOf(now), ExpiresAt: core.TimeOrNull(now.Add(lifetime))}}
}

// save makes r the operation's record, durably, and moves the fence to match.
func (s *Service) save(op *operation, r *record) error {
	r.UpdatedAt = core.TimeOf(s.site.Now())
	if err := statefile.Save(op.dir, recordFile, r); err != nil {
		return err
	}
	s.mu.Lock()
	if r.fences() {
		s.site.SetFence(r.ID)
	} else if op.saved.fences() {
		s.site.SetFence("")
	}
	op.saved, s.operations[r.ID] = *r, op
	s.mu.Unlock()
	if r.needsFiles() {
		return nil
	}
	op.parcel, op.importer = nil, nil
	return os.RemoveAll(op.work("").Dir)
}

// recordOf returns an operation's record as it stands by now.
func (s *Service) recordOf(op *operation) record {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := op.saved
	if r.needsFiles() && r.ExpiresAt != nil && *r.ExpiresAt <= core.TimeOf(s.site.Now()) {
		r.State = Expired
	}
	return r
}

// find returns an operation to a caller who has one of the scopes, or started
// it by an approval. Others are not told whether it exists.
func (s *Service) find(caller *access.Caller, kind Kind, id string, scopes ...access.Scope) (*operation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	op := s.operations[id]
	found := op != nil && op.saved.Kind == kind
	if err := caller.RequireScope(scopes...); err != nil && (!found || !op.saved.Grantee.is(caller)) {
		return nil, err
	}
	if !found {
		return nil, fault.New(fault.OperationNotFound, "There is no %s %.70q.", kind, id)
	}
	return op, nil
}

func (g grantee) is(caller *access.Caller) bool {
	return g.TokenID != "" && g == grantee{caller.ID, caller.TokenID}
}

// hold is find for a step. It waits for any other step of the operation, and the caller must unlock its turn.
func (s *Service) hold(caller *access.Caller, kind Kind, id string, scopes ...access.Scope) (*operation, record, error) {
	op, err := s.find(caller, kind, id, scopes...)
	if err != nil {
		return nil, record{}, err
	}
	op.turn.Lock()
	return op, s.recordOf(op), nil
}

// open returns the operation's package. Call it in the operation's turn.
func (op *operation) open() (_ *parcel.Parcel, err error) {
	if op.parcel == nil {
		op.parcel, err = parcel.Open(op.work("package"))
	}
	return op.parcel, err
}

// advance saves the outcome of a step. After trouble that may pass, the operation stays as it was.
func (s *Service) advance(ctx context.Context, op *operation, r *record, step func(*record) error) error {
	next := *r
	err := step(&next)
	known, isFault := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		*r = next
	case ctx.Err() != nil || !isFault || known.Code == fault.Busy || known.Code == fault.Storage:
		return err
	default:
		r.State, r.Error = Failed, &Failure{known.Code, known.Message}
	}
	return s.save(op, r)
}

// authorize runs start for a caller who has the scope, or else an approval. An
// import moves the live branch, so a token whose writes are reviewed always needs one.
func (s *Service) authorize(caller *access.Caller, scope access.Scope, terms approval.Terms, approvalID string, start func(grantee) error) error {
	switch {
	case caller.HasScope(scope) && (caller.Direct || terms.Action != string(Import)):
		return start(grantee{})
	case caller.TokenID == "":
		return cmp.Or(caller.RequireScope(scope), error(fault.New(fault.InsufficientPermissions, "Your writes are reviewed, and an import cannot be. Run `galley site import`, or `galley mcp --direct`.")))
	case approvalID == "":
		return s.Approvals.Ask(caller, terms)
	}
	return s.Approvals.Use(caller, terms, approvalID, func() error { return start(grantee{caller.ID, caller.TokenID}) })
}

func (s *Service) note(caller *access.Caller, action, id string) {
	if err := s.accounts.Audit.Append(audit.Event{Actor: caller.Name, Action: "transfer." + action, Target: id}); err != nil {
		s.site.Log.Warn("could not write to the audit log", "error", err)
	}
}
