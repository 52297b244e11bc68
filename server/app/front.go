package app

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/server"
)

// frontRoute leads a person who opens the server's own address to the console.
func frontRoute() server.Route {
	return server.Route{Method: http.MethodGet, Path: "/", Public: true, Handle: func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		http.Redirect(w, r, "/admin", http.StatusFound)
		return nil
	}}
}
