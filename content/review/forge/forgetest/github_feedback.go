package forgetest

import (
	"cmp"
	"net/http"
	"strconv"
)

func (g githubAPI) routeFeedback() {
	g.routeComments()
	g.handlePull("GET "+githubRepository+"/issues/{number}/comments", func(r *http.Request, p *pull) reply {
		return remarks(r, p, func(m remark) bool { return m.verdict == "" && m.path == "" })
	})
	g.handlePull("GET "+githubRepository+"/pulls/{number}/comments", func(r *http.Request, p *pull) reply {
		return remarks(r, p, func(m remark) bool { return m.path != "" })
	})
	g.handlePull("GET "+githubRepository+"/pulls/{number}/reviews", g.reviews)
	g.handle("GET "+githubRepository+"/collaborators/{user}/permission", func(r *http.Request) reply {
		return ok(fields{"permission": cmp.Or(map[string]string{Reviewer: "admin", Bot: "write"}[r.PathValue("user")], "read")})
	})
	g.routeStatuses()
	g.handle("GET "+githubRepository+"/commits/{commit}/statuses", g.statuses)
	g.handle("GET "+githubRepository+"/commits/{commit}/check-runs", g.checkRuns)
	g.handle("GET "+githubRepository+"/actions/runs", g.workflowRuns)
	g.handle("GET "+githubRepository+"/deployments", g.deployments)
	g.handle("GET "+githubRepository+"/deployments/{id}/statuses", func(r *http.Request) reply {
		id, _ := strconv.Atoi(r.PathValue("id"))
		return page(r, []fields{{"state": "success", "environment_url": g.previews[len(g.previews)-id].link}, {"state": "in_progress"}})
	})
}

func remarks(r *http.Request, p *pull, wanted func(remark) bool) reply {
	var found []fields
	for _, m := range p.remarks {
		if !wanted(m) {
			continue
		}
		comment := fields{"id": m.id, "user": fields{"login": m.author}, "body": m.body, "created_at": m.at}
		if m.path != "" {
			comment["path"], comment["original_line"] = m.path, m.line
			if m.commit == p.HeadSHA {
				comment["line"] = m.line
			}
		}
		if m.thread != m.id {
			comment["in_reply_to_id"] = m.thread
		}
		found = append(found, comment)
	}
	return page(r, found)
}

// reviews has an empty one for each line comment.
func (g githubAPI) reviews(r *http.Request, p *pull) reply {
	var found []fields
	for _, m := range p.remarks {
		if m.path != "" {
			m.verdict, m.body = "COMMENTED", ""
		}
		if m.verdict != "" {
			found = append(found, fields{"id": m.id, "user": fields{"login": m.author}, "body": m.body, "state": m.verdict, "commit_id": m.commit, "submitted_at": m.at})
		}
	}
	return page(r, found)
}

func (g githubAPI) deployments(r *http.Request) reply {
	var found []fields
	for i, preview := range g.previews {
		if commit := r.FormValue("sha"); commit == "" || commit == preview.commit {
			found = append(found, fields{"id": len(g.previews) - i, "sha": preview.commit})
		}
	}
	return page(r, found)
}
