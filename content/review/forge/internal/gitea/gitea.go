// Package gitea speaks to Gitea and Forgejo.
package gitea

import (
	"context"
	"iter"
	"net/http"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// pageSize is the most that a server gives by default. It may be set to give less.
const pageSize = 50

type gitea struct {
	wire.HubWebhooks
	*wire.Budget
	root, owner, name, token string
	http                     *http.Client
}

// New returns the repository owner/name of the server at root.
func New(root, owner, name, token string, budget *wire.Budget) forge.Forge {
	return &gitea{Budget: budget, root: root, owner: owner, name: name, token: token, http: wire.Client(wire.Fixed(token), budget)}
}

// api makes a client for each call, because the SDK keeps the context in its client.
func (g *gitea) api(ctx context.Context) *sdk.Client {
	// Only the version check can fail, and the empty version turns it off.
	client, _ := sdk.NewClient(g.root, sdk.SetHTTPClient(g.http), sdk.SetContext(ctx), sdk.SetGiteaVersion(""))
	return client
}

func (g *gitea) GitCredentials(context.Context) (user, password string, err error) {
	return "galley", g.token, nil
}

func (g *gitea) Repository(ctx context.Context, name string) (forge.Repository, error) {
	api := g.api(ctx)
	repository, _, err := api.GetRepo(g.owner, g.name)
	if err != nil {
		return forge.Repository{}, err
	}
	found := forge.Repository{Public: !repository.Private}
	branch, _, err := api.GetRepoBranch(g.owner, g.name, name)
	if wire.Refused(err, http.StatusNotFound) {
		return found, nil
	} else if err != nil || !branch.Protected {
		return found, err
	}
	found.Protected = !branch.UserCanPush
	if branch.EffectiveBranchProtectionName == "" { // Only an administrator is told the rule.
		return found, nil
	}
	rule, _, err := api.GetBranchProtection(g.owner, g.name, branch.EffectiveBranchProtectionName)
	found.RequiresSignatures = err == nil && rule.RequireSignedCommits
	return found, wire.Optional(err)
}

// all walks a list. It goes by the total, because not every list has a Link header.
func all[T any](list func(sdk.ListOptions) ([]T, *sdk.Response, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page, seen := 1, 0; ; page++ {
			items, reply, err := list(sdk.ListOptions{Page: page, PageSize: pageSize})
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			seen += len(items)
			total, _ := strconv.Atoi(reply.Header.Get("X-Total-Count"))
			if len(items) == 0 || (seen >= total && reply.NextPage == 0) {
				return
			}
		}
	}
}
