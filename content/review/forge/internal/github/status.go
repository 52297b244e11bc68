package github

import (
	"context"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
)

var statusStates = map[forge.CheckState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}

func (g *github) SetStatus(ctx context.Context, s forge.Status) error {
	status := sdk.RepoStatus{State: new(statusStates[s.State]), Context: new(forge.StatusName), Description: &s.Description}
	if s.URL != "" {
		status.TargetURL = &s.URL
	}
	_, _, err := g.api.Repositories.CreateStatus(ctx, g.owner, g.name, s.Commit, status)
	return err
}
