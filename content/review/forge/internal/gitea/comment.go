package gitea

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// Gitea has no replies. It shows the comments on one line of a file as a
// conversation, so that is what names a thread: "line:path", with a line of the old side negative.
func threadAt(path string, line int64) string { return fmt.Sprintf("%d:%s", line, path) }

func (g *gitea) Comment(ctx context.Context, number int, p forge.Post) (string, error) {
	path, line := p.Path, int64(p.Line)
	if digits, file, isThread := strings.Cut(p.Thread, ":"); isThread {
		path = file
		line, _ = strconv.ParseInt(digits, 10, 64) // threadAt wrote it
	}
	if line == 0 {
		_, _, err := g.api(ctx).CreateIssueComment(g.owner, g.name, int64(number), sdk.CreateIssueCommentOption{Body: p.Body})
		if wire.Refused(err, http.StatusForbidden) { // the text of a review takes no scope beyond that of pushing
			review := sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, Body: p.Body}
			_, _, err = g.api(ctx).CreatePullReview(g.owner, g.name, int64(number), review)
		}
		return "", err
	}
	comment := sdk.CreatePullReviewComment{Path: path, Body: p.Body, NewLineNum: max(line, 0), OldLineNum: max(-line, 0)}
	review := sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, CommitID: p.Head, Comments: []sdk.CreatePullReviewComment{comment}}
	_, _, err := g.api(ctx).CreatePullReview(g.owner, g.name, int64(number), review)
	return threadAt(path, line), err
}

// lineComment says how its thread stands only if it is marked, since Gitea marks just the first of a conversation.
func lineComment(c *sdk.PullReviewComment) forge.Comment {
	line := int64(c.LineNum) - int64(c.OldLineNum)
	comment := forge.Comment{
		ID: fmt.Sprint(c.ID), Thread: threadAt(c.Path, line), Author: login(c.Reviewer), Body: c.Body, Time: c.Created,
		Path: c.Path, Line: int(max(line, -line)), OnOldSide: line < 0,
	}
	if c.Resolver != nil {
		comment.Resolved = new(true)
	}
	return comment
}

// Resolve is unsupported, since Gitea's API cannot resolve a conversation.
func (*gitea) Resolve(context.Context, int, string, bool) error { return errors.ErrUnsupported }
