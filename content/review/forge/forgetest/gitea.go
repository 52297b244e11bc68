package forgetest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/gittest"
)

// giteaRepository is one test's repository on the shared server.
type giteaRepository struct {
	*giteaServer
	t          testing.TB
	api        *sdk.Client
	name, path string
}

func newGiteaRepository(t testing.TB) *giteaRepository {
	t.Helper()
	server, name := holdGitea(t), "site-"+strings.ToLower(rand.Text()[:8])
	g := &giteaRepository{giteaServer: server, t: t, api: server.as(Reviewer), name: name, path: Reviewer + "/" + name}
	g.did(g.api.CreateRepo(sdk.CreateRepoOption{Name: name, Private: true, DefaultBranch: "main"}))
	_, err := g.api.AddCollaborator(Reviewer, name, Bot, sdk.AddCollaboratorOption{Permission: new(sdk.AccessModeWrite)})
	must(t, err)
	return g
}

func (g *giteaRepository) did(_ any, _ *sdk.Response, err error) {
	g.t.Helper()
	must(g.t, err)
}

func (g *giteaRepository) proxy() http.Handler {
	target, err := url.Parse(g.url)
	must(g.t, err)
	return &httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(target) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
}

func (g *giteaRepository) reviewerRemote() string {
	return signedIn(g.t, g.url+"/"+g.path+".git", Reviewer, g.tokens[Reviewer])
}

func (g *giteaRepository) PullRequests() []PullRequest {
	var all []PullRequest
	for page := 1; ; page++ {
		pulls, reply, err := g.api.ListRepoPullRequests(Reviewer, g.name, sdk.ListPullRequestsOptions{ListOptions: sdk.ListOptions{Page: page}, State: sdk.StateAll, Sort: "oldest"})
		if reply != nil && reply.StatusCode == http.StatusNotFound { // The repository is still empty.
			return nil
		}
		must(g.t, err)
		if len(pulls) == 0 {
			return all
		}
		for _, p := range pulls {
			state := forge.State(p.State)
			if p.HasMerged {
				state = forge.Merged
			}
			all = append(all, PullRequest{
				Number: int(p.Index), Title: strings.TrimPrefix(p.Title, "WIP: "), Body: p.Body,
				Head: p.Head.Name, Base: p.Base.Ref, HeadSHA: p.Head.Sha, State: state, Draft: p.Draft,
			})
		}
	}
}

// awaitFirstPush is needed because Gitea answers 500 about a branch until it has noted that the repository is not empty.
func (g *giteaRepository) awaitFirstPush() {
	gittest.Eventually(g.t, "Gitea takes in the first push", func() bool {
		repository, _, err := g.api.GetRepo(Reviewer, g.name)
		return err == nil && !repository.Empty
	})
}

// settled waits for Gitea to take in the latest push, which it does in the background.
func (g *giteaRepository) settled(number int) (pull *sdk.PullRequest) {
	g.t.Helper()
	gittest.Eventually(g.t, "Gitea takes in the push", func() bool {
		var err error
		pull, _, err = g.api.GetPullRequest(Reviewer, g.name, int64(number))
		must(g.t, err)
		refs, _, err := g.api.GetRepoRefs(Reviewer, g.name, fmt.Sprintf("pull/%d/head", number))
		must(g.t, err)
		return pull.State != sdk.StateOpen || refs[0].Object.SHA == pull.Head.Sha
	})
	return pull
}

func (g *giteaRepository) Diff(number int) string {
	g.settled(number)
	diff, _, err := g.api.GetPullRequestDiff(Reviewer, g.name, int64(number), sdk.PullRequestDiffOptions{})
	must(g.t, err)
	return string(diff)
}

func (g *giteaRepository) Comment(number int, body string) {
	g.did(g.api.CreateIssueComment(Reviewer, g.name, int64(number), sdk.CreateIssueCommentOption{Body: body}))
}

func (g *giteaRepository) CommentAsOutsider(number int, body string) {
	g.did(g.as(Outsider).CreateIssueComment(Reviewer, g.name, int64(number), sdk.CreateIssueCommentOption{Body: body}))
}

func (g *giteaRepository) review(user string, number int, state sdk.ReviewStateType, body string, comments ...sdk.CreatePullReviewComment) {
	g.t.Helper()
	options := sdk.CreatePullReviewOptions{State: state, Body: body, CommitID: g.settled(number).Head.Sha, Comments: comments}
	g.did(g.as(user).CreatePullReview(Reviewer, g.name, int64(number), options))
}

func (g *giteaRepository) CommentOnLine(number int, path string, line int, body string) {
	g.review(Reviewer, number, sdk.ReviewStateComment, "", sdk.CreatePullReviewComment{Path: path, NewLineNum: int64(line), Body: body})
}

// ReplyOnLine is a further comment on the line, which is how Gitea has replies.
func (g *giteaRepository) ReplyOnLine(number int, path string, line int, body string) {
	g.CommentOnLine(number, path, line, body)
}

func (g *giteaRepository) Approve(number int) {
	g.review(Reviewer, number, sdk.ReviewStateApproved, "")
}

