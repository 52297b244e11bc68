// Package gitlab speaks to gitlab.com and self-managed GitLab.
package gitlab

import (
	"context"
	"crypto/hmac"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"

	sdk "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/internal/wire"
)

// maxDeliveryAge is how long a signed delivery can be replayed.
const maxDeliveryAge = 5 * time.Minute

var fullPages = sdk.ListOptions{PerPage: 100}

type gitlab struct {
	*wire.Budget
	api            *sdk.Client
	project, token string
}

// New returns the project with the given full path on the server at root.
func New(root, project, token string, budget *wire.Budget) (forge.Forge, error) {
	client := wire.Client(wire.Fixed(token), budget)
	api, err := sdk.NewClient(token, sdk.WithBaseURL(root+"/api/v4"), sdk.WithHTTPClient(client), sdk.WithoutRetries())
	return &gitlab{Budget: budget, api: api, project: project, token: token}, err
}

func (g *gitlab) GitCredentials(context.Context) (user, password string, err error) {
	return "oauth2", g.token, nil
}

func (g *gitlab) Repository(ctx context.Context, name string) (forge.Repository, error) {
	project, err := g.source(ctx, "")
	if err != nil {
		return forge.Repository{}, err
	}
	found := forge.Repository{Public: project.Visibility != sdk.PrivateVisibility}
	// Every default branch starts out protected, yet maintainers may push to it.
	branch, _, err := g.api.Branches.GetBranch(g.project, name, sdk.WithContext(ctx))
	if err == nil {
		found.Protected = branch.Protected && !branch.CanPush
	} else if !wire.Refused(err, http.StatusNotFound) {
		return found, err
	}
	rules, _, err := g.api.Projects.GetProjectPushRules(g.project, sdk.WithContext(ctx))
	found.RequiresSignatures = rules != nil && rules.RejectUnsignedCommits
	return found, wire.Optional(err)
}

// VerifyWebhook takes a secret token, which GitLab sends as it is, or a signing
// token, with which it signs as the Standard Webhooks specification says.
func (g *gitlab) VerifyWebhook(header http.Header, body []byte, secret string) error {
	if hmac.Equal([]byte(header.Get("X-Gitlab-Token")), []byte(secret)) {
		return nil
	}
	encoded, signs := strings.CutPrefix(secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	stamp := header.Get("Webhook-Timestamp")
	sent, _ := strconv.ParseInt(stamp, 10, 64)
	if !signs || err != nil || len(key) == 0 || time.Since(time.Unix(sent, 0)).Abs() > maxDeliveryAge {
		return forge.ErrWebhook
	}
	want := "v1," + base64.StdEncoding.EncodeToString(wire.MAC(key, append([]byte(header.Get("Webhook-Id")+"."+stamp+"."), body...)))
	for signature := range strings.FieldsSeq(header.Get("Webhook-Signature")) {
		if hmac.Equal([]byte(signature), []byte(want)) {
			return nil
		}
	}
	return forge.ErrWebhook
}
