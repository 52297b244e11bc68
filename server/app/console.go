package app

import (
	"net/http"
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/remote"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/plugins"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/console"
)

// consoleRoles are the Local tools that the console may call, with the lowest
// role for each. Any other stays with the command line: some choose what the
// server runs, or which of its files it reads.
var consoleRoles = map[string]access.Role{
	tools.MergeChange: access.Editor, tools.ApproveChange: access.Editor, tools.AllowChange: access.Editor, remote.StandingTool: access.Editor,
	tools.RequestChanges: access.Editor, tools.CorrectChange: access.Editor, tools.DropFromChange: access.Editor,
	tools.RevertChange: access.Editor, tools.PartOfChange: access.Editor, tools.MarkChange: access.Subscriber,
	plugins.ListTool: access.Admin, plugins.EnableTool: access.Admin, plugins.DisableTool: access.Admin, plugins.RemoveTool: access.Admin,
}

func (a *App) addConsole() error {
	forPeople := tools.EditorialREST(a.tools)
	for _, tool := range a.Local {
		if role, isOffered := consoleRoles[tool.Name]; isOffered {
			guarded := *tool
			guarded.Role = role
			forPeople = append(forPeople, &guarded)
		}
	}
	a.routes = append(a.routes, console.Routes(console.Options{
		Site: a.Site, Sessions: a.Sessions(), Transfers: a.Transfers, Catalogue: func() *mcp.Catalogue { return a.Catalogue }, Tools: forPeople,
		Changes: a.review.service, Builds: a.Builds(), PreviewOrigin: a.building.previewOrigin,
		Upload: a.route(http.MethodPost, "/api/media"), File: a.route(http.MethodGet, "/api/media/asset/{id}/{filename}"),
	})...)
	return nil
}

// route returns one that an earlier subject has added.
func (a *App) route(method, path string) server.Route {
	return a.routes[slices.IndexFunc(a.routes, func(r server.Route) bool { return r.Method == method && r.Path == path })]
}

// frontRoute leads a person who opens the server's own address to the console.
func frontRoute() server.Route {
	return server.Route{Method: http.MethodGet, Path: "/", Public: true, Handle: func(w http.ResponseWriter, r *http.Request, _ *access.Caller) error {
		http.Redirect(w, r, "/admin", http.StatusFound)
		return nil
	}}
}
