package forge

import (
	"errors"
	"time"
)

// ErrWebhook is a delivery that was not made with the webhook's secret.
var ErrWebhook = errors.New("the webhook was not signed with this site's secret")

// ErrBehind is a merge that is refused until the branch has taken its base branch in.
var ErrBehind = errors.New("the forge merges only branches that are up to date")

// ErrQueued is a merge that the forge has put in its merge queue, or on its merge train.
var ErrQueued = errors.New("it is in the forge's merge queue")

// RateLimitError says that the forge takes no calls before RetryAt.
type RateLimitError struct{ RetryAt time.Time }

func (e *RateLimitError) Error() string {
	return "the forge's rate limit is used up until " + e.RetryAt.UTC().Format(time.RFC3339)
}

// CredentialsError says that the forge does not know the token or the app's key.
type CredentialsError struct{ Reason string }

func (e *CredentialsError) Error() string {
	return "the forge does not accept the credentials (" + e.Reason + "): check that they have not expired or been revoked"
}

// RefusedError is a call that the forge understood and will not carry out as
// things stand: a missing permission or approval, a conflict, a moved head.
type RefusedError struct {
	// Status is the HTTP status, and Reason the forge's own words.
	Status int
	Reason string
}

func (e *RefusedError) Error() string { return "the forge refused: " + e.Reason }
