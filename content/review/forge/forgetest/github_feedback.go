package forgetest

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/galley-cms/galley/content/review/forge"
)

func (g githubAPI) routeFeedback() {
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
	g.handle("GET "+githubRepository+"/commits/{commit}/statuses", g.statuses)
	g.handle("GET "+githubRepository+"/commits/{commit}/check-runs", g.checkRuns)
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
		comment := fields{"user": fields{"login": m.author}, "body": m.body, "created_at": m.at}
		if m.path != "" {
			comment["path"], comment["original_line"], comment["line"] = m.path, m.line, nil
			if m.commit == p.HeadSHA {
				comment["line"] = m.line
			}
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
			found = append(found, fields{"user": fields{"login": m.author}, "body": m.body, "state": m.verdict, "commit_id": m.commit, "submitted_at": m.at})
		}
	}
	return page(r, found)
}

// isStatus makes a check with a slash in its name a commit status, and any other a check run.
func isStatus(check forge.Check) bool { return strings.Contains(check.Name, "/") }

func (g githubAPI) statuses(r *http.Request) reply {
	var found []fields
	for _, check := range g.checks[r.PathValue("commit")] {
		if isStatus(check) {
			found = append(found, fields{"context": check.Name, "state": statusWords[check.State], "target_url": check.URL})
		}
	}
	return page(r, found)
}

func (g githubAPI) checkRuns(r *http.Request) reply {
	var found []fields
	for _, check := range g.latestChecks(r.PathValue("commit")) {
		run := fields{"name": check.Name, "status": "completed", "conclusion": statusWords[check.State], "details_url": check.URL}
		if check.State == forge.Pending {
			run["status"], run["conclusion"] = "in_progress", nil
		}
		if !isStatus(check) {
			found = append(found, run)
		}
	}
	result := page(r, found)
	result.body = fields{"total_count": len(found), "check_runs": result.body}
	return result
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
