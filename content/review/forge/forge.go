// Package forge is what Galley needs of a service that hosts its repository and
// reviews pull requests. Package connect makes one; package forgetest runs them for tests.
package forge

import (
	"context"
	"net/http"
	"strings"
)

// Forge is one repository on a forge. It is safe for concurrent use. A call is
// tried once: it fails with a *RateLimitError, *CredentialsError or
// *RefusedError, and any other error is an outage, worth trying again later.
type Forge interface {
	// Repository tells who can read the repository, and the rules of one branch.
	Repository(ctx context.Context, branch string) (Repository, error)
	// Find returns the newest pull request from a branch, in any state, or nil.
	// A fork's branch is written as Proposal.Source does, and matches no other way.
	Find(ctx context.Context, head string) (*PullRequest, error)
	Get(ctx context.Context, number int) (*PullRequest, error)
	// Open returns the branch's open pull request if there is one already, so it
	// is safe to repeat after a lost reply.
	Open(ctx context.Context, p Proposal) (*PullRequest, error)
	// Update sets the title, the body, and whether the request is a draft.
	Update(ctx context.Context, number int, p Proposal) error
	Feedback(ctx context.Context, number int) (Feedback, error)
	// Merge merges by a method that the repository allows, if the head is still headSHA.
	// It succeeds if that head is merged already.
	Merge(ctx context.Context, number int, headSHA string) error
	// Close does nothing to a request that is merged or closed.
	Close(ctx context.Context, number int) error
	// VerifyWebhook returns ErrWebhook unless the sender knew the secret, which must not be empty.
	VerifyWebhook(header http.Header, body []byte, secret string) error
	// GitCredentials are for Git over HTTP. They may expire: ask before each use.
	GitCredentials(ctx context.Context) (user, password string, err error)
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
	// HeadOwner owns the fork that holds Head, under the repository's own name.
	// It is empty for a branch of the repository itself.
	HeadOwner string
}

// Source is the head branch, after "owner:" if it is in a fork.
func (p Proposal) Source() string {
	if p.HeadOwner == "" {
		return p.Head
	}
	return p.HeadOwner + ":" + p.Head
}

// SplitSource undoes Proposal.Source. No branch name has a colon.
func SplitSource(source string) (owner, branch string) {
	if owner, branch, inFork := strings.Cut(source, ":"); inFork {
		return owner, branch
	}
	return "", source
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
}
