package gitlab

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"strings"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

const (
	draftPrefix = "Draft: "
	// needsRebase is the status of a branch that cannot be fast-forwarded to. Taking its base in mends that too.
	needsRebase = "need_rebase"
)

// source returns the fork at a path or, for "", the project itself.
func (g *gitlab) source(ctx context.Context, fork string) (*sdk.Project, error) {
	project, _, err := g.api.Projects.GetProject(cmp.Or(fork, g.project), nil, sdk.WithContext(ctx))
	return project, err
}

func (g *gitlab) Find(ctx context.Context, head string) (*forge.PullRequest, error) {
	fork, branch := forge.SplitSource(head)
	source, err := g.source(ctx, fork)
	if err != nil {
		return nil, err
	}
	filter := &sdk.ListProjectMergeRequestsOptions{SourceBranch: &branch, State: new("all"), OrderBy: new("created_at"), Sort: new("desc"), ListOptions: fullPages}
	for request, err := range sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.BasicMergeRequest, *sdk.Response, error) {
		return g.api.MergeRequests.ListProjectMergeRequests(g.project, filter, page, sdk.WithContext(ctx))
	}) {
		if err != nil {
			return nil, err
		}
		if request.SourceProjectID == source.ID {
			return convert(request), nil
		}
	}
	return nil, nil
}

func (g *gitlab) Updates(ctx context.Context) iter.Seq2[forge.Update, error] {
	filter := &sdk.ListProjectMergeRequestsOptions{State: new("all"), OrderBy: new("updated_at"), Sort: new("desc")}
	requests := sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.BasicMergeRequest, *sdk.Response, error) {
		return g.api.MergeRequests.ListProjectMergeRequests(g.project, filter, page, sdk.WithContext(ctx))
	})
	return review.Updates(requests, func(request *sdk.BasicMergeRequest) forge.Update {
		return forge.Update{Number: int(request.IID), At: orZero(request.UpdatedAt)}
	})
}

func (g *gitlab) get(ctx context.Context, number int) (*sdk.MergeRequest, error) {
	request, _, err := g.api.MergeRequests.GetMergeRequest(g.project, int64(number), nil, sdk.WithContext(ctx))
	return request, err
}

func (g *gitlab) Get(ctx context.Context, number int) (*forge.PullRequest, error) {
	request, err := g.get(ctx, number)
	if err != nil {
		return nil, err
	}
	return convert(&request.BasicMergeRequest), nil
}

