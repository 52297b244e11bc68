package gitea

import (
	"context"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
)

var statusStates = map[forge.CheckState]sdk.StatusState{
	forge.Pending: sdk.StatusPending, forge.Passed: sdk.StatusSuccess, forge.Failed: sdk.StatusFailure,
}

func (g *gitea) SetStatus(ctx context.Context, s forge.Status) error {
	status := sdk.CreateStatusOption{State: statusStates[s.State], Context: forge.StatusName, Description: s.Description, TargetURL: s.URL}
	_, _, err := g.api(ctx).CreateStatus(g.owner, g.name, s.Commit, status)
	return err
}
