package github

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

const (
	statusesRemedy  = `The token may not read commit statuses: give it the permission "Commit statuses".`
	checkRunsRemedy = `The token may not read check runs, and no fine-grained token can. ` +
		`Use a GitHub App with the permission "Checks", or a classic token with the scope "repo".`
)

// readChecks reads both kinds of check. Each takes a permission of its own.
func (g *github) readChecks(ctx context.Context, notes *review.Notes) error {
	if err := notes.Unread(g.readStatuses(ctx, notes), statusesRemedy); err != nil {
		return err
	}
	return notes.Unread(g.readCheckRuns(ctx, notes), checkRunsRemedy)
}

func (g *github) readStatuses(ctx context.Context, notes *review.Notes) error {
	seen := map[string]bool{}
	for status, err := range g.api.Repositories.ListStatusesIter(ctx, g.owner, g.name, notes.Head, new(fullPages)) {
		if err != nil {
			return err
		}
		if name := status.GetContext(); !seen[name] { // The latest comes first.
			seen[name] = true
			notes.Check(name, status.GetState(), status.GetTargetURL())
		}
	}
	return nil
}

// readCheckRuns takes the latest run of each check. GitHub's own filter does so only within a suite,
// and a workflow gets a new suite each time that it starts.
func (g *github) readCheckRuns(ctx context.Context, notes *review.Notes) error {
	var runs []*sdk.CheckRun
	options := &sdk.ListCheckRunsOptions{ListOptions: fullPages}
	for run, err := range g.api.Checks.ListCheckRunsForRefIter(ctx, g.owner, g.name, notes.Head, options) {
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	current := latestRuns(runs, nil)
	if len(current) < len(runs) { // Two workflows may each have a job of one name, and neither supersedes the other.
		workflows, err := g.workflowsBySuite(ctx, notes.Head)
		if err != nil {
			return err
		}
		current = latestRuns(runs, workflows)
	}
	for _, run := range current {
		notes.Check(run.GetName(), run.GetConclusion(), cmp.Or(run.GetDetailsURL(), run.GetHTMLURL()))
	}
	return nil
}

func latestRuns(runs []*sdk.CheckRun, workflowsBySuite map[int64]int64) (current []*sdk.CheckRun) {
	type check struct {
		app, workflow int64
		name          string
	}
	seen := map[check]bool{}
	newestFirst := func(a, b *sdk.CheckRun) int { return cmp.Compare(b.GetID(), a.GetID()) }
	for _, run := range slices.SortedFunc(slices.Values(runs), newestFirst) {
		of := check{run.GetApp().GetID(), workflowsBySuite[run.GetCheckSuite().GetID()], run.GetName()}
		if !seen[of] {
			seen[of] = true
			current = append(current, run)
		}
	}
	return current
}

// workflowsBySuite is empty without the permission "Actions". Checks then go by name, as GitHub's required checks do.
func (g *github) workflowsBySuite(ctx context.Context, commit string) (map[int64]int64, error) {
	workflows := map[int64]int64{}
	options := &sdk.ListWorkflowRunsOptions{HeadSHA: commit, ListOptions: fullPages}
	for run, err := range g.api.Actions.ListRepositoryWorkflowRunsIter(ctx, g.owner, g.name, options) {
		if err != nil {
			return nil, wire.Optional(err)
		}
		workflows[run.GetCheckSuiteID()] = run.GetWorkflowID()
	}
	return workflows, nil
}

var statusStates = map[forge.CheckState]string{forge.Pending: "pending", forge.Passed: "success", forge.Failed: "failure"}

func (g *github) SetStatus(ctx context.Context, s forge.Status) error {
	status := sdk.RepoStatus{State: new(statusStates[s.State]), Context: new(forge.StatusName), Description: &s.Description}
	if s.URL != "" {
		status.TargetURL = &s.URL
	}
	_, _, err := g.api.Repositories.CreateStatus(ctx, g.owner, g.name, s.Commit, status)
	return err
}
