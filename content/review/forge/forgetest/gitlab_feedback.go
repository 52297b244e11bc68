package forgetest

import (
	"net/http"
	"slices"

	"github.com/galley-cms/galley/content/review/forge"
)

var gitlabUsers = map[string]fields{Reviewer: {"id": 1, "username": Reviewer}, Outsider: {"id": 3, "username": Outsider}}

func (g gitlabAPI) routeFeedback() {
	g.handlePull("GET "+gitlabRequest+"/notes", g.notes)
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

// notes has the system's notes among people's, and is newest first unless asked otherwise.
func (g gitlabAPI) notes(r *http.Request, p *pull) reply {
	var found []fields
	for _, m := range p.remarks {
		add := func(note fields) {
			note["author"], note["created_at"] = gitlabUsers[m.author], m.at
			found = append(found, note)
		}
		if m.path != "" {
			add(fields{"type": "DiffNote", "body": m.body, "position": fields{"new_path": m.path, "old_path": m.path, "new_line": m.line}})
		} else if m.body != "" {
			add(fields{"body": m.body})
		}
		if m.verdict != "" {
			add(fields{"system": true, "body": map[string]string{approved: "approved this merge request", changesRequested: "requested changes"}[m.verdict]})
		}
	}
	if r.FormValue("sort") != "asc" {
		slices.Reverse(found)
	}
	return page(r, found)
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
