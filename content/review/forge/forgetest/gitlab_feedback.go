package forgetest

import (
	"net/http"

	"github.com/galley-cms/galley/content/review/forge"
)

var gitlabUsers = map[string]fields{Reviewer: {"id": 1, "username": Reviewer}, Bot: {"id": 2, "username": Bot}, Outsider: {"id": 3, "username": Outsider}}

func (g gitlabAPI) routeFeedback() {
	g.routeDiscussions()
	g.handlePull("GET "+gitlabRequest+"/approvals", g.approvals)
	g.handlePull("GET "+gitlabRequest+"/versions", func(r *http.Request, p *pull) reply {
		var found []fields
		for _, v := range p.versions {
			found = append(found, fields{"head_commit_sha": v.commit, "created_at": v.at})
		}
		return page(r, found)
	})
	g.handlePull("GET "+gitlabRequest+"/reviewers", func(r *http.Request, p *pull) reply {
		state := map[string]string{"": "unreviewed", approved: "approved", changesRequested: "requested_changes"}[p.verdictOf(Reviewer).verdict]
		return page(r, []fields{{"user": gitlabUsers[Reviewer], "state": state}})
	})
	g.handleProject("GET "+gitlabProject+"/members/all/{user}", func(r *http.Request, _ *bare) reply {
		if r.PathValue("user") != "1" {
			return refuse(http.StatusNotFound, "404 Not found")
		}
		return ok(fields{"id": 1, "username": Reviewer, "access_level": 50})
	})
	g.handleProject("GET "+gitlabProject+"/repository/commits/{commit}/statuses", func(r *http.Request, _ *bare) reply {
		var found []fields
		checks := g.checks[r.PathValue("commit")] // as if each were of another pipeline
		for i, check := range checks {
			status := map[forge.CheckState]string{forge.Pending: "running", forge.Passed: "success", forge.Failed: "failed"}[check.State]
			found = append(found, fields{"id": len(checks) - i, "name": check.Name, "status": status, "target_url": check.URL})
		}
		return page(r, found)
	})
	g.handleProject("GET "+gitlabProject+"/deployments", func(r *http.Request, _ *bare) reply {
		var found []fields
		for _, preview := range g.previews {
			found = append(found, fields{"sha": preview.commit, "status": "success", "environment": fields{"external_url": preview.link}})
		}
		return page(r, found)
	})
}

// approvals outlive a push, as they do unless a project asks otherwise.
func (g gitlabAPI) approvals(_ *http.Request, p *pull) reply {
	var by []fields
	for name, user := range gitlabUsers {
		if p.verdictOf(name).verdict == approved {
			by = append(by, fields{"user": user})
		}
	}
	return ok(fields{"approved_by": by})
}