func (g *giteaRepository) ApproveAsOutsider(number int) {
	g.review(Outsider, number, sdk.ReviewStateApproved, "")
}

func (g *giteaRepository) RequestChanges(number int, body string) {
	g.review(Reviewer, number, sdk.ReviewStateRequestChanges, body)
}

func (g *giteaRepository) SetCheck(number int, check forge.Check) {
	status := sdk.CreateStatusOption{State: sdk.StatusState(statusWords[check.State]), Context: check.Name, TargetURL: check.URL}
	g.did(g.api.CreateStatus(Reviewer, g.name, g.settled(number).Head.Sha, status))
}

// SetPreview sets a status, since Gitea has no deployments.
func (g *giteaRepository) SetPreview(number int, link string) {
	g.SetCheck(number, forge.Check{Name: "deploy/preview", State: forge.Passed, URL: link})
}

func (g *giteaRepository) Merge(number int, method Method) {
	g.t.Helper()
	gittest.Eventually(g.t, "Gitea finds the pull request mergeable", func() bool { return g.settled(number).Mergeable })
	gittest.Eventually(g.t, "Gitea merges the pull request", func() bool {
		merged, _, err := g.api.MergePullRequest(Reviewer, g.name, int64(number), sdk.MergePullRequestOption{Style: sdk.MergeStyle(method)})
		must(g.t, err)
		return merged
	})
}

func (g *giteaRepository) Close(number int) {
	g.did(g.api.EditPullRequest(Reviewer, g.name, int64(number), sdk.EditPullRequestOption{State: new(sdk.StateClosed)}))
}

func (g *giteaRepository) AllowOnly(method Method) {
	g.did(g.api.EditRepo(Reviewer, g.name, sdk.EditRepoOption{
		HasPullRequests: new(true), AllowRebaseMerge: new(false), AllowFastForwardOnlyMerge: new(false),
		AllowMerge: new(method == MergeCommit), AllowSquash: new(method == Squash), AllowRebase: new(method == Rebase),
	}))
}

func (g *giteaRepository) Protect(rules Rules) {
	rule := sdk.CreateBranchProtectionOption{
		RuleName: "main", EnablePush: true, EnablePushWhitelist: true, PushWhitelistUsernames: []string{Reviewer},
		RequireSignedCommits: rules.Signatures, DismissStaleApprovals: !rules.KeepApprovals, BlockOnOutdatedBranch: rules.UpToDate,
	}
	if rules.Status != "" {
		rule.EnableStatusCheck, rule.StatusCheckContexts = true, []string{rules.Status}
	}
	if rules.Review {
		rule.RequiredApprovals = 1
	}
	g.did(g.api.CreateBranchProtection(Reviewer, g.name, rule))
}

func (g *giteaRepository) SetPublic(public bool) {
	g.did(g.api.EditRepo(Reviewer, g.name, sdk.EditRepoOption{Private: new(!public)}))
}

func (g *giteaRepository) Webhook(address, secret string) {
	g.did(g.api.CreateRepoHook(Reviewer, g.name, sdk.CreateHookOption{
		Type: sdk.HookTypeGitea, Active: true, Events: []string{"push", "pull_request"},
		Config: map[string]string{"url": address, "secret": secret, "content_type": "json"},
	}))
}

func (g *giteaRepository) fork() (owner string) {
	g.did(g.as(Bot).CreateFork(Reviewer, g.name, sdk.CreateForkOption{}))
	return Bot
}

func (g *giteaRepository) restrict(terms Terms) (token string) {
	role := sdk.AccessModeWrite
	if terms.ReadOnly {
		role = sdk.AccessModeRead
	} else if terms.Admin {
		role = sdk.AccessModeAdmin
	}
	_, err := g.api.AddCollaborator(Reviewer, g.name, Bot, sdk.AddCollaboratorOption{Permission: &role})
	must(g.t, err)
	if terms.Scopes == nil {
		return g.tokens[Bot]
	}
	option := sdk.CreateAccessTokenOption{Name: rand.Text()}
	for _, scope := range terms.Scopes {
		option.Scopes = append(option.Scopes, sdk.AccessTokenScope(scope))
	}
	issued, _, err := g.as(Bot).CreateAccessToken(option)
	must(g.t, err)
	return issued.Token
}

func (g *giteaRepository) trust(publicKey string) {
	gittest.Need(g.t, "ssh-keygen") // With which Gitea signs its merges.
	g.trustBot.Do(func() { g.did(g.as(Bot).CreateGPGKey(sdk.CreateGPGKeyOption{ArmoredKey: publicKey})) })
}

// Rendered returns the HTML that Gitea makes of a pull request's body in this repository.
func (h *Host) Rendered(markdown string) string {
	h.t.Helper()
	g, isGitea := h.backend.(*giteaRepository)
	if !isGitea {
		h.t.Fatal("only Gitea renders")
	}
	html, _, err := g.api.RenderMarkdown(sdk.MarkdownOption{Text: markdown, Mode: "comment", Context: "/" + g.path})
	must(h.t, err)
	return html
}
