package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// CloseInput names a change to give up.
type CloseInput struct {
	Target `json:",embed"`
	Reason string `json:"reason,omitzero" max:"2000"`
}

// Close ends a change without merging it. Its branch moves to [core.ClosedFolder].
func (s *Service) Close(ctx context.Context, caller *access.Caller, in CloseInput) (Result, error) {
	id, _, err := s.findOpen(caller, in.Target)
	if err != nil {
		return Result{}, err
	}
	reason := s.newComment(caller, id, strings.TrimSpace(in.Reason), ledger.Closes)
	err = s.close(ctx, id, ending{by: caller.Name, reason: reason})
	return Result{Change: s.info(id)}, err
}

// NoteClosed is Close on the word of the remote.
func (s *Service) NoteClosed(ctx context.Context, id ledger.ID) error {
	return s.close(ctx, id, ending{by: onTheForge})
}

func (s *Service) close(ctx context.Context, id ledger.ID, how ending) error {
	return s.end(ctx, id, ledger.Closed, func(m *core.Move, e *ending) error {
		branch := m.OpenBranch(id)
		if branch == nil {
			return hasEnded(id)
		}
		*e = how
		return s.keep(m, id, branch)
	})
}

// onTheForge stands for whoever ended a change there.
const onTheForge = "someone on the remote"

// ending is what there is to record of the end of a change.
type ending struct {
	by     string
	merge  *ledger.Merge
	reason ledger.Comment
}

// noteLanding finds how Git or a forge merged a branch.
func (e *ending) noteLanding(live, branch *history.State, r ledger.Record) {
	if merge, found := landing(live, branch, r); found {
		e.merge, e.by = &merge, cmp.Or(merge.By, e.by)
	}
}

func (e *ending) addTo(r *ledger.Record) {
	r.EndedBy, r.CloseReason, r.Readers = e.by, e.reason.Body, nil
	r.Notice, r.Caution = "", ""
	if e.merge != nil {
		r.AddMerge(*e.merge)
	}
	if r.CloseReason != "" && r.Pull.Number != 0 { // as a comment, it reaches those who review on the forge
		said := ledger.Thread{ID: strconv.Itoa(len(r.Threads) + 1), Resolved: true, Comments: []ledger.Comment{e.reason}}
		r.Threads = append(slices.Clone(r.Threads), said)
	}
}

// keep saves a branch's commits from Git's housekeeping.
func (s *Service) keep(m *core.Move, id ledger.ID, branch *history.State) error {
	if m.Live().State.Includes(branch) {
		return nil
	}
	name := core.ClosedFolder + string(id)
	kept, err := s.Site.Dir().Branch(name)
	if err != nil || kept == branch.Head() {
		return err
	}
	if !kept.IsZero() { // it has been closed before
		name = fmt.Sprintf("%s-%.7s", name, branch.Head())
	}
	return m.Update(name, branch.Committed())
}

// NoteMerged ends a change that the remote has merged up to a commit. What was
// written to it after that goes on as a new change.
func (s *Service) NoteMerged(ctx context.Context, id ledger.ID, upTo odb.Hash) error {
	var sequel ledger.ID

	err := s.end(ctx, id, ledger.Merged, func(m *core.Move, e *ending) error {
		sequel, e.by = "", onTheForge
		live, branch := m.Live().State.Committed(), m.Branches()[core.BranchOf(id)]
		if merged, err := m.Load(upTo); err == nil {
			r, _ := s.Site.Ledger.Get(id)
			e.noteLanding(live, merged, r)
		}
		if branch == nil || core.Landed(live, branch) {
			return nil
		}
		if err := s.keep(m, id, branch); err != nil { // not all of it is there, word for word
			return err
		}
		merged, err := m.Load(upTo)
		if err != nil || merged.Includes(branch) {
			return err
		}
		merge := &core.FileMerge{}
		note := s.Site.Note(nil, "change_sync", "Carry over what was written to "+string(id)+" while it was merged")
		for tip := range branch.Commits() {
			note.Author = tip.Author
			break
		}
		rest, err := live.Replay(merged, branch, note, merge.IntoLive)
		if err != nil || rest == live {
			return err
		}
		if len(merge.Conflicts) > 0 { // as it stands, the branch shows them as conflicts
			rest = branch.Committed()
		}
		sequel = m.NextChange(id.Principal())
		return m.Update(core.BranchOf(sequel), rest)
	})
	if err != nil || sequel == "" {
		return err
	}
	was, _ := s.Site.Ledger.Get(id)
	return s.Site.Ledger.Update(sequel, func(r *ledger.Record) {
		r.Direct, r.Allowed = was.Direct, was.Allowed
		r.Notice = "These edits were written to " + string(id) + " too late for its merge. Submit them again."
	})
}

