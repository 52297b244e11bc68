package remote

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/repo/transport"
)

// ErrReadersUnknown is about a remote that is not reached over HTTP, and that gives no answer there.
var ErrReadersUnknown = errors.New("its host does not say so over HTTPS; if it is private, pass --private")

// anyIsPublic reports whether anyone can read one of the addresses. With isVouched, the owner's word or the forge's
// holds where the host gives no answer.
func anyIsPublic(ctx context.Context, addresses []string, isVouched bool) (bool, error) {
	for _, address := range addresses {
		isPublic, err := anyoneCanRead(ctx, http.DefaultClient, address)
		if isVouched && errors.Is(err, ErrReadersUnknown) {
			continue
		}
		if isPublic || err != nil {
			return isPublic, err
		}
	}
	return false, nil
}

// anyoneCanRead asks for a repository over HTTP without credentials. A folder is private.
func anyoneCanRead(ctx context.Context, client *http.Client, address string) (bool, error) {
	at, err := forge.Locate(address)
	url, isHTTP := at.Origin+"/"+at.Path+".git", strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	switch {
	case strings.HasPrefix(address, "git://"):
		return true, nil
	case isHTTP:
		url = strings.TrimSuffix(transport.Redact(address), "/")
	case forge.IsFolder(address):
		return false, nil
	case err != nil:
		return false, ErrReadersUnknown
	}
	// The name may be an alias of SSH's, and its web server may be another program or on another port.
	isGuess := !isHTTP && at.Kind == ""
	ctx, cancel := context.WithTimeout(ctx, callPatience/3)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/info/refs?service=git-upload-pack", nil)
	if err != nil {
		return false, err
	}
	reply, err := client.Do(request)
	if err != nil && isGuess {
		return false, ErrReadersUnknown
	} else if err != nil {
		return false, err
	}
	defer reply.Body.Close()
	isSignInPage := strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html")
	switch status := reply.StatusCode; {
	case status == http.StatusOK && !isSignInPage:
		return true, nil
	case isGuess && status != http.StatusUnauthorized:
		return false, ErrReadersUnknown
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return false, troubled(Unreachable, "it answers %s", reply.Status)
	}
	return false, nil
}
