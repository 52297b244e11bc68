package gitea

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
)

func (g *gitea) Feedback(ctx context.Context, number int) (forge.Feedback, error) {
	api, index := g.api(ctx), int64(number)
	pull, _, err := api.GetPullRequest(g.owner, g.name, index)
	if err != nil {
		return forge.Feedback{}, err
	}
	notes := &review.Notes{Head: convert(pull).HeadSHA, Page: pull.HTMLURL}
	for _, read := range []func(*sdk.Client, int64, *review.Notes) error{g.readComments, g.readReviews, g.readStatuses} {
		if err := read(api, index, notes); err != nil {
			return forge.Feedback{}, err
		}
	}
	// Only an administrator may ask for someone's permission, but anyone for who can be assigned.
	writers, _, err := api.GetAssignees(g.owner, g.name)
	if err != nil {
		return forge.Feedback{}, err
	}
	return notes.Feedback(func(author string) (bool, error) {
		return slices.ContainsFunc(writers, func(writer *sdk.User) bool { return login(writer) == author }), nil
	})
}

func (g *gitea) readComments(api *sdk.Client, index int64, notes *review.Notes) error {
	for comment, err := range all(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return api.ListIssueComments(g.owner, g.name, index, sdk.ListIssueCommentOptions{ListOptions: page})
	}) {
		if err != nil {
			return err
		}
		notes.Comment(forge.Comment{ID: fmt.Sprint(comment.ID), Author: login(comment.Poster), Body: comment.Body, Time: comment.Created})
	}
	return nil
}

func (g *gitea) readReviews(api *sdk.Client, index int64, notes *review.Notes) error {
	for r, err := range all(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return api.ListPullReviews(g.owner, g.name, index, sdk.ListPullReviewsOptions{ListOptions: page})
	}) {
		if err != nil {
			return err
		}
		if r.State == sdk.ReviewStatePending {
			continue
		}
		author := login(r.Reviewer)
		notes.Comment(forge.Comment{ID: fmt.Sprint("review-", r.ID), Author: author, Body: r.Body, Time: r.Submitted})
		switch {
		case r.State == sdk.ReviewStateApproved && r.Official && !r.Dismissed:
			notes.Approve(author, r.CommitID)
		case r.State == sdk.ReviewStateRequestChanges && !r.Dismissed:
			notes.RequestChanges(author)
		case r.State == sdk.ReviewStateApproved, r.State == sdk.ReviewStateRequestChanges:
			notes.Withdraw(author)
		}
		if r.CodeCommentsCount == 0 {
			continue
		}
		comments, _, err := api.ListPullReviewComments(g.owner, g.name, index, r.ID)
		if err != nil {
			return err
		}
		for _, comment := range comments {
			notes.Comment(lineComment(comment))
		}
	}
	return nil
}

// readStatuses picks the latest of each check itself: the SDK cannot page the combined status.
func (g *gitea) readStatuses(api *sdk.Client, _ int64, notes *review.Notes) error {
	latest := map[string]*sdk.Status{}
	for status, err := range all(func(page sdk.ListOptions) ([]*sdk.Status, *sdk.Response, error) {
		return api.ListStatuses(g.owner, g.name, notes.Head, sdk.ListStatusesOption{ListOptions: page})
	}) {
		if err != nil {
			return err
		}
		if known := latest[status.Context]; known == nil || status.ID > known.ID {
			latest[status.Context] = status
		}
	}
	root, err := url.Parse(g.root)
	if err != nil {
		return err
	}
	for _, status := range latest {
		link := status.TargetURL
		if strings.HasPrefix(link, "/") { // Gitea's own Actions give a path.
			link = root.Scheme + "://" + root.Host + link
		}
		notes.Check(status.Context, string(status.State), link)
	}
	return nil
}
