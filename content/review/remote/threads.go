package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/threads"
)

const (
	// maxPostsPerRound keeps a long review from tripping a forge's limit on bursts of writes.
	maxPostsPerRound = 20
	// rereadThreads is how often threads are read without news. A forge does not count resolving one as an update.
	rereadThreads = 15 * time.Minute
)

// unposted returns the id of the next comment that a change's pull request lacks, or "".
func (s *Syncer) unposted(record ledger.Record) string {
	if s.forge == nil || record.Pull.Number == 0 {
		return ""
	}
	_, comment, _ := threads.Unposted(record.Threads)
	return comment.ID
}

// wantsThreads reports whether a pull request may have comments that its change lacks, and the budget has room to read them.
func (r *round) wantsThreads(id ledger.ID) bool {
	w := r.watchlist.get(id)
	if w.hasNewsSince(w.threadsAt) {
		return r.forge.Affords(forge.Awaited)
	}
	return time.Since(w.threadsAt) > rereadThreads && r.forge.Affords(forge.Routine)
}

// mirrorThreads takes in a pull request's new comments, and then posts the change's own.
// It reads first, so that a comment whose posting went unanswered is found and not posted again.
func (r *round) mirrorThreads(ctx context.Context, id ledger.ID) error {
	record, _ := r.site.Ledger.Get(id)
	if r.forge == nil || record.Pull.Number == 0 {
		return nil
	}
	if r.unposted(record) == "" && (!r.sweeps || record.Ending != "" || !r.wantsThreads(id)) {
		return nil
	}
	readAt := time.Now()
	feedback, err := answerTo(ctx, r, r.forge.Feedback, record.Pull.Number)
	if err == nil {
		err = r.service.TakeFeedback(id, &feedback)
	}
	if err != nil {
		return err
	}
	r.watchlist.update(id, func(w *watched) { w.threadsAt = readAt })
	for range maxPostsPerRound {
		post, comment := r.service.NextPost(id)
		if comment == "" {
			return nil
		}
		posted, err := r.post(ctx, record.Pull.Number, post)
		if err == nil {
			err = r.service.NotePosted(id, comment, posted)
		}
		if err != nil {
			return err
		}
	}
	r.again = true
	return nil
}

// post falls back to a comment on the whole pull request, whose text says what it is about,
// since a forge takes none on a line that the diff does not show.
func (r *round) post(ctx context.Context, number int, post forge.Post) (posted forge.Comment, err error) {
	err = r.ask(ctx, func(ctx context.Context) (err error) {
		posted.Thread, err = r.forge.Comment(ctx, number, post)
		if isRefusal(err) && (post.Line > 0 || post.Thread != "") {
			posted.Thread, err = r.forge.Comment(ctx, number, forge.Post{Body: post.Body})
		}
		if isRefusal(err) {
			return fmt.Errorf("could not comment on pull request %d; the token must be allowed to write comments: %w", number, err)
		}
		if err != nil || post.Resolved == nil || posted.Thread == "" {
			return err
		}
		if r.forge.Resolve(ctx, number, posted.Thread, *post.Resolved) == nil { // if not, the comment says so all the same
			posted.Resolved = post.Resolved
		}
		return nil
	})
	return posted, err
}

func isRefusal(err error) bool {
	_, is := errors.AsType[*forge.RefusedError](err)
	return is
}
