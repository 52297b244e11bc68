// Package github speaks to github.com and GitHub Enterprise.
package github

import (
	"context"
	"errors"
	"net/http"
	"strings"

	sdk "github.com/google/go-github/v93/github"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

var fullPages = sdk.ListOptions{PerPage: 100}

// latest is a short page, for lists that are read only as far as their first old item.
var latest = sdk.ListOptions{PerPage: 20}

type github struct {
	wire.HubWebhooks
	*wire.Budget
	api         *sdk.Client
	root        string
	owner, name string
	token       wire.Token
	// app is nil for a user's token.
	app *app
}

// New returns the repository owner/name of the GitHub whose pages are at root.
func New(root, owner, name, token string, budget *wire.Budget) (forge.Forge, error) {
	return connect(root, owner, name, wire.Fixed(token), budget)
}

func connect(root, owner, name string, token wire.Token, budget *wire.Budget) (*github, error) {
	api, err := client(root, token, budget)
	return &github{Budget: budget, api: api, root: root, owner: owner, name: name, token: token}, err
}

func client(root string, token wire.Token, budget *wire.Budget) (*sdk.Client, error) {
	rest, _ := endpoints(root)
	return sdk.NewClient(sdk.WithHTTPClient(wire.Client(token, budget)), sdk.WithURLs(&rest, nil), sdk.WithDisableRateLimitCheck())
}

// endpoints are on a host of their own in GitHub's cloud, and under /api on an Enterprise Server.
func endpoints(root string) (rest, graphQL string) {
	if host := strings.TrimPrefix(root, "https://"); host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host + "/", "https://api." + host + "/graphql"
	}
	return root + "/api/v3/", root + "/api/graphql"
}

func (g *github) GitCredentials(ctx context.Context) (user, password string, err error) {
	password, err = g.token(ctx)
	return "x-access-token", password, err
}

// graphQL runs a query and decodes its data. Failures come with status 200.
func graphQL[Data any](ctx context.Context, g *github, query string, variables map[string]string) (Data, error) {
	var reply struct {
		Data   Data `json:"data"`
		Errors []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"errors"`
	}
	_, address := endpoints(g.root)
	request, err := g.api.NewRequest(ctx, http.MethodPost, address, struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables"`
	}{query, variables})
	if err != nil {
		return reply.Data, err
	}
	response, err := g.api.Do(request, &reply)
	if err != nil || len(reply.Errors) == 0 {
		return reply.Data, err
	}
	switch first := reply.Errors[0]; first.Type {
	case "RATE_LIMITED", "RATE_LIMIT":
		err = wire.RateLimit(response.Header)
	case "NOT_FOUND":
		err = &forge.RefusedError{Status: http.StatusNotFound, Reason: first.Message}
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		err = &forge.RefusedError{Status: http.StatusForbidden, Reason: first.Message}
	case "UNPROCESSABLE":
		err = &forge.RefusedError{Status: http.StatusUnprocessableEntity, Reason: first.Message}
	default:
		err = errors.New("the forge failed: " + first.Message)
	}
	return reply.Data, err
}
