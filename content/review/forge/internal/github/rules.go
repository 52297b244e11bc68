package github

import (
	"context"
	"slices"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// settingsQuery reads refUpdateRule, the part of classic protection that binds
// the caller. REST shows protection to administrators only.
const settingsQuery = `query($owner: String!, $name: String!, $ref: String!) {
  repository(owner: $owner, name: $name) {
    visibility mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed
    ref(qualifiedName: $ref) { refUpdateRule { requiresSignatures requiresLinearHistory } }
  }
}`

type settings struct {
	Repository struct {
		Visibility                                                 string
		MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed bool
		Ref                                                        struct {
			RefUpdateRule *struct{ RequiresSignatures, RequiresLinearHistory bool }
		}
	}
}

// rules is what the repository's settings, classic protection and rulesets say together.
type rules struct {
	forge.Repository
	// methods are the allowed ways to merge. A merge commit comes first, because it keeps each revision.
	methods  []sdk.PullRequestMergeMethod
	hasQueue bool
}

func (r *rules) forbid(method sdk.PullRequestMergeMethod, forbidden bool) {
	if i := slices.Index(r.methods, method); forbidden && i >= 0 {
		r.methods = slices.Delete(r.methods, i, i+1)
	}
}

func (g *github) Repository(ctx context.Context, branch string) (forge.Repository, error) {
	r, err := g.rules(ctx, branch)
	return r.Repository, err
}

func (g *github) rules(ctx context.Context, branch string) (rules, error) {
	data, err := graphQL[settings](ctx, g, settingsQuery, map[string]string{"owner": g.owner, "name": g.name, "ref": "refs/heads/" + branch})
	if err != nil {
		return rules{}, err
	}
	const merge, squash, rebase = sdk.PullRequestMergeMethodMerge, sdk.PullRequestMergeMethodSquash, sdk.PullRequestMergeMethodRebase
	r, repository := rules{methods: []sdk.PullRequestMergeMethod{merge, squash, rebase}}, data.Repository
	r.Public = repository.Visibility != "PRIVATE"
	r.forbid(merge, !repository.MergeCommitAllowed)
	r.forbid(squash, !repository.SquashMergeAllowed)
	r.forbid(rebase, !repository.RebaseMergeAllowed)
	if classic := repository.Ref.RefUpdateRule; classic != nil {
		// A rule that wants a pull request with no approvals looks like one that
		// only forbids force pushes, and a pull request satisfies both.
		r.Protected, r.RequiresSignatures = true, classic.RequiresSignatures
		r.forbid(merge, classic.RequiresLinearHistory)
	}
	for page := fullPages; ; {
		set, reply, err := g.api.Repositories.ListRulesForBranch(ctx, g.owner, g.name, branch, &page)
		if err != nil || set == nil { // A plan without rulesets refuses.
			return r, wire.Optional(err)
		}
		gates := len(set.PullRequest) + len(set.Update) + len(set.MergeQueue) + len(set.RequiredStatusChecks) +
			len(set.RequiredDeployments) + len(set.Workflows) + len(set.CodeScanning)
		r.Protected = r.Protected || gates > 0
		r.hasQueue = r.hasQueue || len(set.MergeQueue) > 0
		r.RequiresSignatures = r.RequiresSignatures || len(set.RequiredSignatures) > 0
		r.forbid(merge, len(set.RequiredLinearHistory) > 0)
		for _, rule := range set.PullRequest {
			if allowed := rule.Parameters.AllowedMergeMethods; len(allowed) > 0 {
				r.methods = slices.DeleteFunc(r.methods, func(m sdk.PullRequestMergeMethod) bool { return !slices.Contains(allowed, m) })
			}
		}
		page.Page = reply.NextPage
		if page.Page == 0 {
			return r, nil
		}
	}
}
