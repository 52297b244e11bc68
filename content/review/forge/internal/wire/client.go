// Package wire is the HTTP under every forge's SDK. It adds the token, counts requests,
// and turns failures into package forge's errors, since each SDK has errors
// of its own and some drop the forge's reason.
package wire

import (
	"context"
	"fmt"
	"io"
	"net/http"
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

// Client returns a client for one account, whose requests count against budget.
// Its reads are conditional, and after a rate limit it sends nothing until the time given.
func Client(token Token, budget *Budget) *http.Client {
	return &http.Client{Transport: &transport{token: token, budget: budget}, Timeout: timeout, CheckRedirect: checkRedirect}
}

type transport struct {
	token   Token
	budget  *Budget
	backoff backoff
	cache   cache
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.backoff.check(); err != nil {
		return nil, err
	}
	token, err := t.token(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("User-Agent", "Galley")
	earlier := t.cache.lookUp(request)
	if earlier != nil {
		request.Header.Set("If-None-Match", earlier.header.Get("ETag"))
	}
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	t.budget.spend(reply)
	if reply.StatusCode >= http.StatusBadRequest {
		return nil, t.failure(reply, token)
	}
	t.backoff.answered(reply.Header)
	if earlier != nil && reply.StatusCode == http.StatusNotModified {
		earlier.restore(reply)
		return reply, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, reply.Body, maxReply))
	if err != nil {
		return nil, err
	}
	t.cache.keep(request, reply, body)
	setBody(reply, body)
	return reply, nil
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
