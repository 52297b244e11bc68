package gitlab

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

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
