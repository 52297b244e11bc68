// Package oauth is an OAuth 2.1 authorization server for public clients: they
// discover it, register or publish a document, and get a person's consent
// by redirect or by device code.
package oauth

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/oauth/clientdoc"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/throttle"
)

// CommandLineClient is the id of the client that `galley login` uses, which needs no registration.
const CommandLineClient = "galley-cli"

// The endpoints. The server also offers those under /api below emdashPrefix.
const (
	TokenPath      = "/api/oauth/token"
	RevokePath     = TokenPath + "/revoke"
	DeviceCodePath = "/api/oauth/device/code"

	registerPath  = "/api/oauth/register"
	authorizePath = "/oauth/authorize"
	devicePath    = "/admin/device"

	// emdashPrefix is the path of a second issuer, for clients that know EmDash's.
	emdashPrefix = "/_emdash"

	maxRequestBytes = 16 << 10
)

type authority struct {
	accounts  *accounts.Store
	documents *clientdoc.Reader
	// strangers limits what anyone may have stored, by address; guesses limits
	// wrong device codes, by person.
	strangers, guesses *throttle.Limiter

	// mu guards the codes, and is held until a code's grant exists. Codes live
	// for minutes, so a restart may forget them.
	mu      sync.Mutex
	codes   map[string]*code
	devices map[string]*device
}

// Routes returns the discovery documents, the endpoints and their pages.
func Routes(sessions session.Manager, network clientdoc.Network) []server.Route {
	a := &authority{
		accounts: sessions.Accounts, codes: map[string]*code{}, devices: map[string]*device{},
		documents: clientdoc.NewReader(network, sessions.Accounts.Now),
		strangers: throttle.New(20, 6*time.Second, sessions.Accounts.Now),
		guesses:   throttle.New(10, time.Minute, sessions.Accounts.Now),
	}
	routes := a.discovery()
	routes = append(routes, endpoint(http.MethodPost, registerPath, http.StatusCreated, a.register)...)
	routes = append(routes, endpoint(http.MethodPost, TokenPath, http.StatusOK, a.token)...)
	routes = append(routes, endpoint(http.MethodPost, RevokePath, http.StatusOK, a.revoke)...)
	routes = append(routes, endpoint(http.MethodPost, DeviceCodePath, http.StatusOK, a.startDevice)...)
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		routes = append(routes,
			sessions.Require(server.Route{Method: method, Path: authorizePath, MaxBodyBytes: maxRequestBytes, Handle: a.authorize}),
			sessions.Require(server.Route{Method: method, Path: emdashPrefix + authorizePath, MaxBodyBytes: maxRequestBytes, Handle: a.authorize}),
			sessions.Require(server.Route{Method: method, Path: devicePath, MaxBodyBytes: maxRequestBytes, Handle: a.verifyDevice}))
	}
	return routes
}

func (a *authority) base(r *http.Request) string { return server.BaseURL(a.accounts.PublicURL(), r) }

func (a *authority) passed(t time.Time) bool { return !a.accounts.Now().Before(t) }

func (a *authority) admitStranger(r *http.Request) error {
	if !a.strangers.Take(throttle.Address(r, a.accounts.PublicURL() != "")) {
		return refuse(temporarilyUnavailable, "There have been too many requests from this address. Try again in a minute.")
	}
	return nil
}

// client returns the client that a person is about to be asked about.
func (a *authority) client(ctx context.Context, id string) (*accounts.Client, error) {
	if clientdoc.IsAddress(id) {
		return a.describedClient(ctx, id)
	}
	return a.registeredClient(id)
}

func (a *authority) registeredClient(id string) (*accounts.Client, error) {
	if id == CommandLineClient {
		return &accounts.Client{ID: id, Name: "Galley command line"}, nil
	}
	client, err := a.accounts.Client(id)
	if err == nil && client == nil {
		err = refuse(invalidClient, "The app is not registered here. Remove this server from the app and add it again.")
	}
	return client, err
}
