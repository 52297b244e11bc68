package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
)

// Comment names a thread by its first comment. Only comments on lines have threads.
func (g *github) Comment(ctx context.Context, number int, p forge.Post) (string, error) {
	if first, err := strconv.ParseInt(p.Thread, 10, 64); err == nil {
		_, _, err = g.api.PullRequests.CreateCommentInReplyTo(ctx, g.owner, g.name, number, p.Body, first)
		return p.Thread, err
	}
	if p.Line == 0 {
		_, _, err := g.api.Issues.CreateComment(ctx, g.owner, g.name, number, sdk.IssueCommentRequest{Body: p.Body})
		return "", err
	}
	request := sdk.CreatePullRequestCommentRequest{Body: p.Body, CommitID: p.Head, Path: p.Path, Line: &p.Line, Side: new("RIGHT")}
	made, _, err := g.api.PullRequests.CreateComment(ctx, g.owner, g.name, number, request)
	return fmt.Sprint(made.GetID()), err
}

func lineComment(c *sdk.PullRequestComment) forge.Comment {
	return forge.Comment{
		ID: fmt.Sprint("line-", c.GetID()), Thread: fmt.Sprint(cmp.Or(c.GetInReplyTo(), c.GetID())),
		Author: c.GetUser().GetLogin(), Body: c.GetBody(), Time: c.GetCreatedAt().Time,
		Path: c.GetPath(), Line: cmp.Or(c.GetLine(), c.GetOriginalLine()), OnOldSide: c.GetSide() == "LEFT" || c.Line == nil,
	}
}

// Resolve is unsupported, since GitHub's REST API cannot resolve a conversation.
func (*github) Resolve(context.Context, int, string, bool) error { return errors.ErrUnsupported }
