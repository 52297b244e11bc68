package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/repo/odb"
)

// call makes one call to the forge, unless its rate limit is used up.
func (s *Syncer) call(ctx context.Context, call func(context.Context) error) error {
	if limit := s.limited.Load(); limit != nil && time.Now().Before(limit.RetryAt) {
		return limit
	}
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	err := call(ctx)
	if limit, is := errors.AsType[*forge.RateLimitError](err); is {
		s.limited.Store(limit)
	}
	return err
}

// ask is call for a round, in which one outage spares the forge all further calls.
func (r *round) ask(ctx context.Context, call func(context.Context) error) error {
	if r.forgeOutage != nil {
		return r.forgeOutage
	}
	err := r.call(ctx, call)
	if !isRefusal(err) {
		r.forgeOutage = as(ForgeFailed, err)
	}
	return as(ForgeFailed, err)
}

// answerTo is ask for a call that takes one argument and has a result.
func answerTo[In, Out any](ctx context.Context, r *round, call func(context.Context, In) (Out, error),
	in In) (out Out, err error) {
	err = r.ask(ctx, func(ctx context.Context) error {
		out, err = call(ctx, in)
		return err
	})
	return out, err
}

func (s *Syncer) proposal(id ledger.ID) forge.Proposal {
	return forge.Proposal{Head: core.BranchOf(id), Base: s.site.Branch, Fork: s.forkPath}
}

func (r *round) findPull(ctx context.Context, id ledger.ID) (*forge.PullRequest, error) {
	if r.forge == nil {
		return nil, nil
	}
	return answerTo(ctx, r, r.forge.Find, r.proposal(id).Source())
}

func (r *round) getPull(ctx context.Context, record ledger.Record) (*forge.PullRequest, error) {
	if r.forge == nil || record.Pull.Number == 0 {
		return nil, nil
	}
	r.polled++
	return answerTo(ctx, r, r.forge.Get, record.Pull.Number)
}

// notePull records a branch that was found on the remote. The description of
// its pull request stays as it is until the change gives cause for another.
func (r *round) notePull(id ledger.ID, head odb.Hash, pull *forge.PullRequest) error {
	record, _ := r.site.Ledger.Get(id)
	record.Pushed = head.String()
	if pull != nil {
		record.Pull = ledger.Pull{Number: pull.Number, URL: pull.URL}
		if !pull.Draft && record.Submitted == "" {
			record.Submitted = record.Pushed
		}
		if p, _, err := r.described(record, pull); err == nil && record.Title == "" {
			record.Pull.Described = digestOf(p)
		}
	}
	return r.site.Ledger.Update(id, func(now *ledger.Record) {
		now.Pushed, now.Pull, now.Submitted = record.Pushed, record.Pull, cmp.Or(now.Submitted, record.Submitted)
	})
}

// described returns what a pull request, which may be nil, should say, and the commit that this is true of.
func (r *round) described(record ledger.Record, pull *forge.PullRequest) (forge.Proposal, string, error) {
	change, head, err := r.service.Describe(record)
	if r.isPublic { // anyone could open it
		change.Build.PreviewURL = ""
	}
	p := r.proposal(record.ID)
	p.Title, p.Body = describe.Title(change), describe.Body(change, r.kind())
	p.Draft = !change.Submitted && (pull == nil || pull.Draft) // a reviewer may have marked it ready
	return p, head, err
}

func digestOf(p forge.Proposal) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %t", p.Title, p.Body, p.Draft))
	return hex.EncodeToString(sum[:16])
}

// present opens the pull request of a pushed change, or brings it up to date.
func (r *round) present(ctx context.Context, id ledger.ID, pull *forge.PullRequest) error {
	record, _ := r.site.Ledger.Get(id)
	if r.forge == nil || record.Pushed == "" {
		return nil
	}
	p, head, err := r.described(record, pull)
	if err != nil || head != record.Pushed || digestOf(p) == record.Pull.Described {
		return err
	}
	now := record.Pull
	err = r.ask(ctx, func(ctx context.Context) (err error) {
		if pull == nil {
			pull, err = r.forge.Open(ctx, p)
			if err != nil || !pull.Existed { // which nobody can have approved
				now.MergeAt = record.MergeAt
				return err
			}
		}
		err = r.forge.Update(ctx, pull.Number, p)
		if err != nil || record.MergeAt.Equal(now.MergeAt) {
			return err
		}
		feedback, err := r.forge.Feedback(ctx, pull.Number)
		now.MergeAt, now.Unaware = record.MergeAt, approvalsOf(record, &feedback)
		return err
	})
	if err != nil {
		return err
	}
	now.Number, now.URL, now.Described = pull.Number, pull.URL, digestOf(p)
	return r.site.Ledger.Update(id, func(record *ledger.Record) { record.Pull = now })
}

// Holds is false for a fork, whose branches the origin's CI does not trust.
func (s *Syncer) Holds() bool { return s.offered == s.origin }

// Feedback implements [changes.Remote].
func (s *Syncer) Feedback(ctx context.Context, r ledger.Record) (feedback *forge.Feedback, err error) {
	if s.forge == nil || r.Pull.Number == 0 {
		return nil, nil
	}
	err = s.call(ctx, func(ctx context.Context) error {
		found, err := s.forge.Feedback(ctx, r.Pull.Number)
		if err == nil {
			found.Checks = slices.DeleteFunc(found.Checks, isOwn)
			feedback = &found
		}
		return err
	})
	return feedback, err
}

// kind is that of the forge, as given or as its address says.
func (s *Syncer) kind() forge.Kind {
	options := s.options.Forge
	options.Remote = s.address
	return options.ResolvedKind()
}
