package oauth

import (
	"context"
	"net/url"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/server/oauth/clientdoc"
)

// describedClient returns the client whose id is the address of its metadata.
func (a *authority) describedClient(ctx context.Context, id string) (*accounts.Client, error) {
	document, err := a.documents.Read(ctx, id)
	if err != nil {
		return nil, refuse(invalidClient, "The app cannot be identified: "+err.Error()+".")
	}
	// One document serves every server, so it may list only scopes that are unknown here. They then limit nothing.
	scopes, _ := parseScopes(document.Scope)
	redirects := slices.DeleteFunc(slices.Clone(document.RedirectURIs), func(uri string) bool { return !isSafeRedirect(uri) })
	return &accounts.Client{ID: id, Name: displayName(document.Name), RedirectURIs: redirects, Scopes: scopes, CreatedAt: a.accounts.Now()}, nil
}

// Publisher is the host that the client's document came from, or "". Unlike its name, that cannot be made up.
func (q *question) Publisher() string {
	if !clientdoc.IsAddress(q.Client.ID) {
		return ""
	}
	u, _ := url.Parse(q.Client.ID) // it was fetched, so it parses
	return asciiHost(u)
}
