package app

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
)

// WebhookPath is where a forge announces pushes and reviews.
const WebhookPath = "/hooks/forge"

// ReviewOptions say how changes reach their reviewers.
type ReviewOptions struct {
	// Serving marks a server, whose options say anew whether the site is a
	// replica. Any other process goes by what the last server left.
	Serving bool
	// Sync keeps the site in step with its origin. Remote.Follow implies it.
	Sync   bool
	Remote remote.Options
	// WebhookSecret opens WebhookPath.
	WebhookSecret     string
	SigningPassphrase string
	Builds            BuildOptions
	// Checks are further rules that a merge must satisfy. Each subject's add function appends its own.
	Checks []check.Rule
}

// review is the part of an App that deals with changes.
type review struct {
	service *changes.Service
	syncer  *remote.Syncer // nil unless the site syncs
	secret  string
}

func (a *App) addReview() error {
	options := a.options.Review
	r := &review{service: &changes.Service{Site: a.Site, Checker: check.New()}, secret: options.WebhookSecret}
	a.review = r
	for _, rule := range options.Checks {
		r.service.Checker.Add(rule)
	}
	signature, err := remote.SignatureIn(a.Site.Dir().Config, options.SigningPassphrase)
	if err != nil {
		return err
	}
	a.Site.SetSignature(signature)
	if err := a.addRemote(r); err != nil {
		return err
	}
	tools.Changes(a.tools, r.service)
	a.Local = append(append(a.Local, tools.ChangeVerdicts(r.service)...), mcp.Declare(mcp.Spec{Name: remote.StandingTool, ReadOnly: true}, r.status))
	if a.Site.RequireWriter() != nil {
		return nil
	}
	// People use Git while no process has the site open, so both ends take stock.
	settle := func() error {
		if err := r.service.Settle(context.Background()); err != nil {
			a.Site.Log.Warn("could not tidy up changes", "error", err)
		}
		return nil
	}
	a.jobs, a.closers = append(a.jobs, r.service.Run), append(a.closers, settle)
	return settle()
}

func (a *App) addRemote(r *review) error {
	options := a.options.Review
	memo, err := remote.ReadMemo(a.Site)
	switch {
	case err != nil:
		return err
	case options.Serving && options.Remote.Follow == "" && memo.Rules.Writer != "":
		memo = remote.Memo{Remote: remote.OriginOf(a.Site)}
		if err := memo.Apply(a.Site); err != nil {
			return err
		}
	}
	memo.Enforce(a.Site)
	if !options.Sync && options.Remote.Follow == "" {
		return nil
	}
	r.syncer, err = remote.New(context.Background(), r.service, memo, options.Remote)
	if err != nil {
		return err
	}
	r.service.Remote = r.syncer
	a.jobs, a.checks = append(a.jobs, r.syncer.Run), append(a.checks, r.health)
	if r.secret != "" {
		if r.syncer.Forge() == nil {
			return errors.New("a webhook needs the forge's credentials too: set GALLEY_FORGE_TOKEN")
		}
		a.routes = append(a.routes, server.Route{Method: http.MethodPost, Path: WebhookPath, Public: true, Handle: r.webhook})
	}
	return nil
}

// Syncer returns nil unless the site is kept in step with a remote.
func (a *App) Syncer() *remote.Syncer { return a.review.syncer }

// webhook only starts a round, which asks the remote itself: nothing in a delivery is believed.
func (r *review) webhook(w http.ResponseWriter, request *http.Request, _ *access.Caller) error {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	err = r.syncer.Forge().VerifyWebhook(request.Header, body, r.secret)
	r.syncer.NoteDelivery(err == nil)
	if err != nil {
		return fault.New(fault.NotAuthenticated, "The delivery was not made with this site's webhook secret.")
	}
	r.syncer.Wake()
	w.WriteHeader(http.StatusAccepted)
	return nil
}

func (r *review) health() error {
	var kinds server.Degraded
	for _, trouble := range r.syncer.Troubles() {
		kinds = append(kinds, string(trouble.Kind))
	}
	if len(kinds) == 0 {
		return nil
	}
	return slices.Compact(kinds)
}

func (r *review) status(context.Context, *access.Caller, struct{}) (remote.Standing, error) {
	site := r.service.Site
	memo, err := remote.ReadMemo(site)
	status := remote.Standing{Branch: site.Branch, Head: site.Live().State.Head().String(), Rules: site.Rules(), Signed: site.Signs(), OpenChanges: r.openChanges(), Remote: memo.Remote}
	if stopped := site.Health(); stopped != nil {
		status.Stopped = stopped.Error()
	}
	if r.syncer != nil {
		status.Sync = new(r.syncer.Status())
	}
	if err == nil {
		status.Displaced, err = site.Displaced()
	}
	return status, err
}

func (r *review) openChanges() (count int) {
	for _, id := range r.service.IDs() {
		if r.service.Site.OpenBranch(id) != nil {
			count++
		}
	}
	return count
}
