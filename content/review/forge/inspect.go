package forge

import "context"

// Inspector reads how a forge is set up for Galley. It changes nothing there.
type Inspector interface {
	// Account returns whom the credentials stand for.
	Account(ctx context.Context) (Account, error)
	// Permissions compares what the credentials may do with what Galley needs, to read and merge into branch.
	Permissions(ctx context.Context, branch string) (Permissions, error)
	// Webhooks lists the repository's, and an app's own. A forge refuses all but administrators.
	Webhooks(ctx context.Context) ([]Webhook, error)
}

// Account is a user, or the bot of an app or of a project's token.
type Account struct {
	Name string
	// Email is an address by which the forge knows the account's commits: a private one, if it has one.
	Email string
}

// Permissions are the ways in which credentials fall short, each in sentences that say what to change.
type Permissions struct {
	// Lacking stop something that every site does.
	Lacking []string
	// Pushing stops any push but to a fork, Merging a merge into a protected branch,
	// and Workflows a push that edits a file of GitHub Actions.
	Pushing, Merging, Workflows string
	// Untried are what no read can tell.
	Untried []string
}

// Webhook is where a forge announces events.
type Webhook struct {
	URL    string
	Active bool
	// Pushes and PullRequests say which events it sends.
	Pushes, PullRequests bool
	// Failure is what the forge says of a last delivery that failed.
	Failure string
}
