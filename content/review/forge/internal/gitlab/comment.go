package gitlab

import (
	"cmp"
	"context"
	"fmt"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
)

// Comment starts a discussion, or adds a note to one.
func (g *gitlab) Comment(ctx context.Context, number int, p forge.Post) (string, error) {
	within, discussions := sdk.WithContext(ctx), g.api.Discussions
	if p.Thread != "" {
		note := &sdk.AddMergeRequestDiscussionNoteOptions{Body: &p.Body}
		_, _, err := discussions.AddMergeRequestDiscussionNote(g.project, int64(number), p.Thread, note, within)
		return p.Thread, err
	}
	options := &sdk.CreateMergeRequestDiscussionOptions{Body: &p.Body}
	if p.Line > 0 {
		request, err := g.get(ctx, number)
		if err != nil {
			return "", err
		}
		options.Position = &sdk.PositionOptions{
			BaseSHA: &request.DiffRefs.BaseSha, StartSHA: &request.DiffRefs.StartSha, HeadSHA: &p.Head,
			PositionType: new("text"), OldPath: &p.Path, NewPath: &p.Path, NewLine: new(int64(p.Line)),
		}
	}
	made, _, err := discussions.CreateMergeRequestDiscussion(g.project, int64(number), options, within)
	return orZero(made).ID, err
}

// Resolve matters here, since a project may refuse to merge while a discussion is open.
func (g *gitlab) Resolve(ctx context.Context, number int, thread string, resolved bool) error {
	options := &sdk.ResolveMergeRequestDiscussionOptions{Resolved: &resolved}
	_, _, err := g.api.Discussions.ResolveMergeRequestDiscussion(g.project, int64(number), thread, options, sdk.WithContext(ctx))
	return err
}

func (r *reading) readNotes() error {
	options := &sdk.ListMergeRequestDiscussionsOptions{ListOptions: fullPages}
	for discussion, err := range sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.Discussion, *sdk.Response, error) {
		return r.api.Discussions.ListMergeRequestDiscussions(r.project, r.request.IID, options, page, r.within)
	}) {
		if err != nil {
			return err
		}
		for _, note := range discussion.Notes {
			r.readNote(discussion.ID, note)
		}
	}
	return nil
}

func (r *reading) readNote(discussion string, note *sdk.Note) {
	author, at, place := note.Author.Username, orZero(note.CreatedAt), orZero(note.Position)
	r.userIDs[author] = note.Author.ID
	if note.System && note.Body == "approved this merge request" && at.After(r.approvedAt[author]) {
		r.approvedAt[author] = at
	}
	if note.System || note.Internal {
		return
	}
	comment := forge.Comment{
		ID: fmt.Sprint(note.ID), Thread: discussion, Author: author, Body: note.Body, Time: at,
		Path: cmp.Or(place.NewPath, place.OldPath), Line: int(cmp.Or(place.NewLine, place.OldLine)),
		OnOldSide: note.Position != nil && place.NewLine == 0,
	}
	if note.Resolvable {
		comment.Resolved = &note.Resolved
	}
	r.Notes.Comment(comment)
}
