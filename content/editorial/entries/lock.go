package entries

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/locks"
)

// LockOverride lets a write pass another user's edit lock, which stays in place.
type LockOverride struct {
	OverrideLock bool `json:"overrideLock,omitzero"`
}

// Holder is who has an entry open for editing.
type Holder struct {
	UserID     string    `json:"userId"`
	UserName   string    `json:"userName"`
	AcquiredAt core.Time `json:"acquiredAt"`
	ExpiresAt  core.Time `json:"expiresAt"`
}

func holderOf(lease *locks.Lease) *Holder {
	return &Holder{lease.UserID, lease.UserName, core.TimeOf(lease.AcquiredAt), core.TimeOf(lease.ExpiresAt)}
}

func leaseOn(v *core.View, e *snapshot.Entry) (*locks.Lease, error) {
	if !v.Collection(e.Collection).LocksEdits() {
		return nil, nil
	}
	return locks.On(v.Site, e.ID)
}

// CheckLock refuses a write to an entry that another user holds, and renews the caller's own lock.
func (o LockOverride) CheckLock(tx *core.Tx, e *snapshot.Entry) error {
	lease, err := leaseOn(&tx.View, e)
	switch {
	case lease == nil:
		return err
	case lease.UserID == tx.Caller.ID:
		tx.AfterCommit(func() error { return renewOwn(tx, e.ID) })
		return nil
	case o.OverrideLock:
		return nil
	}
	holder := holderOf(lease)
	return fault.New(fault.EntryLocked, "%s has %s open for editing, until %s unless they go on. Wait, or pass overrideLock: true to write all the same.",
		holder.UserName, e.Name(), holder.ExpiresAt).With(holder)
}

func renewOwn(tx *core.Tx, id string) error {
	_, err := locks.Update(tx.Site, id, func(running *locks.Lease) *locks.Lease {
		if running == nil || running.UserID != tx.Caller.ID {
			return running
		}
		return running.Renewed(tx.Now)
	})
	return err
}

// LockState says who holds an entry.
type LockState struct {
	Enabled      bool    `json:"enabled"`
	Holder       *Holder `json:"holder"`
	HeldByCaller bool    `json:"heldByCaller"`
	Room         bool    `json:"room" doc:"Always false: there are no co-editing sessions."`
}

// findLock returns an entry that the caller may edit, and the lease on it.
func findLock(v *core.View, target Target) (*snapshot.Entry, *locks.Lease, error) {
	e, err := Find(v, target)
	if err != nil {
		return nil, nil, err
	}
	if err := requireRights(v, e, access.Contributor, "lock"); err != nil {
		return nil, nil, err
	}
	lease, err := leaseOn(v, e)
	return e, lease, err
}

func lockState(v *core.View, e *snapshot.Entry, lease *locks.Lease) LockState {
	state := LockState{Enabled: v.Collection(e.Collection).LocksEdits()}
	if lease != nil {
		state.Holder, state.HeldByCaller = holderOf(lease), lease.UserID == v.Caller.ID
	}
	return state
}

// GetLock says who holds an entry.
func GetLock(v *core.View, target Target) (LockState, error) {
	e, lease, err := findLock(v, target)
	if err != nil {
		return LockState{}, err
	}
	return lockState(v, e, lease), nil
}

// UnlockInput names the entry to let go of.
type UnlockInput struct {
	Target `json:",embed"`
	Token  string `json:"token,omitzero" max:"200" doc:"Any text that tells your editors apart."`
}

// LockInput names the entry to hold.
type LockInput struct {
	UnlockInput `json:",embed"`
	Takeover    bool `json:"takeover,omitzero" doc:"Take the lock from whoever has it."`
}

// Lock takes or renews the lock on an entry, unless someone else has it.
func Lock(tx *core.Tx, in LockInput) (core.Reply[LockState], error) {
	e, _, err := findLock(&tx.View, in.Target)
	if err != nil {
		return nil, err
	}
	if !tx.Collection(e.Collection).LocksEdits() {
		return core.Returns(LockState{}), nil
	}
	take := func(running *locks.Lease) *locks.Lease {
		lease := locks.Lease{UserID: tx.Caller.ID, UserName: tx.Caller.ShownName(), AcquiredAt: tx.Now, Token: in.Token}
		switch {
		case running != nil && running.UserID == tx.Caller.ID:
			lease.AcquiredAt = running.AcquiredAt
		case running != nil && !in.Takeover:
			return running
		}
		return lease.Renewed(tx.Now)
	}
	return func(*core.View) (LockState, error) {
		lease, err := locks.Update(tx.Site, e.ID, take)
		return lockState(&tx.View, e, lease), err
	}, nil
}

// Unlocked says whether the caller had the lock.
type Unlocked struct {
	Released bool `json:"released"`
}

// Unlock ends the caller's own lock on an entry.
func Unlock(tx *core.Tx, in UnlockInput) (core.Reply[Unlocked], error) {
	e, _, err := findLock(&tx.View, in.Target)
	if err != nil {
		return nil, err
	}
	return func(*core.View) (result Unlocked, err error) {
		_, err = locks.Update(tx.Site, e.ID, func(running *locks.Lease) *locks.Lease {
			result.Released = running != nil && running.UserID == tx.Caller.ID && (in.Token == "" || in.Token == running.Token)
			if result.Released {
				return nil
			}
			return running
		})
		return result, err
	}, nil
}
