// Package clientdoc reads OAuth client ID metadata documents, with which a client
// needs no registration: its id is the https address of a document that describes it.
package clientdoc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	maxIDBytes = 500
	maxBytes   = 16 << 10
	maxKept    = 200
	// usualLife is how long a document is kept if its server does not say, and longestLife the most that it can ask for.
	usualLife, longestLife = 5 * time.Minute, time.Hour
)

// Document is what a client says of itself. Only its address is verified.
type Document struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
	Scope        string   `json:"scope"`
	GrantTypes   []string `json:"grant_types"`
	// TokenAuth is the way in which it would authenticate, and TokenAuths all in which it can.
	TokenAuth  string   `json:"token_endpoint_auth_method"`
	TokenAuths []string `json:"token_endpoint_auth_methods_supported"`
	Secret     string   `json:"client_secret"`
}

// IsAddress tells the id of a client with a document from one that was registered.
func IsAddress(id string) bool { return strings.Contains(id, "://") }

// Reader fetches documents and keeps them for a while. It is safe for concurrent use.
type Reader struct {
	client *http.Client
	now    func() time.Time

	mu   sync.Mutex
	kept map[string]kept
}

type kept struct {
	document Document
	until    time.Time
}

// NewReader returns a reader that reaches only public addresses on a network.
func NewReader(network Network, now func() time.Time) *Reader {
	return &Reader{client: network.client(), now: now, kept: map[string]kept{}}
}

// Read returns the document at id. Its errors are for anyone to see, and tell nothing of the server's own network.
func (r *Reader) Read(ctx context.Context, id string) (Document, error) {
	if !isValidID(id) {
		return Document{}, errors.New("its id must be an https address with a path, and no user, fragment or dot segment")
	}
	if document, isKept := r.recall(id); isKept {
		return document, nil
	}
	body, life, err := r.fetch(ctx, id)
	if err != nil {
		return Document{}, err
	}
	document, err := parse(id, body)
	if err == nil {
		r.keep(document, life)
	}
	return document, err
}

func isValidID(id string) bool {
	u, err := url.Parse(id)
	if err != nil || len(id) > maxIDBytes || !strings.HasPrefix(id, "https://") || strings.ContainsAny(id, `#\ `) {
		return false
	}
	segments := strings.Split(u.Path, "/")
	hasDots := slices.Contains(segments, ".") || slices.Contains(segments, "..")
	return u.Hostname() != "" && u.User == nil && len(u.Path) > 1 && !hasDots
}

func (r *Reader) fetch(ctx context.Context, id string) (body []byte, life time.Duration, err error) {
	unreachable := fmt.Errorf("its document could not be fetched from a public address, over https, within %v", patience)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return nil, 0, unreachable
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "Galley")
	reply, err := r.client.Do(request)
	if err != nil {
		return nil, 0, unreachable
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, 0, fmt.Errorf("the address of its document answers %d, and not 200", reply.StatusCode)
	}
	body, err = io.ReadAll(io.LimitReader(reply.Body, maxBytes+1))
	switch {
	case err != nil:
		return nil, 0, unreachable
	case len(body) > maxBytes:
		return nil, 0, fmt.Errorf("its document is larger than %d KiB", maxBytes>>10)
	}
	return body, lifeOf(reply.Header), nil
}

func lifeOf(header http.Header) time.Duration {
	life := usualLife
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Cache-Control"), ",")), ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(directive), "=")
		switch name {
		case "no-store", "no-cache":
			return 0
		case "max-age":
			seconds, _ := strconv.ParseInt(value, 10, 32) // what is no number counts as none
			life = time.Duration(seconds) * time.Second
		}
	}
	return min(life, longestLife)
}

func parse(id string, body []byte) (document Document, err error) {
	err = json.Unmarshal([]byte(strings.TrimPrefix(string(body), "\ufeff")), &document)
	isPublic := document.TokenAuth == "" || document.TokenAuth == "none" || slices.Contains(document.TokenAuths, "none")
	switch {
	case err != nil:
		return Document{}, errors.New("its document is not a JSON object of client metadata")
	case document.ID != id:
		return Document{}, errors.New("the client_id in its document is not the document's own address")
	case document.Secret != "" || !isPublic:
		return Document{}, errors.New("its document asks for a secret or a key, and only token_endpoint_auth_method none is offered")
	}
	return document, nil
}

func (r *Reader) recall(id string) (Document, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.kept[id]
	return found.document, r.now().Before(found.until)
}

func (r *Reader) keep(document Document, life time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.kept) >= maxKept {
		clear(r.kept)
	}
	r.kept[document.ID] = kept{document, r.now().Add(life)}
}
