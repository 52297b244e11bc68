package gitlab

import (
	"cmp"
	"context"
	"slices"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// reading is one call of Feedback.
type reading struct {
	*gitlab
	review.Notes
	within  sdk.RequestOptionFunc
	request *sdk.MergeRequest
	userIDs map[string]int64
	// approvedAt is from the system's notes: not every GitLab dates an approval itself.
	approvedAt map[string]time.Time
}

func (g *gitlab) Feedback(ctx context.Context, number int) (forge.Feedback, error) {
	request, err := g.get(ctx, number)
	if err != nil {
		return forge.Feedback{}, err
	}
	r := &reading{gitlab: g, within: sdk.WithContext(ctx), request: request, userIDs: map[string]int64{}, approvedAt: map[string]time.Time{}}
	r.Head, r.Page = request.SHA, request.WebURL
	for _, read := range []func() error{r.readNotes, r.readApprovals, r.readReviewers, r.readStatuses, r.readDeployments} {
		if err := read(); err != nil {
			return forge.Feedback{}, err
		}
	}
	return r.Notes.Feedback(func(author string) (bool, error) {
		member, _, err := g.api.ProjectMembers.GetInheritedProjectMember(g.project, r.userIDs[author], r.within)
		return err == nil && member.AccessLevel >= sdk.DeveloperPermissions, wire.Optional(err)
	})
}

// readApprovals goes by time, because an approval names no commit and a project may keep it after a push.
func (r *reading) readApprovals() error {
	approvals, _, err := r.api.MergeRequestApprovals.GetConfiguration(r.project, r.request.IID, r.within)
	if err != nil || len(approvals.ApprovedBy) == 0 {
		return err
	}
	versions, _, err := r.api.MergeRequests.GetMergeRequestDiffVersions(r.project, r.request.IID, &sdk.GetMergeRequestDiffVersionsOptions{ListOptions: fullPages}, r.within)
	if err != nil {
		return err
	}
	for _, approval := range approvals.ApprovedBy {
		user := orZero(approval.User)
		at := cmp.Or(orZero(approval.ApprovedAt), r.approvedAt[user.Username])
		// The latest version comes first.
		seen := slices.IndexFunc(versions, func(v *sdk.MergeRequestDiffVersion) bool { return v.CreatedAt != nil && at.After(*v.CreatedAt) })
		if seen >= 0 {
			r.userIDs[user.Username] = user.ID
			r.Approve(user.Username, versions[seen].HeadCommitSHA)
		}
	}
	return nil
}

func (r *reading) readReviewers() error {
	for reviewer, err := range sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.MergeRequestReviewer, *sdk.Response, error) {
		return r.api.MergeRequests.GetMergeRequestReviewers(r.project, r.request.IID, page, r.within)
	}) {
		if err != nil {
			return err
		}
		if user := orZero(reviewer.User); reviewer.State == "requested_changes" {
			r.userIDs[user.Username] = user.ID
			r.RequestChanges(user.Username)
		}
	}
	return nil
}

func (r *reading) readStatuses() error {
	if r.Head == "" { // A new request has no head until GitLab has prepared it.
		return nil
	}
	// A pipeline may test the merged result, and may fail before it has any job, as on an error in its file.
	if pipeline := r.request.HeadPipeline; pipeline != nil && (pipeline.SHA != r.Head || pipeline.Status == "failed") {
		r.Check("pipeline", pipeline.Status, pipeline.WebURL)
	}
	newest := map[string]*sdk.CommitStatus{} // A commit has the jobs of every pipeline that ran on it.
	for status, err := range sdk.Scan2(func(page sdk.PaginationOptionFunc) ([]*sdk.CommitStatus, *sdk.Response, error) {
		return r.api.Commits.GetCommitStatuses(r.request.SourceProjectID, r.Head, &sdk.GetCommitStatusesOptions{ListOptions: fullPages}, page, r.within)
	}) {
		if err != nil {
			return r.Unread(err, "The token may not read pipelines: give it the Developer role in the project that has the branch.")
		}
		if known := newest[status.Name]; known == nil || status.ID > known.ID {
			newest[status.Name] = status
		}
	}
	for _, status := range newest {
		if status.Status != "manual" || !status.AllowFailure { // Such a job waits for ever, and holds nothing up.
			r.Check(status.Name, status.Status, status.TargetURL)
		}
	}
	return nil
}

// readDeployments looks among the latest hundred, since they cannot be listed by commit.
func (r *reading) readDeployments() error {
	latest := &sdk.ListProjectDeploymentsOptions{OrderBy: new("id"), Sort: new("desc"), Status: new("success"), ListOptions: fullPages}
	deployments, _, err := r.api.Deployments.ListProjectDeployments(r.project, latest, r.within)
	for _, deployment := range deployments {
		if deployment.SHA == r.Head || (r.request.HeadPipeline != nil && deployment.SHA == r.request.HeadPipeline.SHA) {
			r.Preview(orZero(deployment.Environment).ExternalURL)
		}
	}
	return wire.Optional(err)
}

func orZero[T any](value *T) T {
	if value == nil {
		return *new(T)
	}
	return *value
}