// Open posts to the project that holds the branch, as GitLab wants for a fork.
func (g *gitlab) Open(ctx context.Context, p forge.Proposal) (*forge.PullRequest, error) {
	source, err := g.source(ctx, p.Fork)
	if err != nil {
		return nil, err
	}
	options := &sdk.CreateMergeRequestOptions{SourceBranch: &p.Head, TargetBranch: &p.Base, Title: new(review.Title(p, draftPrefix)), Description: &p.Body}
	target := source
	if p.Fork != "" {
		target, err = g.source(ctx, "")
		if err != nil {
			return nil, err
		}
	}
	options.TargetProjectID = &target.ID
	request, _, err := g.api.MergeRequests.CreateMergeRequest(source.ID, options, sdk.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	return convert(&request.BasicMergeRequest), nil
}

func (g *gitlab) Update(ctx context.Context, number int, p forge.Proposal) error {
	return g.update(ctx, number, sdk.UpdateMergeRequestOptions{Title: new(review.Title(p, draftPrefix)), Description: &p.Body})
}

func (g *gitlab) Close(ctx context.Context, number int) error {
	return g.update(ctx, number, sdk.UpdateMergeRequestOptions{StateEvent: new("close")})
}

func (g *gitlab) update(ctx context.Context, number int, options sdk.UpdateMergeRequestOptions) error {
	_, _, err := g.api.MergeRequests.UpdateMergeRequest(g.project, int64(number), &options, sdk.WithContext(ctx))
	return err
}

// Merge leaves the method to the project, and squashes where that is its default.
func (g *gitlab) Merge(ctx context.Context, number int, headSHA string) error {
	project, err := g.source(ctx, "")
	if err != nil {
		return err
	}
	options := &sdk.AcceptMergeRequestOptions{SHA: &headSHA}
	if project.SquashOption == sdk.SquashOptionAlways || project.SquashOption == sdk.SquashOptionDefaultOn {
		options.Squash = new(true)
	}
	if project.MergeTrainsEnabled {
		err = g.board(ctx, number, options)
	} else {
		_, _, err = g.api.MergeRequests.AcceptMergeRequest(g.project, int64(number), options, sdk.WithContext(ctx))
	}
	if _, unauthorized := errors.AsType[*forge.CredentialsError](err); unauthorized { // The token has just read the project.
		return &forge.RefusedError{Status: http.StatusForbidden, Reason: "this token's role is not allowed to merge into the branch"}
	}
	if wire.Refused(err, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusUnprocessableEntity) {
		return g.explain(ctx, number, err)
	}
	return err
}

// explain looks up why a merge was refused: the reply gives no reason, but the request does.
func (g *gitlab) explain(ctx context.Context, number int, refusal error) error {
	request, err := g.get(ctx, number)
	switch {
	case err != nil, request.DetailedMergeStatus == "mergeable":
		return refusal
	case request.DetailedMergeStatus == needsRebase:
		return forge.ErrBehind
	}
	status := strings.ReplaceAll(request.DetailedMergeStatus, "_", " ")
	return &forge.RefusedError{Status: http.StatusMethodNotAllowed, Reason: "the merge request's status is: " + status}
}

// board puts a request on the merge train.
func (g *gitlab) board(ctx context.Context, number int, merge *sdk.AcceptMergeRequestOptions) error {
	isAboard, err := g.Queued(ctx, number)
	if err == nil && !isAboard {
		options := &sdk.AddMergeRequestToMergeTrainOptions{SHA: merge.SHA, Squash: merge.Squash}
		_, _, err = g.api.MergeTrains.AddMergeRequestToMergeTrain(g.project, int64(number), options, sdk.WithContext(ctx))
	}
	return cmp.Or(err, forge.ErrQueued)
}

func (g *gitlab) Queued(ctx context.Context, number int) (bool, error) {
	_, _, err := g.api.MergeTrains.GetMergeRequestOnAMergeTrain(g.project, int64(number), sdk.WithContext(ctx))
	return err == nil, wire.Optional(err)
}

func convert(request *sdk.BasicMergeRequest) *forge.PullRequest {
	found := &forge.PullRequest{Number: int(request.IID), URL: request.WebURL, State: forge.Open, Draft: request.Draft, HeadSHA: request.SHA}
	switch status := request.DetailedMergeStatus; {
	case request.State == "merged": // A fast-forward makes neither kind of commit.
		found.State, found.MergeCommit = forge.Merged, cmp.Or(request.MergeCommitSHA, request.SquashCommitSHA, request.SHA)
	case request.State == "closed":
		found.State = forge.Closed
	case status == needsRebase:
		found.Mergeable, found.Behind = new(true), true
	case status != "checking" && status != "unchecked" && status != "preparing":
		found.Mergeable = new(!request.HasConflicts && status != "conflict")
	}
	return found
}

var statusStates = map[forge.CheckState]sdk.BuildStateValue{forge.Pending: sdk.Running, forge.Passed: sdk.Success, forge.Failed: sdk.Failed}

// SetStatus posts to the project that holds the branch, since a merge request goes by that one's pipeline.
func (g *gitlab) SetStatus(ctx context.Context, s forge.Status) error {
	status := &sdk.SetCommitStatusOptions{State: statusStates[s.State], Ref: &s.Branch, Name: new(forge.StatusName), Description: &s.Description}
	if s.URL != "" {
		status.TargetURL = &s.URL
	}
	_, _, err := g.api.Commits.SetCommitStatus(cmp.Or(s.Fork, g.project), s.Commit, status, sdk.WithContext(ctx))
	if wire.Refused(err, http.StatusBadRequest) && strings.Contains(err.Error(), "Cannot transition status") {
		return nil // it is running already
	}
	return err
}
