package forgetest

import "net/http"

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
