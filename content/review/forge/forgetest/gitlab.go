package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/galley-cms/galley/content/review/forge"
)

// gitlabAPI answers as GitLab Premium does to a maintainer's token.
type gitlabAPI struct{ *fake }

const (
	gitlabProject = "/api/v4/projects/{project}"
	gitlabRequest = gitlabProject + "/merge_requests/{number}"
)

var gitlabDraft = regexp.MustCompile(`(?i)^(?:draft:|\[draft\]|\(draft\))\s*`)

func (g gitlabAPI) route() {
	g.handleProject("GET "+gitlabProject, g.project)
	g.handleProject("GET "+gitlabProject+"/repository/branches/{branch}", g.branch)
	g.handleProject("GET "+gitlabProject+"/push_rule", func(*http.Request, *bare) reply {
		if g.rules == nil {
			return ok(nil)
		}
		return ok(fields{"reject_unsigned_commits": g.rules.Signatures})
	})
	g.handleProject("GET "+gitlabProject+"/merge_requests", g.list)
	g.handleProject("POST "+gitlabProject+"/merge_requests", g.create)
	g.handlePull("GET "+gitlabRequest, func(r *http.Request, p *pull) reply {
		defer func() { p.checked = true }()
		return ok(g.show(r, p))
	})
	g.handlePull("PUT "+gitlabRequest, g.edit)
	g.handlePull("PUT "+gitlabRequest+"/merge", g.accept)
	g.routeFeedback()
	g.routeSetup()
	g.routeStatuses()
}

// handleProject adds a route that names a project by its id or its escaped path.
func (g gitlabAPI) handleProject(pattern string, answer func(*http.Request, *bare) reply) {
	g.handle(pattern, func(r *http.Request) reply {
		for _, b := range []*bare{g.origin, g.forked} {
			if name := r.PathValue("project"); b != nil && (name == b.path || name == strconv.Itoa(b.id)) {
				return answer(r, b)
			}
		}
		return refuse(http.StatusNotFound, "404 Project Not Found")
	})
}

func (g gitlabAPI) project(_ *http.Request, b *bare) reply {
	return ok(fields{
		"id": b.id, "path_with_namespace": b.path, "visibility": map[bool]string{true: "public", false: "private"}[g.public],
		"merge_method":         map[bool]string{true: "ff", false: "merge"}[g.only == Rebase],
		"squash_option":        map[bool]string{true: "always", false: "default_off"}[g.only == Squash],
		"merge_trains_enabled": g.hasQueue(), "permissions": fields{"project_access": fields{"access_level": g.role()}},
	})
}

func (g gitlabAPI) branch(r *http.Request, b *bare) reply {
	name := r.PathValue("branch")
	if b.head(name) == "" {
		return refuse(http.StatusNotFound, "404 Branch Not Found")
	}
	return ok(fields{"name": name, "protected": name == "main", "can_push": name != "main" || g.rules == nil})
}

func (g gitlabAPI) show(r *http.Request, p *pull) fields {
	shown := fields{
		"id": 1000 + p.Number, "iid": p.Number, "title": p.Title, "description": p.Body, "draft": p.Draft, "sha": p.HeadSHA, "state": p.State,
		"web_url":       fmt.Sprintf("http://%s/%s/-/merge_requests/%d", r.Host, g.origin.path, p.Number),
		"source_branch": p.Head, "target_branch": p.Base, "source_project_id": p.source.id, "target_project_id": g.origin.id,
		"detailed_merge_status": "checking", "has_conflicts": false, "merge_commit_sha": nil, "squash_commit_sha": nil,
		"updated_at": p.updatedAt,
	}
	if p.State == forge.Open {
		shown["state"] = "opened"
	}
	if p.checked {
		shown["detailed_merge_status"], shown["has_conflicts"] = g.obstacle(p), p.State == forge.Open && g.conflicts(p)
	}
	switch {
	case p.State != forge.Merged:
	case p.method == Squash:
		shown["squash_commit_sha"] = p.mergeCommit
	case p.method == Rebase: // GitLab rebases the branch itself, and then fast-forwards.
		shown["sha"] = p.mergeCommit
	default:
		shown["merge_commit_sha"] = p.mergeCommit
	}
	return shown
}

func (g gitlabAPI) list(r *http.Request, b *bare) reply {
	var found []fields
	for _, p := range g.newestFirst(r.FormValue("order_by") == "updated_at") {
		if b == g.origin && p.Head == cmp.Or(r.FormValue("source_branch"), p.Head) {
			found = append(found, g.show(r, p))
		}
	}
	return page(r, found)
}

