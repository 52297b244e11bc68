package changes

import (
	"slices"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/threads"
)

// TakeFeedback brings a change's threads and verdict in step with its pull request.
func (s *Service) TakeFeedback(id ledger.ID, feedback *forge.Feedback) error {
	v, viewErr := s.ownView(id)
	place := func(c forge.Comment) ledger.Thread {
		t := ledger.Thread{Path: c.Path}
		if viewErr != nil { // it has ended
			return t
		}
		if e := v.AtFile(c.Path); e != nil {
			t.Entry = e.ID
		}
		if feedback.HeadSHA == v.Branch.Head().String() && !c.OnOldSide {
			t.Anchor = threads.AtLine(core.PlainText(v.Branch, c.Path), c.Line)
		}
		return t
	}
	return s.Site.Ledger.Update(id, func(r *ledger.Record) {
		var speakers []string
		r.Threads, speakers = threads.Take(r.CopyOfThreads(), feedback.Comments, place)
		for _, name := range feedback.ChangesRequested {
			// A forge keeps a request standing, so one that has been answered is renewed by further words.
			if !slices.Contains(r.ForgeObjectors, name) || slices.Contains(speakers, name) {
				r.Objection, r.Approval = ledger.Objection{By: name, OnForge: true}, ledger.Approval{}
			}
		}
		if r.Objection.OnForge && len(feedback.ChangesRequested) == 0 {
			r.Objection = ledger.Objection{}
		}
		r.ForgeObjectors, r.ForgeApproval = feedback.ChangesRequested, ledger.Approval{}
		if len(feedback.Approvals) > 0 && len(feedback.ChangesRequested) == 0 && (r.Objection.By == "" || r.Objection.Answered) {
			r.ForgeApproval = ledger.Approval{By: feedback.Approvals[0], Head: feedback.HeadSHA}
		}
	})
}

// NextPost returns the oldest comment of a change that its pull request lacks, and the comment's id; "" if there is none.
func (s *Service) NextPost(id ledger.ID) (post forge.Post, comment string) {
	r, _ := s.Site.Ledger.Get(id)
	t, c, found := threads.Unposted(r.Threads)
	if !found {
		return post, ""
	}
	line := 0
	if v, err := s.ownView(id); err == nil && r.Pushed == v.Branch.Head().String() {
		now := shownThread(v, t)
		t.Path, line = now.Path, threads.LineOf(now.Anchor, core.PlainText(v.Branch, now.Path))
	}
	if t.Path != "" && !mayBeMailed(s.Site.Live(), t.Path) {
		t.Anchor = ledger.Anchor{}
	}
	return threads.PostOf(t, c, r.Pushed, line), c.ID
}

// NotePosted records that a comment is on the pull request.
func (s *Service) NotePosted(id ledger.ID, comment string, posted forge.Comment) error {
	return s.Site.Ledger.Update(id, func(r *ledger.Record) {
		r.Threads = r.CopyOfThreads()
		threads.NotePosted(r.Threads, comment, posted)
	})
}
