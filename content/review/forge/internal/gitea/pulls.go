package gitea

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/review"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

const (
	draftPrefix = "WIP: "
	// shortPage is for a list that is read only as far as its first old item.
	shortPage = 10
	// maxEnded is how many merged or closed requests Find reads: the API cannot filter by branch.
	maxEnded = 250
	// checkTime is how long a request must stay unmergeable to count as in
	// conflict. The API says the same of one that it is still checking.
	checkTime = 3 * time.Second
)

func (g *gitea) Find(ctx context.Context, head string) (*forge.PullRequest, error) {
	fork, branch := forge.SplitSource(head)
	for _, state := range []sdk.StateType{sdk.StateOpen, sdk.StateClosed} {
		seen := 0
		for pull, err := range all(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
			return g.api(ctx).ListRepoPullRequests(g.owner, g.name, sdk.ListPullRequestsOptions{ListOptions: page, State: state})
		}) {
			if err != nil {
				return nil, err
			}
			if comesFrom(pull, forge.OwnerOf(fork), branch) {
				return convert(pull), nil
			}
			seen++
			if state == sdk.StateClosed && seen == maxEnded {
				break
			}
		}
	}
	return nil, nil
}

func (g *gitea) Updates(ctx context.Context) iter.Seq2[forge.Update, error] {
	pulls := all(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		page.PageSize = shortPage
		filter := sdk.ListPullRequestsOptions{ListOptions: page, State: sdk.StateAll, Sort: "recentupdate"}
		return g.api(ctx).ListRepoPullRequests(g.owner, g.name, filter)
	})
	return review.Updates(pulls, func(pull *sdk.PullRequest) forge.Update {
		return forge.Update{Number: int(pull.Index), At: *cmp.Or(pull.Updated, &time.Time{})}
	})
}

// Queued is false, since Gitea has no merge queue.
func (g *gitea) Queued(context.Context, int) (bool, error) { return false, nil }

// comesFrom reads the head's label, which unlike its ref outlives the branch.
func comesFrom(pull *sdk.PullRequest, owner, branch string) bool {
	if pull.Head == nil || pull.Base == nil || pull.Head.Repository == nil {
		return false
	}
	if _, label := forge.SplitSource(pull.Head.Name); label != branch {
		return false
	}
	if owner == "" {
		return pull.Head.RepoID == pull.Base.RepoID
	}
	return strings.EqualFold(login(pull.Head.Repository.Owner), owner)
}

// untilChecked repeats a call for as long as its answer may be due to Gitea's
// check of the last push, which runs in the background, and at most for patience.
func untilChecked(ctx context.Context, patience time.Duration, call func() (checking bool, err error)) error {
	deadline := time.Now().Add(patience)
	for wait := 100 * time.Millisecond; ; wait *= 2 {
		if checking, err := call(); !checking || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (g *gitea) Get(ctx context.Context, number int) (found *forge.PullRequest, err error) {
	err = untilChecked(ctx, checkTime, func() (bool, error) {
		pull, _, err := g.api(ctx).GetPullRequest(g.owner, g.name, int64(number))
		if err != nil {
			return false, err
		}
		found = convert(pull)
		if found.State != forge.Open || found.Draft || pull.Mergeable { // A draft is never called mergeable.
			return false, nil
		}
		found.Mergeable = new(false)
		return true, nil
	})
	return found, err
}

func (g *gitea) Open(ctx context.Context, p forge.Proposal) (*forge.PullRequest, error) {
	head := p.Head
	if p.Fork != "" {
		head = forge.OwnerOf(p.Fork) + ":" + head
	}
	pull, _, err := g.api(ctx).CreatePullRequest(g.owner, g.name,
		sdk.CreatePullRequestOption{Head: head, Base: p.Base, Title: review.Title(p, draftPrefix), Body: p.Body})
	if err != nil {
		return nil, err
	}
	return convert(pull), nil
}

func (g *gitea) Update(ctx context.Context, number int, p forge.Proposal) error {
	_, _, err := g.api(ctx).EditPullRequest(g.owner, g.name, int64(number), sdk.EditPullRequestOption{Title: review.Title(p, draftPrefix), Body: &p.Body})
	return err
}

func (g *gitea) Close(ctx context.Context, number int) error {
	_, _, err := g.api(ctx).EditPullRequest(g.owner, g.name, int64(number), sdk.EditPullRequestOption{State: new(sdk.StateClosed)})
	return err
}

func (g *gitea) Merge(ctx context.Context, number int, headSHA string) error {
	repository, _, err := g.api(ctx).GetRepo(g.owner, g.name)
	if err != nil {
		return err
	}
	allowed := map[sdk.MergeStyle]bool{
		sdk.MergeStyleMerge: repository.AllowMerge, sdk.MergeStyleSquash: repository.AllowSquash, sdk.MergeStyleRebase: repository.AllowRebase,
		sdk.MergeStyleRebaseMerge: repository.AllowRebaseMerge, sdk.MergeStyleFastForwardOnly: repository.AllowFastForwardOnlyMerge,
	}
	for _, style := range []sdk.MergeStyle{
		repository.DefaultMergeStyle, sdk.MergeStyleMerge, sdk.MergeStyleSquash, sdk.MergeStyleRebase, sdk.MergeStyleRebaseMerge, sdk.MergeStyleFastForwardOnly,
	} {
		if allowed[style] {
			return untilChecked(ctx, 2*checkTime, func() (bool, error) {
				_, _, err := g.api(ctx).MergePullRequest(g.owner, g.name, int64(number), sdk.MergePullRequestOption{Style: style, HeadCommitId: headSHA})
				if wire.RefusedFor(err, "behind the base branch") {
					return false, forge.ErrBehind
				}
				return wire.RefusedFor(err, "try again later"), err
			})
		}
	}
	return &forge.RefusedError{Status: http.StatusMethodNotAllowed, Reason: "the repository allows no way to merge"}
}

func convert(pull *sdk.PullRequest) *forge.PullRequest {
	found := &forge.PullRequest{Number: int(pull.Index), URL: pull.HTMLURL, State: forge.Open, Draft: pull.Draft}
	if pull.Head != nil {
		found.HeadSHA = pull.Head.Sha
	}
	switch {
	case pull.HasMerged:
		found.State = forge.Merged
		if pull.MergedCommitID != nil {
			found.MergeCommit = *pull.MergedCommitID
		}
	case pull.State == sdk.StateClosed:
		found.State = forge.Closed
	case pull.Mergeable:
		found.Mergeable = new(true)
	}
	return found
}

func login(user *sdk.User) string {
	if user == nil {
		return ""
	}
	return user.UserName
}

var statusStates = map[forge.CheckState]sdk.StatusState{
	forge.Pending: sdk.StatusPending, forge.Passed: sdk.StatusSuccess, forge.Failed: sdk.StatusFailure,
}

func (g *gitea) SetStatus(ctx context.Context, s forge.Status) error {
	status := sdk.CreateStatusOption{State: statusStates[s.State], Context: forge.StatusName, Description: s.Description, TargetURL: s.URL}
	_, _, err := g.api(ctx).CreateStatus(g.owner, g.name, s.Commit, status)
	return err
}
