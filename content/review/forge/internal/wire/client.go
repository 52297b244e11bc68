// Package wire is the HTTP under every forge's SDK. It adds the token and turns
// failures into package forge's errors, since each SDK has errors of its own
// and some drop the forge's reason.
package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/galley-cms/galley/content/review/forge"
)

const (
	timeout      = 30 * time.Second
	maxReply     = 32 << 20
	maxFailure   = 64 << 10
	maxRedirects = 5
)

// Token returns the bearer token for a call.
type Token func(context.Context) (string, error)

// Fixed is a token that does not change.
func Fixed(token string) Token {
	return func(context.Context) (string, error) { return token, nil }
}

// Client returns a client for one account. After a rate limit it sends nothing
// until the time given, as GitHub demands on pain of a ban.
func Client(token Token) *http.Client {
	return &http.Client{Transport: &transport{token: token}, Timeout: timeout, CheckRedirect: checkRedirect}
}

type transport struct {
	token   Token
	limited atomic.Pointer[forge.RateLimitError]
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if limit := t.limited.Load(); limit != nil && time.Now().Before(limit.RetryAt) {
		return nil, limit
	}
	token, err := t.token(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("User-Agent", "Galley")
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode < http.StatusBadRequest {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
		return reply, nil
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(reply.Body, maxFailure)) // The status says enough without it.
	err = failure(reply, reason(reply.StatusCode, body, token))
	if limit, isLimit := errors.AsType[*forge.RateLimitError](err); isLimit {
		t.limited.Store(limit)
	}
	return nil, err
}

// checkRedirect follows a renamed repository, but never takes the token to
// another host, nor lets a write turn into a GET that seems to succeed.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	if next.URL.Host == first.URL.Host && next.URL.Scheme == first.URL.Scheme && next.Method == first.Method && len(earlier) <= maxRedirects {
		return nil
	}
	return &forge.RefusedError{
		Status: next.Response.StatusCode,
		Reason: fmt.Sprintf("it redirects to %s://%s%s; if the repository has moved, update the remote", next.URL.Scheme, next.URL.Host, next.URL.EscapedPath()),
	}
}
