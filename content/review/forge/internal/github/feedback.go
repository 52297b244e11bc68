package github

import (
	"context"
	"fmt"
	"net/url"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// maxDeployments is how many of a commit's latest deployments are asked for a link.
const maxDeployments = 5

func (g *github) Feedback(ctx context.Context, number int) (forge.Feedback, error) {
	pull, err := g.Get(ctx, number)
	if err != nil {
		return forge.Feedback{}, err
	}
	notes := &review.Notes{Head: pull.HeadSHA, Page: pull.URL}
	for _, read := range []func(context.Context, int, *review.Notes) error{g.readComments, g.readReviews} {
		if err := read(ctx, number, notes); err != nil {
			return forge.Feedback{}, err
		}
	}
	if err := g.readChecks(ctx, notes); err != nil {
		return forge.Feedback{}, err
	}
	if err := wire.Optional(g.readDeployments(ctx, notes)); err != nil {
		return forge.Feedback{}, err
	}
	// A comment's author_association will not do: a member or collaborator may be a mere reader.
	return notes.Feedback(func(author string) (bool, error) {
		level, _, err := g.api.Repositories.GetPermissionLevel(ctx, g.owner, g.name, url.PathEscape(author))
		return level.GetPermission() == "admin" || level.GetPermission() == "write", wire.Optional(err)
	})
}

func (g *github) readComments(ctx context.Context, number int, notes *review.Notes) error {
	for c, err := range g.api.Issues.ListCommentsIter(ctx, g.owner, g.name, number, &sdk.IssueListCommentsOptions{ListOptions: fullPages}) {
		if err != nil {
			return err
		}
		notes.Comment(forge.Comment{ID: fmt.Sprint(c.GetID()), Author: c.GetUser().GetLogin(), Body: c.GetBody(), Time: c.GetCreatedAt().Time})
	}
	for c, err := range g.api.PullRequests.ListCommentsIter(ctx, g.owner, g.name, number, &sdk.PullRequestListCommentsOptions{ListOptions: fullPages}) {
		if err != nil {
			return err
		}
		notes.Comment(lineComment(c))
	}
	return nil
}

func (g *github) readReviews(ctx context.Context, number int, notes *review.Notes) error {
	for r, err := range g.api.PullRequests.ListReviewsIter(ctx, g.owner, g.name, number, new(fullPages)) {
		if err != nil {
			return err
		}
		author := r.GetUser().GetLogin()
		switch r.GetState() {
		case "PENDING":
			continue
		case "APPROVED":
			notes.Approve(author, r.GetCommitID())
		case "CHANGES_REQUESTED":
			notes.RequestChanges(author)
		case "DISMISSED":
			notes.Withdraw(author)
		}
		notes.Comment(forge.Comment{ID: fmt.Sprint("review-", r.GetID()), Author: author, Body: r.GetBody(), Time: r.GetSubmittedAt().Time})
	}
	return nil
}

func (g *github) readDeployments(ctx context.Context, notes *review.Notes) error {
	deployments, _, err := g.api.Repositories.ListDeployments(ctx, g.owner, g.name,
		&sdk.DeploymentsListOptions{SHA: notes.Head, ListOptions: sdk.ListOptions{PerPage: maxDeployments}})
	if err != nil {
		return err
	}
	for _, deployment := range deployments {
		latest, _, err := g.api.Repositories.ListDeploymentStatuses(ctx, g.owner, g.name, deployment.GetID(), &sdk.ListOptions{PerPage: 1})
		if err != nil {
			return err
		}
		if len(latest) > 0 && latest[0].GetState() == "success" {
			notes.Preview(latest[0].GetEnvironmentURL())
		}
	}
	return nil
}
