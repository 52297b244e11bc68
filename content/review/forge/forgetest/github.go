package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/review/forge"
)

// githubAPI answers as an Enterprise Server does to a token with write access.
type githubAPI struct{ *fake }

const githubRepository = "/api/v3/repos/" + Reviewer + "/" + repositoryName

func (g githubAPI) route() {
	g.handle("POST /api/graphql", g.graphQL)
	g.handle("GET "+githubRepository+"/rules/branches/{branch}", g.rulesets)
	g.handle("GET "+githubRepository+"/pulls", g.list)
	g.handle("POST "+githubRepository+"/pulls", g.create)
	g.handlePull("GET "+githubRepository+"/pulls/{number}", g.get)
	g.handlePull("PATCH "+githubRepository+"/pulls/{number}", g.edit)
	g.handlePull("PUT "+githubRepository+"/pulls/{number}/merge", g.accept)
	g.routeFeedback()
	g.routeApp()
	g.routeSetup()
}

func (g githubAPI) show(r *http.Request, p *pull) fields {
	shown := fields{
		"number": p.Number, "node_id": fmt.Sprint("PR_", p.Number), "title": p.Title, "body": p.Body, "draft": p.Draft, "state": "closed",
		"html_url":  fmt.Sprintf("http://%s/%s/pull/%d", r.Host, g.origin.path, p.Number),
		"head":      fields{"ref": p.Head, "sha": p.HeadSHA, "repo": fields{"id": p.source.id}},
		"base":      fields{"ref": p.Base, "repo": fields{"id": g.origin.id}},
		"merged_at": nil, "updated_at": p.updatedAt,
		// Before a merge this is a trial merge, on no branch.
		"merge_commit_sha": cmp.Or(p.mergeCommit, strings.Repeat("e", 40)),
	}
	switch p.State {
	case forge.Open:
		shown["state"] = "open"
	case forge.Merged:
		shown["merged_at"] = p.updatedAt
	}
	return shown
}

func (g githubAPI) get(r *http.Request, p *pull) reply {
	shown := g.show(r, p)
	shown["merged"], shown["mergeable"] = p.State == forge.Merged, nil
	shown["mergeable_state"] = "unknown"
	if p.checked && p.State == forge.Open {
		why := g.obstacle(p)
		shown["mergeable"] = why != conflict && (why != isDraft || !g.conflicts(p))
		shown["mergeable_state"] = cmp.Or(map[obstacle]string{none: "clean", conflict: "dirty", behind: "behind", isDraft: "draft"}[why], "blocked")
	}
	p.checked = true
	return ok(shown)
}

func (g githubAPI) list(r *http.Request) reply {
	var found []fields
	head, state := r.FormValue("head"), cmp.Or(r.FormValue("state"), "open")
	for _, p := range g.newestFirst(r.FormValue("sort") == "updated") {
		if (!strings.Contains(head, ":") || head == p.source.owner+":"+p.Head) && (state == "all" || (state == "open") == (p.State == forge.Open)) {
			found = append(found, g.show(r, p))
		}
	}
	return page(r, found)
}

func invalid(problem fields) reply {
	problem["resource"] = "PullRequest"
	return reply{status: http.StatusUnprocessableEntity, body: fields{"message": "Validation Failed", "errors": []fields{problem}}}
}

type githubEdit struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Head  string `json:"head"`
	Base  string `json:"base"`
	State string `json:"state"`
	Draft bool   `json:"draft"`
	// MaintainersPush is true unless it is given.
	MaintainersPush *bool `json:"maintainer_can_modify"`
}

func (e githubEdit) tooLong() bool {
	return utf8.RuneCountInString(e.Body) > 65536 || utf8.RuneCountInString(e.Title) > 256
}

