package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/forge"
)

const (
	// checksStart is how long CI is given to report on a push, before having no checks counts as passing them.
	checksStart = 30 * time.Second
	// leastProgress is how often one due change is read however low the budget is.
	leastProgress = time.Minute
	maxNamed      = 200
)

// Obstacle implements [changes.Remote]. It never says "none" from memory.
func (s *Syncer) Obstacle(ctx context.Context, r ledger.Record, head string) (string, error) {
	isApprovedHere := r.Approval.Head == head
	isPresented := r.Pushed == head && r.Pull.Number != 0
	switch {
	case s.forge == nil && isApprovedHere:
		return "", nil
	case !isApprovedHere && (s.forge == nil || !isPresented || !r.Pull.MergeAt.Equal(r.MergeAt)):
		return changes.NotApproved, nil
	case !isPresented:
		return "The forge does not have its last commit yet, so no check has run there.", nil
	case !s.affordsAsking(r, head):
		return cmp.Or(r.Blocked, "Galley has yet to ask the forge about it, so as to stay within its request budget."), nil
	case r.Queued == head:
		return s.queueObstacle(ctx, r)
	}
	askedAt := time.Now()
	feedback, err := s.Feedback(ctx, r)
	if err != nil {
		return "", fault.New(fault.Busy, "Its approvals and checks cannot be read: %v.", err)
	}
	obstacle, needsPerson := s.judge(r, head, feedback)
	s.watchlist.update(r.ID, func(w *watched) {
		w.stalled, w.stalledAt = "", askedAt
		if needsPerson {
			w.stalled = head + r.Approval.Head
		}
	})
	return obstacle, nil
}

