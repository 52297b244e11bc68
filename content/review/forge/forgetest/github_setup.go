package forgetest

import (
	"net/http"
	"strings"
)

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
