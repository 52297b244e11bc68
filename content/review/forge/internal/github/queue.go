package github

import (
	"cmp"
	"context"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
)

// REST knows nothing of merge queues.
const (
	enqueueMutation = `mutation($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { clientMutationId }
}`
	queuedQuery = `query($id: ID!) { node(id: $id) { ... on PullRequest { isInMergeQueue } } }`
)

// enqueue returns forge.ErrQueued once the request is in the queue.
func (g *github) enqueue(ctx context.Context, pull *sdk.PullRequest, headSHA string) error {
	isQueued, err := g.isQueued(ctx, pull)
	if err == nil && !isQueued {
		_, err = graphQL[struct{}](ctx, g, enqueueMutation, map[string]string{"id": pull.GetNodeID(), "head": headSHA})
	}
	return cmp.Or(err, forge.ErrQueued)
}

func (g *github) Queued(ctx context.Context, number int) (bool, error) {
	pull, _, err := g.api.PullRequests.Get(ctx, g.owner, g.name, number)
	if err != nil {
		return false, err
	}
	return g.isQueued(ctx, pull)
}

func (g *github) isQueued(ctx context.Context, pull *sdk.PullRequest) (bool, error) {
	type answer struct{ Node struct{ IsInMergeQueue bool } }
	data, err := graphQL[answer](ctx, g, queuedQuery, map[string]string{"id": pull.GetNodeID()})
	return data.Node.IsInMergeQueue, err
}