// affordsAsking gives way for a change that waits for a person, until there is a sign of one.
func (s *Syncer) affordsAsking(r ledger.Record, head string) bool {
	w := s.watchlist.get(r.ID)
	if w.stalled == head+r.Approval.Head && !w.hasNewsSince(w.stalledAt) {
		return s.forge.Affords(forge.Routine)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.site.Now()
	if !s.forge.Affords(forge.Awaited) && now.Sub(s.askedOfDueAt) < leastProgress {
		return false
	}
	s.askedOfDueAt = now
	return true
}

// judge says what in the forge's feedback keeps head from merging by itself, and whether time alone cannot mend that.
func (s *Syncer) judge(r ledger.Record, head string, feedback *forge.Feedback) (obstacle string, needsPerson bool) {
	failed, pending := checksIn(feedback, forge.Failed), checksIn(feedback, forge.Pending)
	switch {
	case feedback.HeadSHA != head:
		return "The forge has another commit as its last.", false
	case len(feedback.ChangesRequested) > 0:
		return "Changes are requested by " + named(feedback.ChangesRequested) + ".", true
	case r.Approval.Head != head && !slices.ContainsFunc(approvalsOf(r, feedback), isAware(r)):
		return changes.NotApproved, true
	case len(failed) > 0:
		return "These checks have failed: " + named(failed) + ".", true
	case feedback.ChecksError != "":
		return "Its checks cannot be read, so they have not passed. " + feedback.ChecksError, true
	case len(pending) > 0:
		return "These checks have not finished: " + named(pending) + ".", false
	case len(feedback.Checks) == 0 && s.site.Now().Sub(s.watchlist.get(r.ID).pushedAt) < checksStart:
		return "It has just been pushed, and its checks may not have started.", false
	}
	return "", false
}

func checksIn(feedback *forge.Feedback, state forge.CheckState) (names []string) {
	for _, check := range feedback.Checks {
		if check.State == state {
			names = append(names, check.Name)
		}
	}
	return names
}

func named(names []string) string { return inert.Line(strings.Join(names, ", "), maxNamed) }

// approvalsOf returns the approvals of a change as it is pushed, each as "name@commit".
// One that was given before Galley took the live branch in still holds, since the change itself is the same.
func approvalsOf(r ledger.Record, feedback *forge.Feedback) (approvals []string) {
	for name, commit := range feedback.Approved {
		if commit == feedback.HeadSHA || slices.Contains(r.Updated.Before(feedback.HeadSHA), commit) {
			approvals = append(approvals, name+"@"+commit)
		}
	}
	slices.Sort(approvals)
	return approvals
}

// isAware tells the approvals that were given after the description announced the time of the merge.
func isAware(r ledger.Record) func(approval string) bool {
	return func(approval string) bool { return !slices.Contains(r.Pull.Unaware, approval) }
}

// queueObstacle keeps a commit that a merge queue has dropped from being queued, and built, again and again.
func (s *Syncer) queueObstacle(ctx context.Context, r ledger.Record) (string, error) {
	var isQueued bool
	err := s.call(ctx, func(ctx context.Context) (err error) {
		isQueued, err = s.forge.Queued(ctx, r.Pull.Number)
		return err
	})
	switch {
	case err != nil:
		return "", fault.New(fault.Busy, "The merge queue cannot be read: %v.", err)
	case isQueued:
		return inQueue, nil
	}
	return "It has left the forge's merge queue. If its checks failed there, correct the change, or merge it by hand.", nil
}

const inQueue = "It is in the forge's merge queue, and merges when its turn comes."

// Merge implements [changes.Remote].
func (s *Syncer) Merge(ctx context.Context, id ledger.ID, head string) error {
	if s.forge == nil {
		return fault.New(fault.Conflict, "%s is protected, and Galley has no token for the forge. Merge %s there, or set GALLEY_FORGE_TOKEN.",
			s.site.Branch, core.BranchOf(id))
	}
	if err := s.site.Ledger.Update(id, func(r *ledger.Record) { r.Submitted = head }); err != nil {
		return err
	}
	trouble := s.Offer(ctx, id)
	r, _ := s.site.Ledger.Get(id)
	if slices.Contains(r.Updated.Before(r.Pushed), head) {
		return s.tookLiveIn(id)
	}
	if r.Pushed != head || r.Pull.Number == 0 {
		if trouble == nil {
			trouble = errors.New("it holds code that waits for `galley change allow`, or has just moved on")
		}
		return fault.New(fault.Conflict, "The forge does not have %s as you read it: %v", id, trouble)
	}
	err := s.call(ctx, func(ctx context.Context) error { return s.forge.Merge(ctx, r.Pull.Number, head) })
	switch {
	case errors.Is(err, forge.ErrBehind):
		return s.bringUpToDate(ctx, id, head)
	case errors.Is(err, forge.ErrQueued):
		err = s.site.Ledger.Update(id, func(r *ledger.Record) { r.Queued = head })
		return cmp.Or(err, error(fault.New(fault.Busy, "%s is not merged yet. %s", id, inQueue)))
	case err != nil:
		return fault.New(fault.Conflict, "%s was not merged: %v. See %s.", id, err, r.Pull.URL)
	}
	trouble = s.Offer(ctx, id)
	if s.site.OpenBranch(id) != nil {
		return fault.New(fault.Busy, "The forge has merged %s, and this site has yet to follow (%v). See `galley status`.", id, trouble)
	}
	return nil
}

// bringUpToDate takes the live branch into a head that the forge calls behind, and returns why it is not merged.
func (s *Syncer) bringUpToDate(ctx context.Context, id ledger.ID, head string) error {
	s.watchlist.update(id, func(w *watched) { w.needsLive = head })
	trouble := s.Offer(ctx, id)
	if r, _ := s.site.Ledger.Get(id); r.Pushed != head {
		return s.tookLiveIn(id)
	}
	return fault.New(fault.Conflict, "%s was not merged: %v, and %s could not be taken in (%v).",
		id, forge.ErrBehind, s.site.Branch, cmp.Or(trouble, errors.New("try change_sync")))
}

func (s *Syncer) tookLiveIn(id ledger.ID) error {
	return fault.New(fault.Busy, "The forge merges %s only with %s in it, so Galley has taken that in. It can merge once its checks have run again.",
		id, s.site.Branch)
}
