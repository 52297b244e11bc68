package oauth

import (
	"embed"
	"net/http"
	"slices"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server/web"
)

//go:embed pages
var files embed.FS

var (
	consentPage = web.Parse(files, nil, "pages/consent.html")
	devicePage  = web.Parse(files, nil, "pages/device.html")
	outcomePage = web.Parse(files, nil, "pages/outcome.html")
)

// question asks a person whether a client may act as them.
type question struct {
	Person *access.Caller
	Client *accounts.Client
	// Offered is what the request, the client and the role all allow.
	Offered []access.Scope
	// One of these lets the person check who is asking.
	Destination, UserCode string
	// IsLocal is set if the code goes to whichever program listens for it.
	IsLocal bool
	Problem string
}

func newQuestion(person *access.Caller, client *accounts.Client, asked []access.Scope) (*question, error) {
	q := &question{Person: person, Client: client, Offered: accounts.Within(asked, person.Scopes)}
	if len(q.Offered) == 0 {
		return nil, refuse(invalidScope, "The app asks only for things that your role cannot do. Ask an admin for a higher role.")
	}
	return q, nil
}

type choice struct {
	Scope   access.Scope
	Meaning string
	Ticked  bool
}

// Choices leaves sweeping scopes unticked, since many clients ask for all there
// is. A client that asks for nothing else means it.
func (q *question) Choices() (choices []choice) {
	onlySweeping := !slices.ContainsFunc(q.Offered, func(scope access.Scope) bool { return !isSweeping(scope) })
	for _, scope := range q.Offered {
		choices = append(choices, choice{scope, describeScope(scope), q.Problem == "" && (onlySweeping || !isSweeping(scope))})
	}
	return choices
}

// ask shows the question, unless the request holds an answer. That is nil for a no.
func (q *question) ask(w http.ResponseWriter, r *http.Request, formTargets []string) (answered bool, consent *accounts.Consent, err error) {
	page := web.Page{Title: "Connect an app", FormTargets: formTargets, Data: q}
	if r.Method == http.MethodPost {
		if r.PostFormValue("action") != "approve" {
			return true, nil, nil
		}
		ticked := slices.DeleteFunc(slices.Clone(q.Offered), func(scope access.Scope) bool { return !slices.Contains(r.PostForm["scope"], string(scope)) })
		if len(ticked) > 0 {
			return true, &accounts.Consent{Person: q.Person.Name, Client: *q.Client, Scopes: ticked, Direct: r.PostFormValue("writes") == "direct"}, nil
		}
		q.Problem, page.Status = "Tick at least one thing that the app may do, or cancel.", http.StatusBadRequest
	}
	return false, nil, consentPage.Render(w, page)
}

// outcome is a page that ends a flow.
type outcome struct {
	Heading, Text string
	// Destination, if set, offers to go back there.
	Destination string
}

func showRefusal(w http.ResponseWriter, refused *refusal, destination string, formTargets []string) error {
	shown := outcome{"The app cannot connect", refused.Description, destination}
	return outcomePage.Render(w, web.Page{Title: shown.Heading, Status: refused.status(), FormTargets: formTargets, Data: shown})
}
