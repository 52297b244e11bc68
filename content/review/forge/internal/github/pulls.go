package github

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// REST cannot change whether a request is a draft.
const (
	markReady = `mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }`
	markDraft = `mutation($id: ID!) { convertPullRequestToDraft(input: {pullRequestId: $id}) { clientMutationId } }`
)

func (g *github) Find(ctx context.Context, head string) (*forge.PullRequest, error) {
	// Without an owner GitHub ignores the filter.
	fork, branch := forge.SplitSource(head)
	owner := forge.OwnerOf(fork)
	filter := &sdk.PullRequestListOptions{State: "all", Head: cmp.Or(owner, g.owner) + ":" + branch, Sort: "created", Direction: "desc", ListOptions: fullPages}
	for pull, err := range g.api.PullRequests.ListIter(ctx, g.owner, g.name, filter) {
		if err != nil {
			return nil, err
		}
		inFork := pull.GetHead().GetRepo().GetID() != pull.GetBase().GetRepo().GetID()
		if pull.GetHead().GetRef() == branch && inFork == (owner != "") {
			return convert(pull), nil
		}
	}
	return nil, nil
}

func (g *github) Get(ctx context.Context, number int) (*forge.PullRequest, error) {
	pull, _, err := g.api.PullRequests.Get(ctx, g.owner, g.name, number)
	if err != nil {
		return nil, err
	}
	return convert(pull), nil
}

func (g *github) Updates(ctx context.Context) iter.Seq2[forge.Update, error] {
	filter := &sdk.PullRequestListOptions{State: "all", Sort: "updated", Direction: "desc", ListOptions: latest}
	return review.Updates(g.api.PullRequests.ListIter(ctx, g.owner, g.name, filter), func(pull *sdk.PullRequest) forge.Update {
		return forge.Update{Number: pull.GetNumber(), At: pull.GetUpdatedAt().Time}
	})
}

func (g *github) Open(ctx context.Context, p forge.Proposal) (*forge.PullRequest, error) {
	request := sdk.CreatePullRequest{Head: p.Head, Base: p.Base, Title: &p.Title, Body: &p.Body, Draft: &p.Draft}
	if p.Fork != "" {
		owner := forge.OwnerOf(p.Fork)
		request.Head = owner + ":" + p.Head
		if strings.EqualFold(owner, g.owner) { // The owner alone would name the repository itself.
			request.HeadRepo = &p.Fork
		}
		if g.app != nil { // Only the fork's owner can let maintainers push, which is the default.
			request.MaintainerCanModify = new(false)
		}
	}
	pull, _, err := g.api.PullRequests.Create(ctx, g.owner, g.name, request)
	if p.Draft && lacksDrafts(err) {
		p.Draft = false
		return g.Open(ctx, p)
	} else if err != nil {
		return nil, err
	}
	return convert(pull), nil
}

// lacksDrafts recognises a private repository whose plan has no draft pull requests.
func lacksDrafts(err error) bool {
	return err != nil && strings.Contains(err.Error(), "Draft pull requests are not supported")
}

func (g *github) Update(ctx context.Context, number int, p forge.Proposal) error {
	pull, _, err := g.api.PullRequests.Edit(ctx, g.owner, g.name, number, &sdk.PullRequest{Title: &p.Title, Body: &p.Body})
	if err != nil || pull.GetDraft() == p.Draft || pull.GetState() != "open" {
		return err
	}
	mutation := markReady
	if p.Draft {
		mutation = markDraft
	}
	_, err = graphQL[struct{}](ctx, g, mutation, map[string]string{"id": pull.GetNodeID()})
	if lacksDrafts(err) {
		return nil
	}
	return err
}

func (g *github) Close(ctx context.Context, number int) error {
	_, _, err := g.api.PullRequests.Edit(ctx, g.owner, g.name, number, &sdk.PullRequest{State: new("closed")})
	return err
}

func (g *github) Merge(ctx context.Context, number int, headSHA string) error {
	pull, _, err := g.api.PullRequests.Get(ctx, g.owner, g.name, number)
	if err != nil {
		return err
	}
	rules, err := g.rules(ctx, pull.GetBase().GetRef())
	if err != nil {
		return err
	}
	if len(rules.methods) == 0 {
		return &forge.RefusedError{Status: http.StatusMethodNotAllowed, Reason: "the repository's settings and the branch's rules have no way to merge in common"}
	}
	if rules.hasQueue {
		return g.enqueue(ctx, pull, headSHA)
	}
	options := &sdk.PullRequestOptions{SHA: headSHA, MergeMethod: string(rules.methods[0])}
	_, _, err = g.api.PullRequests.Merge(ctx, g.owner, g.name, number, "", options)
	switch {
	case wire.RefusedFor(err, "merge queue"): // Classic protection shows its queue in no other way on every GitHub.
		return g.enqueue(ctx, pull, headSHA)
	case wire.Refused(err, http.StatusMethodNotAllowed) && convert(pull).Behind:
		return forge.ErrBehind
	}
	return err
}

func convert(pull *sdk.PullRequest) *forge.PullRequest {
	found := &forge.PullRequest{Number: pull.GetNumber(), URL: pull.GetHTMLURL(), State: forge.Open, Draft: pull.GetDraft(), HeadSHA: pull.GetHead().GetSHA()}
	switch {
	case pull.MergedAt != nil: // Lists lack "merged", and until now merge_commit_sha was a trial merge.
		found.State, found.MergeCommit = forge.Merged, pull.GetMergeCommitSHA()
	case pull.GetState() == "closed":
		found.State = forge.Closed
	default:
		found.Mergeable, found.Behind = pull.Mergeable, pull.GetMergeableState() == "behind"
	}
	return found
}
