// Package forgetest gives tests a repository on a forge, and a person who
// reviews there. Gitea is the real program; GitHub and GitLab are fakes built
// from their documentation, over real Git. All listen on loopback only, and
// give lists in pages of PageSize so that paging is always exercised.
package forgetest

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/connect"
	"github.com/galley-cms/galley/repo/gittest"
)

// The accounts on every host.
const (
	// Reviewer owns the repository.
	Reviewer = "reviewer"
	// Bot has ordinary write access, and is who Host.Options signs in as.
	Bot = "galley"
	// Outsider has no access but to what is public.
	Outsider = "outsider"
)

const (
	// PageSize is the most items that a page of any list holds.
	PageSize = 3
	// RateLimitWait is how long a rate-limited call is told to wait.
	RateLimitWait = time.Second
	// roomyBudget is for tests that do in a second what takes a site an hour.
	roomyBudget = 1_000_000
)

// Host is a private repository that starts empty, with main as its default
// branch. Its methods act as the Reviewer, also during an outage, and fail the test if they cannot.
type Host struct {
	Kind forge.Kind
	// Remote is the address for Git over HTTP, without credentials.
	Remote string
	// Options connect as the Bot.
	Options connect.Options
	backend

	t             testing.TB
	down, limited atomic.Bool
	calls         atomic.Int64
	allowance     allowance
}

// backend is what each kind of host does in its own way.
type backend interface {
	// PullRequests lists all of them, oldest first.
	PullRequests() []PullRequest
	// Diff is a pull request's unified diff.
	Diff(number int) string
	Comment(number int, body string)
	CommentOnLine(number int, path string, line int, body string)
	// ReplyOnLine answers the thread on a line.
	ReplyOnLine(number int, path string, line int, body string)
	// CommentAsOutsider and ApproveAsOutsider need a public repository.
	CommentAsOutsider(number int, body string)
	ApproveAsOutsider(number int)
	Approve(number int)
	RequestChanges(number int, body string)
	// SetCheck and SetPreview apply to the pull request's current head.
	SetCheck(number int, check forge.Check)
	SetPreview(number int, link string)
	// Merge obeys the rules of main, and keeps the branch.
	Merge(number int, method Method)
	Close(number int)
	// AllowOnly leaves the repository one way to merge.
	AllowOnly(method Method)
	// Protect refuses the Bot's pushes to main, and adds rules for merging. Call it once.
	Protect(rules Rules)
	SetPublic(public bool)
	// Webhook delivers pushes and what happens to pull requests to a loopback address.
	Webhook(address, secret string)

	// fork forks the repository for the Bot.
	fork() (owner string)
	restrict(terms Terms) (token string)
	// trust registers an armoured OpenPGP public key as the Bot's.
	trust(publicKey string)
	// reviewerRemote has credentials, and is never down.
	reviewerRemote() string
}

// PullRequest is a pull request as its reviewer sees it. A draft's title has no prefix here.
type PullRequest struct {
	Number                           int
	Title, Body, Head, Base, HeadSHA string
	State                            forge.State
	Draft                            bool
}

// Method is a way to merge.
type Method string

// The ways to merge.
const (
	MergeCommit Method = "merge"
	Squash      Method = "squash"
	Rebase      Method = "rebase"
)

// Rules are what a pull request needs in order to be merged into a protected main.
type Rules struct {
	// Review is one approval of the current head.
	Review bool
	// Signatures are by the key of Host.SigningKey.
	Signatures bool
	// Ruleset makes GitHub use a ruleset in place of classic protection.
	Ruleset bool
	// UpToDate wants a branch to have all of main. KeepApprovals lets one outlast a push.
	UpToDate, KeepApprovals bool
	// Queue is GitHub's merge queue, or GitLab's merge train.
	Queue bool
	// Status is the name of a commit status that must have passed. Only Gitea holds to it.
	Status string
}

