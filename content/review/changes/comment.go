package changes

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/threads"
)

// CommentInput starts a thread, or answers one.
type CommentInput struct {
	Target  `json:",embed"`
	Body    string `json:"body,omitzero" max:"10000"`
	Path    string `json:"path,omitzero" max:"1000" doc:"The file that a new thread is about."`
	Quote   string `json:"quote,omitzero" max:"2000" doc:"The passage that it is about."`
	Prefix  string `json:"prefix,omitzero" max:"200" doc:"The text just before a quote that occurs twice."`
	ReplyTo string `json:"replyTo,omitzero" doc:"A thread's id."`
	Resolve *bool  `json:"resolve,omitzero"`
}

// Commented is a thread with its newest comment.
type Commented struct {
	Change Info   `json:"change"`
	Thread Thread `json:"thread"`
}

// Comment adds to the conversation about a change, also after that has ended.
func (s *Service) Comment(ctx context.Context, caller *access.Caller, in CommentInput) (Commented, error) {
	return s.comment(ctx, caller, in, "")
}

// RequestInput says what a reviewer wants changed.
type RequestInput struct {
	Target `json:",embed"`
	Body   string `json:"body" min:"1" max:"10000"`
}

// Request hands a change back to its author, and takes back any approval.
func (s *Service) Request(ctx context.Context, caller *access.Caller, in RequestInput) (Commented, error) {
	if err := requirePerson(caller, "ask for changes to"); err != nil {
		return Commented{}, err
	}
	if _, _, err := s.findOpen(caller, in.Target); err != nil {
		return Commented{}, err
	}
	return s.comment(ctx, caller, CommentInput{Target: in.Target, Body: in.Body}, ledger.RequestsChanges)
}

func (s *Service) comment(ctx context.Context, caller *access.Caller, in CommentInput, act ledger.Act) (Commented, error) {
	r, err := s.find(caller, in.Target)
	in.Body = strings.TrimSpace(strings.ReplaceAll(in.Body, "\r\n", "\n"))
	if err = cmp.Or(s.Site.RequireWriter(), err, checkComment(in)); err != nil {
		return Commented{}, err
	}
	v, err := s.viewOf(ctx, caller, r)
	if fault.Is(err, fault.NotFound) { // its commits are gone
		v, err = s.Site.View(caller, "")
	}
	if err != nil {
		return Commented{}, err
	}
	var thread ledger.Thread
	if in.Path != "" || in.Quote != "" {
		thread, err = s.placeThread(v, in)
		if err != nil {
			return Commented{}, err
		}
	}
	comment := s.newComment(caller, r.ID, in.Body, act)
	var refusal error
	err = s.Site.Ledger.Update(r.ID, func(r *ledger.Record) {
		all := r.CopyOfThreads()
		at := slices.IndexFunc(all, func(t ledger.Thread) bool { return t.ID == in.ReplyTo && !isHidden(v, t.Path) })
		switch {
		case threads.Count(all) >= threads.MaxComments:
			refusal = fault.New(fault.TooLarge,
				"The change has %d comments, which is the limit. Go on in a new change.", threads.MaxComments)
			return
		case in.ReplyTo == "":
			thread.ID = strconv.Itoa(len(all) + 1)
			at, all = len(all), append(all, thread)
		case at < 0:
			refusal = fault.New(fault.NotFound,
				"The change %s has no thread %q. See `threads` in change_get.", r.ID, in.ReplyTo)
			return
		}
		threads.Add(&all[at], comment, in.Resolve)
		r.Threads, thread = all, all[at]
		if act == ledger.RequestsChanges {
			r.Objection, r.Approval, r.ForgeApproval = ledger.Objection{By: caller.Name}, ledger.Approval{}, ledger.Approval{}
		}
	})
	if err = cmp.Or(refusal, err); err != nil {
		return Commented{}, err
	}
	return Commented{Change: s.info(r.ID), Thread: shownThread(v, thread)}, nil
}

func checkComment(in CommentInput) error {
	switch {
	case in.ReplyTo != "" && (in.Path != "" || in.Quote != ""):
		return fault.New(fault.Validation,
			"A reply stays where its thread is. Leave out `path` and `quote`, or leave out `replyTo`.")
	case in.Body == "" && (in.ReplyTo == "" || in.Resolve == nil):
		return fault.New(fault.Validation, "The comment is empty. Give it a `body`.")
	}
	return nil
}

func (s *Service) newComment(caller *access.Caller, id ledger.ID, body string, act ledger.Act) ledger.Comment {
	role := ledger.Author
	if core.Reviews(caller) || caller.Name != id.Principal() {
		role = ledger.Reviewer
	}
	return ledger.Comment{
		ID: rand.Text(), Author: caller.Name, App: caller.App, Role: role, Body: body, Act: act, At: s.Site.Now().UTC(),
	}
}

// placeThread finds the item, and the passage of it, that a new thread is about.
func (s *Service) placeThread(v *core.View, in CommentInput) (ledger.Thread, error) {
	candidates, err := s.subjectsOf(v, cleanPath(in.Path))
	if err != nil {
		return ledger.Thread{}, err
	}
	if in.Quote == "" {
		return candidates[0], nil
	}
	var found []ledger.Thread
	for _, t := range candidates {
		if !v.MayReadFile(t.Path) {
			continue
		}
		var isThere bool
		t.Anchor, isThere = threads.Find(slices.Concat(textsOf(v.Snapshot, t), textsOf(v.Main, t)), in.Prefix, in.Quote)
		if isThere {
			found = append(found, t)
		}
	}
	switch {
	case len(found) == 0:
		return ledger.Thread{}, fault.New(fault.Validation,
			"The quoted words are not in %s. Copy them as they are written there.",
			cmp.Or(in.Path, "any file of the change"))
	case len(found) > 1 && in.Path == "":
		return ledger.Thread{}, fault.New(fault.Validation, "The quoted words are in %s and in %s. Name one with `path`.",
			found[0].Path, found[1].Path)
	}
	return found[0], nil
}

// subjectsOf returns a blank thread for each item that a name may mean; "" means all.
// A page that the change leaves alone can be commented on too, since that may be what is wrong.
func (s *Service) subjectsOf(v *core.View, name string) (subjects []ledger.Thread, err error) {
	if v.Change != nil {
		contents, err := s.contentsOf(v, v.MayReadFile)
		if err != nil {
			return nil, err
		}
		for _, item := range contents.Items {
			isMeant := name == "" || item.IsNamed(name) && !strings.HasPrefix(item.Path, name+"/")
			if isMeant && item.Path != "" {
				subjects = append(subjects, ledger.Thread{Path: item.Path, Entry: item.Entry})
			}
		}
	}
	switch e := v.AtFile(name); {
	case len(subjects) > 0 || name == "":
		return subjects, nil
	case !v.MayKnowOf(name):
	case e != nil:
		return []ledger.Thread{{Path: e.Path, Entry: e.ID}}, nil
	case core.KindOf(v.Snapshot, name) != "" && !v.State.Tree().File(name).Hash.IsZero():
		return []ledger.Thread{{Path: name}}, nil
	}
	return nil, fault.New(fault.NotFound,
		"Neither the change nor the site has %q. Give a file's path from the repository's root.", name)
}

// cleanPath reads a path as a shell completes it.
func cleanPath(typed string) string {
	if typed == "" {
		return ""
	}
	return path.Clean(typed)
}