type gitlabEdit struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Source      string `json:"source_branch"`
	Target      string `json:"target_branch"`
	Project     int    `json:"target_project_id"`
	Event       string `json:"state_event"`
}

func (e gitlabEdit) tooLong() bool {
	return len(e.Description) > 1<<20 || utf8.RuneCountInString(e.Title) > 255
}

func (e gitlabEdit) applyTo(p *PullRequest) {
	if e.Title != "" {
		p.Title, p.Draft = gitlabDraft.ReplaceAllString(e.Title, ""), gitlabDraft.MatchString(e.Title)
	}
	p.Body = cmp.Or(e.Description, p.Body)
}

func (g gitlabAPI) create(r *http.Request, source *bare) reply {
	in := decoded[gitlabEdit](r)
	if in.tooLong() {
		return refuse(http.StatusBadRequest, fields{"description": []string{"is too long"}})
	}
	if cmp.Or(in.Project, source.id) != g.origin.id {
		return refuse(http.StatusUnprocessableEntity, []string{"This fake takes merge requests to its first project only"})
	}
	request := PullRequest{Head: in.Source, Base: in.Target}
	in.applyTo(&request)
	p, obstacle := g.open(source, request)
	switch obstacle {
	case noBranch:
		return refuse(http.StatusBadRequest, fields{"source_branch": []string{"does not exist"}})
	case duplicate:
		return refuse(http.StatusConflict, []string{"Another open merge request already exists for this source branch"})
	}
	return created(g.show(r, p))
}

func (g gitlabAPI) edit(r *http.Request, p *pull) reply {
	in := decoded[gitlabEdit](r)
	if in.tooLong() {
		return refuse(http.StatusBadRequest, fields{"description": []string{"is too long"}})
	}
	in.applyTo(&p.PullRequest)
	if in.Event == "close" && p.State == forge.Open {
		g.close(p)
	}
	return ok(g.show(r, p))
}

func (g gitlabAPI) accept(r *http.Request, p *pull) reply {
	in := decoded[struct {
		SHA    string `json:"sha"`
		Squash bool   `json:"squash"`
	}](r)
	method := MergeCommit
	if in.Squash {
		method = Squash
	} else if g.only == Rebase {
		method = Rebase
	}
	switch {
	case g.obstacle(p) != none:
		return refuse(http.StatusMethodNotAllowed, "405 Method Not Allowed")
	case in.SHA != "" && in.SHA != p.HeadSHA:
		return refuse(http.StatusConflict, "SHA does not match HEAD of source branch: "+p.HeadSHA)
	case !g.allows(method) || g.merge(p, method) != nil:
		return refuse(http.StatusUnprocessableEntity, "Branch cannot be merged")
	}
	return ok(g.show(r, p))
}

func (g gitlabAPI) routeSetup() {
	g.handle("GET /api/v4/user", func(*http.Request) reply {
		return ok(fields{"id": botID, "username": Bot, "email": "private-" + emailOf(Bot), "commit_email": emailOf(Bot)})
	})
	g.handle("GET /api/v4/personal_access_tokens/self", func(*http.Request) reply { return ok(fields{"scopes": g.scopes()}) })
	g.handleProject("GET "+gitlabProject+"/hooks", func(r *http.Request, _ *bare) reply {
		if g.hookURL == "" {
			return page(r, nil)
		}
		return page(r, []fields{{"url": g.hookURL, "push_events": true, "merge_requests_events": true, "alert_status": "executable"}})
	})
	const car = gitlabProject + "/merge_trains/merge_requests/{number}"
	g.handlePull("GET "+car, func(_ *http.Request, p *pull) reply {
		if !p.isQueued() {
			return refuse(http.StatusNotFound, "404 Merge Train Merge Request Not Found")
		}
		return ok(fields{"status": "fresh"})
	})
	g.handlePull("POST "+car, func(_ *http.Request, p *pull) reply {
		if !g.enqueue(p) {
			return refuse(http.StatusBadRequest, "Failed to merge")
		}
		return created([]fields{{"status": "idle"}})
	})
}

// role is the Bot's access level: Reporter, or Maintainer.
func (g gitlabAPI) role() int {
	if g.terms.ReadOnly {
		return 20
	}
	return 40
}