// Each runs a test on each kind of forge, in parallel subtests. Gitea's is
// skipped where gitea is not installed, except in CI.
func Each(t *testing.T, test func(*testing.T, *Host)) {
	for _, kind := range []forge.Kind{forge.Gitea, forge.GitHub, forge.GitLab} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, kind))
		})
	}
}

// New returns a host of one kind, which lasts as long as the test.
func New(t testing.TB, kind forge.Kind) *Host {
	t.Helper()
	h := &Host{Kind: kind, t: t, Options: connect.Options{Kind: kind, Budget: roomyBudget}}
	var handler http.Handler
	var path string
	if kind == forge.Gitea {
		g := newGiteaRepository(t)
		h.backend, handler, path, h.Options.Token = g, g.proxy(), g.path, g.tokens[Bot]
	} else {
		f := newFake(t, kind)
		h.backend, handler, path, h.Options.Token = f, f, f.origin.path, tokenOf(Bot)
	}
	front := httptest.NewServer(h.troubled(handler))
	t.Cleanup(front.Close)
	h.Remote = front.URL + "/" + path + ".git"
	h.Options.Remote = h.Remote
	return h
}

// Forge connects as the Bot.
func (h *Host) Forge() forge.Forge {
	h.t.Helper()
	f, err := connect.New(h.Options)
	must(h.t, err)
	return f
}

// BotRemote is Remote with the Bot's credentials in it.
func (h *Host) BotRemote() string { return signedIn(h.t, h.Remote, Bot, h.Options.Token) }

// Fork forks the repository, and returns the fork's path and its address with the Bot's credentials.
func (h *Host) Fork() (fork, remote string) {
	h.t.Helper()
	u, err := url.Parse(h.BotRemote())
	must(h.t, err)
	u.Path = "/" + h.fork() + "/" + path.Base(u.Path)
	return strings.TrimSuffix(u.Path[1:], ".git"), u.String()
}

// Seed pushes a repository's main.
func (h *Host) Seed(from gittest.Dir) {
	h.t.Helper()
	from.Git("push", "-q", h.reviewerRemote(), "main")
	h.AwaitFirstPush()
}

// AwaitFirstPush returns once the forge knows that the repository is no longer empty.
func (h *Host) AwaitFirstPush() {
	if g, isGitea := h.backend.(*giteaRepository); isGitea {
		g.awaitFirstPush()
	}
}

// Clone returns the Reviewer's own fresh clone, whose origin can be pushed to, even a protected main.
func (h *Host) Clone() gittest.Dir {
	h.t.Helper()
	clone := gittest.Dir{T: h.t, Path: h.t.TempDir()}
	clone.Git("clone", "-q", "--template=", "-c", "user.name="+Reviewer, "-c", "user.email="+emailOf(Reviewer), h.reviewerRemote(), ".")
	return clone
}

// Push commits files, given as path, content, path, content, to an existing branch and returns the commit.
func (h *Host) Push(branch, message string, files ...string) string {
	h.t.Helper()
	clone := h.Clone()
	clone.Git("checkout", "-q", branch)
	clone.Commit(message, files...)
	clone.Git("push", "-q", "origin", branch)
	return clone.Git("rev-parse", "HEAD")
}

var commitID = regexp.MustCompile(`(?m)^[0-9a-f]{40}`)

// Head returns the commit that a branch is at, or "" if there is no such branch.
func (h *Host) Head(branch string) string {
	h.t.Helper()
	// The output may also hold warnings.
	listed := gittest.Dir{T: h.t, Path: os.TempDir()}.Git("ls-remote", h.reviewerRemote(), "refs/heads/"+branch)
	return commitID.FindString(listed)
}

func signedIn(t testing.TB, remote, user, token string) string {
	u, err := url.Parse(remote)
	must(t, err)
	u.User = url.UserPassword(user, token)
	return u.String()
}

func emailOf(user string) string { return user + "@example.test" }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
