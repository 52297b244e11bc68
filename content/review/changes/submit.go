package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/review/buildcode"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/schema/value"
)

// SubmitInput asks for review. What it leaves out stays as an earlier call set it.
type SubmitInput struct {
	Target  `json:",embed"`
	Title   string                       `json:"title,omitzero" min:"1" max:"200"`
	Summary *string                      `json:"summary,omitzero" max:"10000"`
	Publish *bool                        `json:"publish,omitzero" doc:"false leaves drafts as drafts."`
	MergeAt value.Opt[entries.Timestamp] `json:"mergeAt,omitzero" doc:"Merge at this time, once approved."`
}

// Submission is the outcome of asking for review.
type Submission struct {
	Change     Info             `json:"change"`
	Published  []string         `json:"published"`
	Left       []LeftDraft      `json:"leftAsDrafts,omitempty"`
	Conflicts  []core.Conflict  `json:"conflicts,omitempty" doc:"Settle these with change_sync."`
	Findings   []check.Finding  `json:"findings,omitempty"`
	Held       []buildcode.Code `json:"held,omitempty" doc:"Code that a person must allow before the change is pushed."`
	Build      builds.State     `json:"build" doc:"change_build waits for the result."`
	References *core.References `json:"references,omitzero"`
	Notice     string           `json:"notice,omitzero"`
}

// LeftDraft is a draft that submitting could not publish.
type LeftDraft struct {
	Entry  string `json:"entry"`
	Reason string `json:"reason"`
}

// Submit publishes on a change's branch what it has drafted, and asks for review.
func (s *Service) Submit(ctx context.Context, caller *access.Caller, in SubmitInput) (out Submission, err error) {
	id, view, err := s.findOpen(caller, in.Target)
	if err != nil {
		return out, err
	}
	mergeAt, err := s.checkSubmission(id, view, in)
	if err != nil {
		return out, err
	}
	request := core.Request{Caller: caller, Tool: "change_submit", Change: string(id)}
	view, _, err = core.Write(ctx, s.Site, request, func(tx *core.Tx) (_ core.Reply[*core.View], err error) {
		out = Submission{}
		if in.Publish == nil || *in.Publish {
			err = publishDrafts(tx, &out)
		}
		return func(after *core.View) (*core.View, error) {
			out.References = tx.References(after).ForReply()
			return after, nil
		}, err
	})
	if err != nil {
		return out, err
	}
	var record ledger.Record
	err = s.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.Title, r.Summary = cmp.Or(in.Title, r.Title), *cmp.Or(in.Summary, &r.Summary)
		if !mergeAt.Equal(r.MergeAt) { // whoever approved did not agree to this time
			r.MergeAt, r.Approval = mergeAt, ledger.Approval{}
		}
		r.Submitted, r.Head, r.Notice = view.Branch.Head().String(), view.Branch.Head().String(), ""
		r.Objection.Answered = r.Objection.By != ""
		record = *r
	})
	if err != nil {
		return out, err
	}
	out.Build = s.startBuild(asSubmitted(view)).State
	if s.Remote != nil && s.Remote.Offer(ctx, id) != nil {
		out.Notice = "The remote is not up to date yet; Galley keeps trying. change_get gives the pull request once there is one."
	}
	out.Change, out.Conflicts, out.Findings = s.info(id), view.ShownConflicts(view.Conflicts), s.findings(view)
	out.Held, err = s.shownHeld(record, view)
	if len(out.Held) > 0 {
		out.Notice = fmt.Sprintf("The change adds the code in held, so it is not pushed until a person allows that, "+
			"in the console or with `galley change allow %s`. Ask for that, or take the code out and submit again.", id)
	}
	return out, err
}

// checkSubmission returns the time at which the change is then to be merged.
func (s *Service) checkSubmission(id ledger.ID, v *core.View, in SubmitInput) (time.Time, error) {
	r, _ := s.Site.Ledger.Get(id)
	if in.Title == "" && r.Title == "" {
		return r.MergeAt, fault.New(fault.Validation, "Give the change a `title` that tells the reviewer what it does.")
	}
	if err := requireEdits(id, v); err != nil || in.MergeAt.IsZero() {
		return r.MergeAt, err
	}
	if sent, given := in.MergeAt.Get(); given {
		return sent.Parse("mergeAt")
	}
	return time.Time{}, nil
}

func requireEdits(id ledger.ID, v *core.View) error {
	if edits, err := v.Branch.ChangesSince(v.Main.State); err != nil || len(edits) > 0 {
		return err
	}
	return fault.New(fault.Validation, "The change %s changes nothing. Write to it first, or close it.", id)
}

func publishDrafts(tx *core.Tx, out *Submission) error {
	for _, change := range snapshot.EntriesChanged(tx.Main, tx.Snapshot) {
		if !draftedHere(change.Old, change.New) {
			continue
		}
		e := change.New
		err := tx.Attempt(func() error {
			if err := cmp.Or(tx.Caller.RequireScope(access.ContentWrite), tx.Caller.RequireRole(access.Author, "publish an entry")); err != nil {
				return err
			}
			var in entries.PublishInput
			in.Target = entries.Target{Collection: e.Collection, ID: e.ID}
			if _, err := entries.Publish(tx, in); err != nil {
				return err
			}
			return tx.Refresh()
		})
		name := core.Withheld
		if tx.MayKnowOf(e.Path) || tx.Caller.HasScope(access.ContentWrite) && tx.SeesDrafts() { // as a write's own reply would
			name = tx.Entry(e.ID).Name()
		}
		if refusal, is := errors.AsType[*fault.Error](err); is {
			out.Left = append(out.Left, LeftDraft{name, refusal.Message})
		} else if err != nil {
			return err
		} else {
			out.Published = append(out.Published, name)
		}
	}
	return nil
}

// draftedHere reports whether a change has drafted an entry. It has not if it
// unpublished, restored or scheduled it, or edited a file that the site itself
// marks as a draft: nobody has said that those are ready.
func draftedHere(onMain, e *snapshot.Entry) bool {
	switch {
	case e == nil || e.Trashed != nil || !e.Record.ScheduledAt.IsZero():
		return false
	case onMain == nil:
		return e.Draft != nil || (e.Live() == nil && e.Record.PublishedAt.IsZero())
	case onMain.Trashed != nil, e.Live() == nil && onMain.File != nil:
		return false
	}
	return e.Draft != nil && e.DraftRevision().Hash() != onMain.DraftRevision().Hash()
}

// personsTitle names a branch after the first commit on it, if a person made that with Git. Otherwise it is "".
func personsTitle(live, branch *history.State) string {
	var first *history.Commit
	count, parting := 0, branch.Parting(live)
	for c, seq := range branch.Commits() {
		if seq <= parting {
			break
		}
		first, count = c, count+1
	}
	if first == nil {
		return ""
	}
	message, err := branch.Message(first)
	if err != nil || strings.Contains(message, "\nGalley-Tool: ") {
		return ""
	}
	subject, _, _ := strings.Cut(strings.ToValidUTF8(message, ""), "\n")
	if count > 1 {
		return fmt.Sprintf("%s, and %d more", subject, count-1)
	}
	return subject
}
