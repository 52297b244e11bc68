// Package forge is what Galley needs of a service that hosts its repository and
// reviews pull requests. Package connect makes one; package forgetest runs them for tests.
package forge

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"time"
)

// Forge is one repository on a forge. It is safe for concurrent use. A call is
// tried once: it fails with a *RateLimitError, *CredentialsError or
// *RefusedError, and any other error is an outage, worth trying again later.
type Forge interface {
	Inspector
	StatusSetter
	Commenter
	// Affords reports whether the request budget has room for a read that nobody
	// is waiting on. Every call counts against the budget, and none is refused by it.
	Affords(priority Priority) bool
	// Repository tells who can read the repository, and the rules of one branch.
	Repository(ctx context.Context, branch string) (Repository, error)
	// Find returns the newest pull request from a branch, in any state, or nil.
	// A fork's branch is written as Proposal.Source does, and matches no other way.
	Find(ctx context.Context, head string) (*PullRequest, error)
	Get(ctx context.Context, number int) (*PullRequest, error)
	// Updates lists pull requests in any state, the last one to change first. Pages are read as they are reached.
	Updates(ctx context.Context) iter.Seq2[Update, error]
	// Open returns the branch's open pull request if there is one already, so it
	// is safe to repeat after a lost reply.
	Open(ctx context.Context, p Proposal) (*PullRequest, error)
	// Update sets the title, the body, and whether the request is a draft.
	Update(ctx context.Context, number int, p Proposal) error
	Feedback(ctx context.Context, number int) (Feedback, error)
	// Merge merges by a method that the repository allows, if the head is still headSHA.
	// It succeeds if that head is merged already, and may return ErrBehind or ErrQueued.
	Merge(ctx context.Context, number int, headSHA string) error
	// Queued reports whether a request is in a merge queue, or on a merge train.
	Queued(ctx context.Context, number int) (bool, error)
	// Close does nothing to a request that is merged or closed.
	Close(ctx context.Context, number int) error
	// VerifyWebhook returns ErrWebhook unless the sender knew the secret, which must not be empty.
	VerifyWebhook(header http.Header, body []byte, secret string) error
	// GitCredentials are for Git over HTTP. They may expire: ask before each use.
	GitCredentials(ctx context.Context) (user, password string, err error)
}

// Priority is a reason to read of one's own accord. A budget that runs low gives up the last first.
type Priority int

// The priorities.
const (
	// Sweep asks what has changed, and reads that.
	Sweep Priority = iota
	// Awaited reads what a merge is waiting for.
	Awaited
	// Routine reads again what is not known to have changed.
	Routine
)

// Update says when a pull request was last edited, pushed to, reviewed or ended. A check does not count.
type Update struct {
	Number int
	At     time.Time
}

// Repository is a repository's visibility and the rules of one of its branches.
type Repository struct {
	// Public is true also when every account on the forge can read it.
	Public bool
	// Protected means that commits must reach the branch through a pull request.
	Protected bool
	// RequiresSignatures is false also where the forge does not tell this token.
	RequiresSignatures bool
}

// Proposal is what a pull request is opened or updated with.
type Proposal struct {
	// Head and Base are branch names.
	Head, Base  string
	Title, Body string
	Draft       bool
	// Fork is the path of the fork that holds Head, such as "owner/name" or
	// "group/subgroup/name". It is empty for a branch of the repository itself.
	Fork string
}

// Source is the head branch, after the fork's path and a colon if it is in a fork.
func (p Proposal) Source() string {
	if p.Fork == "" {
		return p.Head
	}
	return p.Fork + ":" + p.Head
}

// SplitSource undoes Proposal.Source. No branch name has a colon.
func SplitSource(source string) (fork, branch string) {
	if fork, branch, inFork := strings.Cut(source, ":"); inFork {
		return fork, branch
	}
	return "", source
}

// OwnerOf returns the account that a repository's path starts with.
func OwnerOf(path string) string {
	owner, _, _ := strings.Cut(path, "/")
	return owner
}

// State is how far a pull request has come.
type State string

// The states of a pull request.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// PullRequest is a pull request, or GitLab's merge request.
type PullRequest struct {
	Number  int
	URL     string
	State   State
	Draft   bool
	HeadSHA string
	// MergeCommit is where the merge left the base branch, by any method. It is empty until then.
	MergeCommit string
	// Mergeable is false if the forge found conflicts, and nil while it has not
	// said. Missing approvals and failed checks do not count.
	Mergeable *bool
	// Behind means that the forge merges it only once it has taken its base branch in.
	// Gitea does not say so until a merge is tried.
	Behind bool
	// Existed is set by an Open that found the request and did not make it.
	Existed bool
}

// MaxTitle is the length of a title in characters, with room for a draft's prefix under every forge's 255.
const MaxTitle = 240

// MaxBody is the size in bytes of the longest body that a forge of this kind is sure to take.
func (k Kind) MaxBody() int {
	if k == GitLab {
		return 1 << 20
	}
	// GitHub counts 65,536 characters. Gitea sets no limit, but its database may.
	return 1<<16 - 1
}

// StatusName is the name of Galley's commit status, which branch protection can require.
const StatusName = "galley"

// MaxStatusDescription is GitHub's limit in characters, and the lowest.
const MaxStatusDescription = 140

// StatusSetter reports on commits.
type StatusSetter interface {
	// SetStatus replaces Galley's status of a commit. Setting the same one again does no harm.
	SetStatus(ctx context.Context, s Status) error
}

// Status is what Galley says of the head of a pull request.
type Status struct {
	// Commit is on Branch. Fork is as in Proposal.
	Commit, Branch, Fork string
	State                CheckState
	Description          string
	// URL may be "".
	URL string
}
