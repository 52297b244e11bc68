package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// Account gives the address that the account has chosen for commits. The SDK's type for a user lacks it.
func (g *gitlab) Account(ctx context.Context) (forge.Account, error) {
	request, err := g.api.NewRequest(http.MethodGet, "user", nil, []sdk.RequestOptionFunc{sdk.WithContext(ctx)})
	if err != nil {
		return forge.Account{}, err
	}
	var user struct {
		Username    string `json:"username"`
		Email       string `json:"email"`
		CommitEmail string `json:"commit_email"`
	}
	_, err = g.api.Do(request, &user)
	return forge.Account{Name: user.Username, Email: cmp.Or(user.CommitEmail, user.Email)}, err
}

func (g *gitlab) Permissions(ctx context.Context, name string) (found forge.Permissions, err error) {
	token, _, err := g.api.PersonalAccessTokens.GetSinglePersonalAccessToken(sdk.WithContext(ctx))
	switch {
	case wire.Refused(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound):
		found.Untried = []string{"This kind of token does not tell its scopes."}
	case err != nil:
		return found, err
	case !slices.Contains(token.Scopes, "api"):
		found.Lacking = append(found.Lacking, `The token lacks the scope "api". Make one that has it.`)
	}
	branch, _, err := g.api.Branches.GetBranch(g.project, name, sdk.WithContext(ctx))
	if err != nil {
		return found, wire.Optional(err)
	}
	project, err := g.source(ctx, "")
	if err != nil {
		return found, err
	}
	access := orZero(project.Permissions)
	role := max(orZero(access.ProjectAccess).AccessLevel, orZero(access.GroupAccess).AccessLevel)
	switch {
	case role == sdk.NoPermissions: // It may come from a group that the project is shared with.
		found.Untried = append(found.Untried, "GitLab does not tell the token's role in this project.")
	case role < sdk.DeveloperPermissions:
		found.Pushing = "The token's role may not push or open merge requests. Give it the role Developer."
	case role == sdk.DeveloperPermissions && branch.Protected && !branch.DevelopersCanMerge:
		found.Merging = `Put the token's account or its role under "Allowed to merge" for the branch.`
	}
	return found, nil
}

func (g *gitlab) Webhooks(ctx context.Context) (hooks []forge.Webhook, err error) {
	options := &sdk.ListProjectHooksOptions{ListOptions: fullPages}
	for hook, err := range sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.ProjectHook, *sdk.Response, error) {
		return g.api.Projects.ListProjectHooks(g.project, options, page, sdk.WithContext(ctx))
	}) {
		if err != nil {
			return nil, err
		}
		found := forge.Webhook{URL: hook.URL, Active: true, Pushes: hook.PushEvents, PullRequests: hook.MergeRequestsEvents}
		if hook.AlertStatus == "disabled" || hook.AlertStatus == "temporarily_disabled" {
			found.Failure = "GitLab has disabled it after failed deliveries"
		}
		hooks = append(hooks, found)
	}
	return hooks, nil
}