func (g githubAPI) create(r *http.Request) reply {
	in := decoded[githubEdit](r)
	if in.tooLong() {
		return invalid(fields{"code": "custom", "message": "title or body is too long"})
	}
	owner, branch := forge.SplitSource(in.Head)
	source := map[string]*bare{"": g.origin, Reviewer: g.origin, Bot: g.forked}[owner]
	if in.Draft && g.lacksPlan() {
		return invalid(fields{"code": "custom", "message": "Draft pull requests are not supported in this repository."})
	}
	if owner == Bot && g.app.issued(bearer(r)) && (in.MaintainersPush == nil || *in.MaintainersPush) {
		return invalid(fields{"code": "custom", "field": "fork_collab", "message": "Fork collab can't be granted by someone without permission"})
	}
	p, obstacle := g.open(source, PullRequest{Title: in.Title, Body: in.Body, Head: branch, Base: in.Base, Draft: in.Draft})
	switch obstacle {
	case noBranch:
		return invalid(fields{"field": "head", "code": "invalid"})
	case duplicate:
		return invalid(fields{"code": "custom", "message": "A pull request already exists for " + source.owner + ":" + branch + "."})
	}
	return created(g.show(r, p))
}

// edit ignores "draft", as GitHub does.
func (g githubAPI) edit(r *http.Request, p *pull) reply {
	in := decoded[githubEdit](r)
	if in.tooLong() {
		return invalid(fields{"code": "custom", "message": "title or body is too long"})
	}
	p.Title, p.Body = cmp.Or(in.Title, p.Title), cmp.Or(in.Body, p.Body)
	if in.State == "closed" && p.State == forge.Open {
		g.close(p)
	}
	return ok(g.show(r, p))
}

func (g githubAPI) accept(r *http.Request, p *pull) reply {
	in := decoded[struct {
		SHA    string `json:"sha"`
		Method Method `json:"merge_method"`
	}](r)
	method := cmp.Or(in.Method, MergeCommit)
	if in.SHA != "" && in.SHA != p.HeadSHA {
		return refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	}
	if !g.allows(method) {
		return refuse(http.StatusMethodNotAllowed, "This merge method is not allowed on this repository.")
	}
	if g.hasQueue() {
		return refuse(http.StatusMethodNotAllowed, "Changes must be made through the merge queue")
	}
	if why := g.obstacle(p); why != none {
		return refuse(http.StatusMethodNotAllowed, cmp.Or(map[obstacle]string{
			isDraft:     "Pull Request is still a draft",
			notApproved: "At least 1 approving review is required by reviewers with write access.",
			behind:      `Required status check "build" is expected.`,
			unsigned:    "Commits must have verified signatures.",
		}[why], "Pull Request is not mergeable"))
	}
	if err := g.merge(p, method); err != nil {
		return refuse(http.StatusMethodNotAllowed, err.Error())
	}
	return ok(fields{"sha": p.mergeCommit, "merged": true, "message": "Pull Request successfully merged"})
}

func (g githubAPI) byRuleset() bool { return g.rules != nil && g.rules.Ruleset }

// rulesets puts the rules that matter on a second page. Where there is a ruleset, it is what narrows the ways to merge.
func (g githubAPI) rulesets(r *http.Request) reply {
	if !g.byRuleset() || r.PathValue("branch") != "main" {
		return page(r, nil)
	}
	methods := slices.DeleteFunc([]Method{MergeCommit, Squash, Rebase}, func(m Method) bool { return !g.allows(m) })
	rules := []fields{{"type": "creation"}, {"type": "deletion"}, {"type": "non_fast_forward"}, {"type": "pull_request", "parameters": fields{"allowed_merge_methods": methods}}}
	if g.rules.Signatures {
		rules = append(rules, fields{"type": "required_signatures"})
	}
	if g.rules.Queue {
		rules = append(rules, fields{"type": "merge_queue", "parameters": fields{"merge_method": "MERGE"}})
	}
	return page(r, rules)
}

