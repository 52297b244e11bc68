// Package doctor tries a site's set-up, with reads only, and says what to change.
package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/repo/transport"
)

const (
	// patience bounds the trial of one subject.
	patience   = 20 * time.Second
	maxMessage = 1000
)

// Setup is what a server runs with, or would.
type Setup struct {
	// IsServed is set if a server runs with it now.
	IsServed bool
	// Syncs is set if the site is kept in step with a remote, as Remote says.
	Syncs  bool
	Remote remote.Options
	// PublicURL is "" unless the server is behind a proxy.
	PublicURL string
	// WebhookPath is where deliveries go, and RefusedDelivery is set if the last one had the wrong secret.
	WebhookPath                       string
	HasWebhookSecret, RefusedDelivery bool
	Builds                            builds.Setup
	// Troubles are those that the running server has with the remote.
	Troubles []remote.Trouble
}

// Subject is a part of the set-up.
type Subject string

// The subjects.
const (
	Remote     Subject = "remote"
	Token      Subject = "token"
	Protection Subject = "protection"
	Webhook    Subject = "webhook"
	PublicURL  Subject = "public-url"
	Build      Subject = "build"
	Authorship Subject = "authorship"
)

// Outcome is how a trial went.
type Outcome string

// The outcomes. What is Untried may be sound or not.
const (
	Sound   Outcome = "sound"
	Fault   Outcome = "fault"
	Untried Outcome = "untried"
)

// Result is one thing that was found. The message of a Fault says what to change.
type Result struct {
	Subject Subject `json:"subject"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
}

// Report holds at least one result for each subject.
type Report struct {
	// Served is set if the set-up is that of a running server.
	Served  bool     `json:"served"`
	Results []Result `json:"results"`
}

// Faults returns the results that call for a change.
func (r Report) Faults() (faults []Result) {
	for _, result := range r.Results {
		if result.Outcome == Fault {
			faults = append(faults, result)
		}
	}
	return faults
}

// examination is one run.
type examination struct {
	Setup
	site *core.Site
	// connection is nil without a remote. Its Forge is nil unless that has answered, and the next two are its answers.
	connection  *remote.Connection
	repository  forge.Repository
	permissions forge.Permissions

	subject Subject
	results []Result
}

// Examine changes nothing, here or anywhere else.
func Examine(ctx context.Context, site *core.Site, setup Setup) Report {
	e := &examination{Setup: setup, site: site}
	for _, step := range []struct {
		subject Subject
		try     func(context.Context)
	}{
		{Remote, e.tryRemote}, {Token, e.tryToken}, {Protection, e.tryProtection}, {Webhook, e.tryWebhook},
		{PublicURL, e.tryPublicURL}, {Build, e.tryBuild}, {Authorship, e.tryAuthorship},
	} {
		e.subject = step.subject
		bounded, cancel := context.WithTimeout(ctx, patience)
		step.try(bounded)
		cancel()
	}
	return Report{Served: setup.IsServed, Results: e.results}
}

// note adds a result. One that is Sound is left out if its subject has a fault.
func (e *examination) note(outcome Outcome, format string, args ...any) {
	for _, earlier := range e.results {
		if outcome == Sound && earlier.Subject == e.subject && earlier.Outcome == Fault {
			return
		}
	}
	message := inert.Line(transport.Redact(fmt.Sprintf(format, args...)), maxMessage)
	e.results = append(e.results, Result{e.subject, outcome, message})
}

// forge returns nil unless there is one that answers.
func (e *examination) forge() forge.Forge {
	if e.connection == nil {
		return nil
	}
	return e.connection.Forge
}

// writes reports whether the site has a remote that it pushes to.
func (e *examination) writes() bool { return e.connection != nil && e.connection.Offered != nil }
