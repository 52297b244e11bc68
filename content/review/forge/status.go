package forge

import "context"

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