// graphQL knows a query by the field that it names, and does not parse it.
func (g githubAPI) graphQL(r *http.Request) reply {
	in := decoded[struct {
		Query     string            `json:"query"`
		Variables map[string]string `json:"variables"`
	}](r)
	for mutation, draft := range map[string]bool{"markPullRequestReadyForReview": false, "convertPullRequestToDraft": true} {
		for _, p := range g.pulls {
			if strings.Contains(in.Query, mutation) && in.Variables["id"] == fmt.Sprint("PR_", p.Number) {
				p.Draft = draft
				return ok(fields{"data": fields{mutation: fields{"clientMutationId": nil}}})
			}
		}
	}
	for _, p := range g.pulls {
		switch {
		case in.Variables["id"] != fmt.Sprint("PR_", p.Number):
		case strings.Contains(in.Query, "isInMergeQueue"):
			return ok(fields{"data": fields{"node": fields{"isInMergeQueue": p.isQueued()}}})
		case !strings.Contains(in.Query, "enqueuePullRequest"):
		case in.Variables["head"] == p.HeadSHA && g.enqueue(p):
			return ok(fields{"data": fields{"enqueuePullRequest": fields{"clientMutationId": nil}}})
		default:
			return ok(fields{"errors": []fields{{"type": "UNPROCESSABLE", "message": "Pull request cannot be added to the queue"}}})
		}
	}
	if in.Variables["owner"]+"/"+in.Variables["name"] != g.origin.path {
		return ok(fields{"data": fields{"repository": nil}, "errors": []fields{{"type": "NOT_FOUND", "message": "Could not resolve to a Repository."}}})
	}
	repository := fields{
		"visibility": map[bool]string{true: "PUBLIC", false: "PRIVATE"}[g.public], "ref": nil,
		"mergeCommitAllowed": g.byRuleset() || g.allows(MergeCommit),
		"squashMergeAllowed": g.byRuleset() || g.allows(Squash),
		"rebaseMergeAllowed": g.byRuleset() || g.allows(Rebase),
	}
	if branch := strings.TrimPrefix(in.Variables["ref"], "refs/heads/"); g.rules != nil && !g.byRuleset() && branch == "main" {
		repository["ref"] = fields{"refUpdateRule": fields{"requiresSignatures": g.rules.Signatures, "requiresLinearHistory": false}}
	} else if g.origin.head(branch) != "" {
		repository["ref"] = fields{"refUpdateRule": nil}
	}
	return ok(fields{"data": fields{"repository": repository}})
}

const botID, appBotID = 2, 4

func (g githubAPI) routeSetup() {
	g.handle("GET /api/v3/user", func(r *http.Request) reply {
		if g.app.issued(bearer(r)) {
			return refuse(http.StatusForbidden, "Resource not accessible by integration")
		}
		return ok(fields{"id": botID, "login": Bot})
	})
	g.handle("GET /api/v3/users/{login}", func(r *http.Request) reply {
		if r.PathValue("login") != appSlug+"[bot]" {
			return refuse(http.StatusNotFound, "Not Found")
		}
		return ok(fields{"id": appBotID, "login": r.PathValue("login")})
	})
	g.handle("GET "+githubRepository, func(r *http.Request) reply {
		role := fields{"admin": g.terms.Admin, "push": !g.terms.ReadOnly, "pull": true}
		result := ok(fields{"id": g.origin.id, "private": !g.public, "permissions": role})
		if g.isClassic(bearer(r)) {
			result.header = http.Header{"X-Oauth-Scopes": {strings.Join(g.scopes(), ", ")}}
		}
		return result
	})
	g.handle("GET "+githubRepository+"/hooks", func(r *http.Request) reply {
		if g.hookURL == "" {
			return page(r, nil)
		}
		last := fields{"code": nil, "status": "unused", "message": nil}
		if status := int(g.lastDelivery.Load()); status >= http.StatusBadRequest {
			last = fields{"code": status, "status": "misconfigured", "message": "Invalid HTTP Response: " + http.StatusText(status)}
		}
		events := []string{"push", "pull_request"}
		return page(r, []fields{{"active": true, "events": events, "config": fields{"url": g.hookURL}, "last_response": last}})
	})
}