// end deletes a change's branch, in one step with what last does, and records how it ended.
func (s *Service) end(ctx context.Context, id ledger.ID, how ledger.Ending, last func(*core.Move, *ending) error) error {
	s.ending.Lock()
	defer s.ending.Unlock()
	s.Site.Ledger.Reserve(id)
	var branch *history.State
	var lingers bool
	var ended ending
	err := s.Site.Move(ctx, func(m *core.Move) error {
		branch = m.Branches()[core.BranchOf(id)]
		ended = ending{}
		err := last(m, &ended)
		lingers = err == nil && m.Update(core.BranchOf(id), nil) != nil
		return err
	})
	if err != nil {
		return err
	}
	return s.Site.Ledger.Update(id, func(r *ledger.Record) {
		if r.Ending == "" {
			r.Ending, r.EndedAt = how, s.Site.Now().UTC()
			ended.addTo(r)
		}
		r.Lingers = lingers
		if branch != nil {
			r.Head = branch.Head().String()
		}
	})
}

var errReopened = errors.New("the change is open after all")

// Settle brings the ledger in step with what people have done with Git, and
// deletes the branches of changes that have ended.
func (s *Service) Settle(ctx context.Context) (err error) {
	for _, id := range s.IDs() {
		if failure := s.settle(ctx, id); !errors.Is(failure, errReopened) {
			err = errors.Join(err, failure)
		}
	}
	for id := range s.analyses.Range {
		if s.Site.OpenBranch(ledger.ID(id.(string))) == nil {
			s.analyses.Delete(id)
		}
	}
	return errors.Join(err, s.Site.Ledger.Prune())
}

func (s *Service) settle(ctx context.Context, id ledger.ID) error {
	s.ending.Lock()
	r, _ := s.Site.Ledger.Get(id)
	if open := s.Site.OpenBranch(id); open != nil {
		defer s.ending.Unlock()
		return s.Site.Ledger.Update(id, func(r *ledger.Record) {
			if r.Ending != "" { // a person has brought the branch back
				kept := ledger.Review{App: r.App, Threads: r.Threads, Merges: r.Merges}
				*r = ledger.Record{ID: id, Title: r.Title, Summary: r.Summary, Review: kept}
			}
			if r.Title == "" && r.Direct && r.Pushed == "" {
				r.Title = personsTitle(s.Site.Live().State, open)
			}
			r.Head = open.Head().String()
		})
	}
	s.ending.Unlock()
	how := ledger.Merged
	if s.Site.Branches()[core.BranchOf(id)] == nil {
		if r.Ending != "" && !r.Lingers {
			return nil
		}
		if r.Head == r.Start || !s.HasLanded(ctx, r.Head) {
			how = ledger.Closed
		}
	} else if r.Lingers && s.Site.Dir().Head().Branch == core.BranchOf(id) {
		return nil
	}
	return s.end(ctx, id, how, func(m *core.Move, e *ending) error {
		if m.OpenBranch(id) != nil {
			return errReopened
		}
		branch, live := m.Branches()[core.BranchOf(id)], m.Live().State.Committed()
		if branch == nil && how == ledger.Merged {
			branch, _ = m.Load(plumbing.NewHash(r.Head)) // without it there is no diff to keep
		}
		if r.Pushed != "" {
			e.by = onTheForge
		}
		if branch != nil && r.Ending == "" {
			e.noteLanding(live, branch, r)
		}
		return nil
	})
}

// HasLanded reports whether a commit's edits are on the live branch. One that is gone has not.
func (s *Service) HasLanded(ctx context.Context, commit string) (landed bool) {
	err := s.Site.Move(ctx, func(m *core.Move) error {
		state, err := m.Load(plumbing.NewHash(commit))
		landed = err == nil && core.Landed(m.Live().State, state)
		return err
	})
	return err == nil && landed
}
