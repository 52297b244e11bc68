package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// Account gives the private address that GitHub has for every account, an app's bot included.
func (g *github) Account(ctx context.Context) (forge.Account, error) {
	login := "" // which asks for the token's own user
	if g.app != nil {
		installation, err := g.app.installation(ctx)
		if err != nil {
			return forge.Account{}, err
		}
		login = url.PathEscape(installation.GetAppSlug() + "[bot]")
	}
	user, _, err := g.api.Users.Get(ctx, login)
	if err != nil {
		return forge.Account{}, err
	}
	root, err := url.Parse(g.root)
	if err != nil {
		return forge.Account{}, err
	}
	email := fmt.Sprintf("%d+%s@users.noreply.%s", user.GetID(), user.GetLogin(), root.Hostname())
	return forge.Account{Name: user.GetLogin(), Email: email}, nil
}

func (g *github) Permissions(ctx context.Context, branch string) (found forge.Permissions, err error) {
	if g.app != nil {
		return g.app.permissions(ctx)
	}
	repository, reply, err := g.api.Repositories.Get(ctx, g.owner, g.name)
	if err != nil {
		return found, err
	}
	if !repository.GetPermissions().GetPush() {
		found.Pushing = "The token's account may only read the repository. Give it the role Write."
	}
	listed := reply.Header.Values("X-OAuth-Scopes")
	if len(listed) == 0 { // A fine-grained token has none, and does not tell its permissions.
		return g.tryReads(ctx, branch, found)
	}
	scopes := strings.Fields(strings.ReplaceAll(listed[0], ",", " "))
	if !slices.Contains(scopes, "repo") && (repository.GetPrivate() || !slices.Contains(scopes, "public_repo")) {
		found.Lacking = append(found.Lacking, `The token lacks the scope "repo". Add it.`)
	}
	if !slices.Contains(scopes, "workflow") {
		found.Workflows = `Add the scope "workflow" to the token.`
	}
	return found, nil
}

func (g *github) tryReads(ctx context.Context, branch string, found forge.Permissions) (forge.Permissions, error) {
	found.Untried = []string{`A fine-grained token does not tell whether it may write "Pull requests", "Commit statuses" and "Workflows".`}
	one := sdk.ListOptions{PerPage: 1}
	_, _, pullsErr := g.api.PullRequests.List(ctx, g.owner, g.name, &sdk.PullRequestListOptions{ListOptions: one})
	_, _, statusesErr := g.api.Repositories.ListStatuses(ctx, g.owner, g.name, branch, &one)
	_, _, runsErr := g.api.Checks.ListCheckRunsForRef(ctx, g.owner, g.name, branch, &sdk.ListCheckRunsOptions{ListOptions: one})
	for _, read := range []struct {
		err    error
		remedy string
	}{
		{pullsErr, `The token may not read pull requests: give it the permission "Pull requests", to write.`},
		{statusesErr, statusesRemedy},
		{runsErr, checkRunsRemedy + " Until then, Galley merges nothing by itself."},
	} {
		if wire.Refused(read.err, http.StatusForbidden) {
			found.Lacking = append(found.Lacking, read.remedy)
		} else if read.err != nil && !wire.Refused(read.err, http.StatusNotFound, http.StatusUnprocessableEntity) { // no such branch yet
			return found, read.err
		}
	}
	return found, nil
}

func (a *app) permissions(ctx context.Context) (found forge.Permissions, err error) {
	installation, err := a.installation(ctx)
	if err != nil {
		return found, err
	}
	const remedy = `Give the app the permission %q, to %s, and accept that on its installation.`
	has := installation.GetPermissions()
	for _, need := range []struct{ name, level, has string }{
		{"Contents", "write", has.GetContents()},
		{"Pull requests", "write", has.GetPullRequests()},
		{"Commit statuses", "write", has.GetStatuses()},
		{"Checks", "read", has.GetChecks()},
		{"Deployments", "read", has.GetDeployments()},
	} {
		if need.has != need.level && need.has != "write" {
			found.Lacking = append(found.Lacking, fmt.Sprintf(remedy, need.name, need.level))
		}
	}
	if has.GetWorkflows() != "write" {
		found.Workflows = fmt.Sprintf(remedy, "Workflows", "write")
	}
	return found, nil
}

func (g *github) Webhooks(ctx context.Context) (hooks []forge.Webhook, err error) {
	if g.app != nil {
		hooks, err = g.app.webhook(ctx)
		if len(hooks) > 0 || err != nil {
			return hooks, err
		}
	}
	for hook, err := range g.api.Repositories.ListHooksIter(ctx, g.owner, g.name, new(fullPages)) {
		if err != nil {
			return nil, err
		}
		found := webhook(hook.GetConfig().GetURL(), hook.Events)
		found.Active = hook.GetActive()
		if status := hook.LastResponse["status"]; status != nil && status != "active" && status != "unused" {
			found.Failure = fmt.Sprint(hook.LastResponse["message"])
		}
		hooks = append(hooks, found)
	}
	return hooks, nil
}

// webhook returns the app's own, if it has one that sends any event.
func (a *app) webhook(ctx context.Context) ([]forge.Webhook, error) {
	installation, err := a.installation(ctx)
	if err != nil || len(installation.Events) == 0 {
		return nil, err
	}
	config, _, err := a.api.Apps.GetHookConfig(ctx)
	if config.GetURL() == "" {
		return nil, wire.Optional(err)
	}
	return []forge.Webhook{webhook(config.GetURL(), installation.Events)}, nil
}

func webhook(address string, events []string) forge.Webhook {
	sends := func(event string) bool { return slices.Contains(events, event) || slices.Contains(events, "*") }
	return forge.Webhook{URL: address, Active: true, Pushes: sends("push"), PullRequests: sends("pull_request")}
}
