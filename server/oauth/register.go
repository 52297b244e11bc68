package oauth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
)

const maxRedirects, maxRedirectBytes, maxNameRunes = 10, 500, 80

// registration is a client's metadata (RFC 7591). The reply says what was
// accepted, which may be less than was asked.
type registration struct {
	ID            string   `json:"client_id"`
	IssuedAt      int64    `json:"client_id_issued_at"`
	Name          string   `json:"client_name"`
	RedirectURIs  []string `json:"redirect_uris"`
	Scope         string   `json:"scope,omitzero"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	TokenAuth     string   `json:"token_endpoint_auth_method"`
}

func (a *authority) register(r *http.Request) (asked registration, err error) {
	if err := a.admitStranger(r); err != nil {
		return asked, err
	}
	if json.UnmarshalRead(r.Body, &asked) != nil {
		return asked, refuse(invalidClientMetadata, "Send a JSON object of at most 16 KiB, with redirect_uris and client_name.")
	}
	client := accounts.Client{Name: displayName(asked.Name)}
	client.Scopes, err = parseScopes(asked.Scope)
	if err != nil {
		return asked, refuse(invalidClientMetadata, "None of the scopes is known. Leave scope out, or use those in the server's metadata.")
	}
	// Clients list URIs for all their platforms; one that cannot be used must not sink the others.
	client.RedirectURIs = slices.DeleteFunc(asked.RedirectURIs, func(uri string) bool { return !isSafeRedirect(uri) })
	if count := len(client.RedirectURIs); count > maxRedirects || count == 0 && !slices.Contains(asked.GrantTypes, deviceGrant) {
		return asked, refuse(invalidRedirectURI, "Give 1 to 10 redirect_uris: https, http on loopback, or the app's own scheme.")
	}
	client, err = a.accounts.RegisterClient(client)
	return registration{
		ID: client.ID, IssuedAt: client.CreatedAt.Unix(), Name: client.Name, RedirectURIs: client.RedirectURIs,
		Scope: access.JoinScopes(client.Scopes), GrantTypes: grantTypes, ResponseTypes: []string{"code"}, TokenAuth: "none",
	}, err
}

// displayName drops what could disguise a name or the text around it, such as a right-to-left override.
func displayName(name string) string {
	visible := slices.DeleteFunc([]rune(strings.Join(strings.Fields(name), " ")), func(r rune) bool { return !unicode.IsPrint(r) })
	return cmp.Or(string(visible[:min(len(visible), maxNameRunes)]), "Unnamed app")
}
