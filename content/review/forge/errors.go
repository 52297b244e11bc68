package forge

import (
	"errors"
	"time"
)

// ErrWebhook is a delivery that was not made with the webhook's secret.
var ErrWebhook = errors.New("the webhook was not signed with this site's secret")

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
