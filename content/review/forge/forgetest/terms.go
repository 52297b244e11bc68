package forgetest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
)

// Terms are what the Bot's credentials and plan allow. The zero value is what the manual asks for.
type Terms struct {
	// Scopes, if set, replace those of a classic token on GitHub, or of a token elsewhere.
	Scopes []string
	// ReadOnly and Admin change the Bot's role in the repository.
	ReadOnly, Admin bool

	// FineGrained makes GitHub's token one that has no scopes, and that cannot read a private repository's check runs.
	FineGrained bool
	// Lacks lists the permissions that such a token, or an app, was not given, such as "workflows".
	Lacks []string
	// FreePlan leaves a private repository on GitHub without rulesets and drafts, and one on GitLab without push rules.
	FreePlan bool
	// FullPages makes a fake's pages as long as the real service's.
	FullPages bool
}

// Restrict changes the Bot's terms. On Gitea it makes a new token, so read Options afterwards.
func (h *Host) Restrict(terms Terms) { h.Options.Token = h.restrict(terms) }

func (f *fake) restrict(terms Terms) (token string) {
	f.change(func() { f.terms = terms })
	return tokenOf(Bot)
}

func (f *fake) scopes() []string {
	switch {
	case f.terms.Scopes != nil:
		return f.terms.Scopes
	case f.kind == forge.GitHub:
		return []string{"repo", "workflow"}
	}
	return []string{"api", "write_repository"}
}

func (f *fake) isClassic(token string) bool {
	return f.kind == forge.GitHub && token == tokenOf(Bot) && !f.terms.FineGrained
}

// hasPermission is of GitHub's tokens that have no scopes.
func (f *fake) hasPermission(token, name string) bool {
	if name == "checks" && token == tokenOf(Bot) {
		return f.public
	}
	return !slices.Contains(f.terms.Lacks, name)
}

// githubPermissions gives the permission that a path with these letters in it takes. The first match counts.
var githubPermissions = [][2]string{
	{"/check-runs", "checks"}, {"/actions/", "actions"}, {"/deployments", "deployments"}, {"/statuses", "statuses"},
	{"/merge", "contents"}, {"/pulls", "pull_requests"}, {"/issues", "pull_requests"},
}

// refusal returns what a call by the Bot gets in place of an answer, if its terms do not allow it.
func (f *fake) refusal(r *http.Request) (refused reply, isRefused bool) {
	if f.kind == forge.GitLab {
		return f.gitlabRefusal(r)
	}
	path, token := r.URL.Path, bearer(r)
	permission := slices.IndexFunc(githubPermissions, func(pair [2]string) bool { return strings.Contains(path, pair[0]) })
	switch {
	case strings.HasSuffix(path, "/hooks") && !f.terms.Admin:
		return refuse(http.StatusNotFound, "Not Found"), true
	case strings.Contains(path, "/rules/") && f.lacksPlan():
		return refuse(http.StatusForbidden, "Upgrade to GitHub Pro or make this repository public to enable this feature."), true
	case f.isClassic(token):
		isHidden := !f.public && !slices.Contains(f.scopes(), "repo") && strings.Contains(path, "/repos/")
		return refuse(http.StatusNotFound, "Not Found"), isHidden
	case permission < 0 || f.hasPermission(token, githubPermissions[permission][1]):
		return reply{}, false
	case token == tokenOf(Bot):
		return refuse(http.StatusForbidden, "Resource not accessible by personal access token"), true
	}
	return refuse(http.StatusForbidden, "Resource not accessible by integration"), true
}

func (f *fake) gitlabRefusal(r *http.Request) (refused reply, isRefused bool) {
	path := r.URL.Path
	switch {
	case r.Method != http.MethodGet && !slices.Contains(f.scopes(), "api"):
		return reply{status: http.StatusForbidden, body: fields{"error": "insufficient_scope"}}, true
	case strings.HasSuffix(path, "/push_rule") && f.terms.FreePlan:
		return refuse(http.StatusNotFound, "404 Not Found"), true
	}
	isHidden := strings.HasSuffix(path, "/statuses") && slices.Contains(f.terms.Lacks, "statuses")
	return refuse(http.StatusForbidden, "403 Forbidden"), isHidden || (strings.HasSuffix(path, "/hooks") && !f.terms.Admin)
}

func (f *fake) lacksPlan() bool { return f.terms.FreePlan && !f.public }

// mayPush is of the Bot, to the repository that a path of Git's starts with.
func (f *fake) mayPush(token, path string) bool {
	if f.app.issued(token) && !strings.HasPrefix(path, "/"+f.app.tokens[token]+".git/") {
		return false
	}
	if f.terms.ReadOnly && strings.HasPrefix(path, "/"+f.origin.path) {
		return false
	}
	if f.kind == forge.GitLab {
		return slices.Contains(f.scopes(), "api") || slices.Contains(f.scopes(), "write_repository")
	}
	return f.isClassic(token) || f.hasPermission(token, "contents")
}

// workflowRefusal returns GitHub's words for a push of the Bot's that edits a workflow, or "" if it may.
func (f *fake) workflowRefusal(token string) string {
	const file = " to create or update workflow `.github/workflows/ci.yml` without "
	switch {
	case f.kind != forge.GitHub:
	case f.app.issued(token) && !f.hasPermission(token, "workflows"):
		return "refusing to allow a GitHub App" + file + "`workflows` permission"
	case f.isClassic(token) && !slices.Contains(f.scopes(), "workflow"), f.terms.FineGrained && !f.hasPermission(token, "workflows"):
		return "refusing to allow a Personal Access Token" + file + "`workflow` scope"
	}
	return ""
}

// pageSize returns the length of a page for a request that asks for one, or for 0.
func (f *fake) pageSize(asked int) int {
	if f.terms.FullPages {
		return min(cmp.Or(asked, 20), 100)
	}
	return min(cmp.Or(asked, PageSize), PageSize)
}
