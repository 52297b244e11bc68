package gitea

import (
	"context"
	"net/http"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// Account takes the scope read:user. It gives the private address of an account that hides its own.
func (g *gitea) Account(ctx context.Context) (forge.Account, error) {
	user, _, err := g.api(ctx).GetMyUserInfo()
	if err != nil {
		return forge.Account{}, err
	}
	// An account is always shown its own address. A repository's lists show what others see.
	writers, _, err := g.api(ctx).GetAssignees(g.owner, g.name)
	if i := slices.IndexFunc(writers, func(writer *sdk.User) bool { return writer.ID == user.ID }); i >= 0 {
		user = writers[i]
	}
	return forge.Account{Name: user.UserName, Email: user.Email}, wire.Optional(err)
}

func (g *gitea) Permissions(ctx context.Context, name string) (found forge.Permissions, err error) {
	api := g.api(ctx)
	repository, _, err := api.GetRepo(g.owner, g.name)
	if err != nil {
		return found, err
	}
	if repository.Permissions != nil && !repository.Permissions.Push {
		found.Pushing = "The token's account may only read the repository. Give it write access."
	}
	if !repository.HasPullRequests {
		found.Lacking = append(found.Lacking, "The repository has pull requests turned off. Turn them on in its settings.")
	}
	_, _, err = api.ListRepoIssueComments(g.owner, g.name, sdk.ListIssueCommentOptions{ListOptions: sdk.ListOptions{Page: 1, PageSize: 1}})
	if wire.Refused(err, http.StatusForbidden) {
		found.Lacking = append(found.Lacking, `The token may not read comments. Make one with the scope "read:issue".`)
	} else if wire.Optional(err) != nil {
		return found, err
	}
	branch, _, err := api.GetRepoBranch(g.owner, g.name, name)
	if err == nil && branch.Protected && !branch.UserCanMerge {
		found.Merging = "Put the token's account on the branch's list of those who may merge."
	}
	return found, wire.Optional(err)
}

func (g *gitea) Webhooks(ctx context.Context) (hooks []forge.Webhook, err error) {
	for hook, err := range all(func(page sdk.ListOptions) ([]*sdk.Hook, *sdk.Response, error) {
		return g.api(ctx).ListRepoHooks(g.owner, g.name, sdk.ListHooksOptions{ListOptions: page})
	}) {
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, forge.Webhook{
			URL: hook.Config["url"], Active: hook.Active,
			Pushes: slices.Contains(hook.Events, "push"), PullRequests: slices.Contains(hook.Events, "pull_request"),
		})
	}
	return hooks, nil
}
