// Package console is the web console at /admin. Its pages are rendered here.
// Every write is a tool call that the page's script posts, made as the person
// who is signed in, so the console has no rule of its own about who may do what.
package console

import (
	"bytes"
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/compose/pages"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/console/once"
	"github.com/galley-cms/galley/server/session"
	"github.com/galley-cms/galley/server/web"
)

const base = "/admin"

// Options are what the console is built on.
type Options struct {
	Site      *core.Site
	Sessions  session.Manager
	Transfers *transfer.Service
	Changes   *changes.Service
	Builds    *builds.Service
	// PreviewOrigin returns where previews are served, or "".
	PreviewOrigin func() string
	// Catalogue is asked at each request, since it is complete only after the console is made.
	Catalogue func() *mcp.Catalogue
	// Tools are for people, beside the catalogue's. Each must check its caller's role.
	Tools []*mcp.Tool
	// Upload and File handle the API's routes for the bytes of media files.
	Upload, File server.Route
}

type console struct {
	Options
	// pages reads pages as main has them, which no tool does for a change's reviewer.
	pages pages.Pages
	calls once.Calls
}

// Routes returns the console's routes.
func Routes(options Options) []server.Route {
	c := &console{Options: options}
	c.calls.Folder = options.Site.State().In("calls")
	c.Tools = slices.Concat(c.Tools, c.formTools(), c.accountTools(), c.buildTools(), c.transferTools())
	routes := []server.Route{
		{Method: http.MethodPost, Path: base + "/call/{tool}", MaxBodyBytes: mcp.MaxCallBytes, Handle: c.serveCall},
		{Method: http.MethodPost, Path: base + "/media", MaxBodyBytes: c.Upload.MaxBodyBytes, Handle: c.serveUpload},
		{Method: http.MethodGet, Path: thumbnailPath, Handle: c.serveThumbnail},
		{Method: http.MethodGet, Path: filePath, Handle: c.serveFile},
	}
	for path, show := range screens() {
		routes = append(routes, server.Route{Method: http.MethodGet, Path: base + path, Handle: c.serveScreen(show)})
	}
	for i, route := range routes {
		routes[i] = c.Sessions.Require(route)
	}
	return append(routes, web.Assets())
}

func screens() map[string]func(*request) error {
	return map[string]func(*request) error{
		"":                                   showHome,
		"/":                                  showHome,
		"/{rest...}":                         showNothing,
		"/review":                            showInbox,
		"/review/{author}/{number}":          showChange,
		"/search":                            showSearch,
		"/content":                           showCollections,
		"/content/{collection}":              showEntries,
		"/content/{collection}/new":          showNewEntry,
		"/content/{collection}/{id}":         showEntry,
		"/content/{collection}/{id}/history": showHistory,
		"/content/{collection}/{id}/preview": showDraftPreview,
		"/media":                             showLibrary,
		"/media/{id}":                        showMediaItem,
		"/pages":                             showPages,
		"/pages/{name}":                      showPage,
		"/pages/{name}/preview":              showPagePreview,
		"/documents":                         showDocuments,
		"/documents/{collection}":            showDocuments,
		"/documents/{collection}/edit":       showDocument,
		"/menus":                             showMenus,
		"/menus/{name}":                      showMenu,
		"/terms":                             showTerms,
		"/terms/{taxonomy}":                  showTerms,
		"/settings":                          showSettings,
		"/settings/transfer":                 showTransfer,
		"/plugins":                           showPlugins,
		"/connect":                           showConnect,
		"/people":                            showPeople,
		"/agents":                            showAgents,
		accountPath:                          showAccount,
		"/audit":                             showAudit,
		"/sync":                              showSync,
	}
}

func (c *console) find(name string) (*mcp.Tool, error) {
	if i := slices.IndexFunc(c.Tools, func(t *mcp.Tool) bool { return t.Name == name }); i >= 0 {
		return c.Tools[i], nil
	}
	return c.Catalogue().Find(name)
}

// run is Catalogue.Call with the tools for people too.
func (c *console) run(ctx context.Context, person *access.Caller, name string, arguments []byte) ([]byte, error) {
	tool, err := c.find(name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = mcp.ViaConsole.Call(ctx, tool, person, &out, arguments)
	return out.Bytes(), err
}

// client calls tools as one person.
type client struct {
	*console
	ctx    context.Context
	Person *access.Caller
}

func call[Out, In any](c client, tool string, in In) (out Out, err error) {
	arguments, err := json.Marshal(in, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return out, err
	}
	result, err := c.run(c.ctx, c.Person, tool, arguments)
	if err != nil {
		return out, err
	}
	err = json.Unmarshal(result, &out)
	return out, err
}

// May reports whether the person's role allows a tool.
func (c client) May(name string) bool {
	tool, err := c.find(name)
	return err == nil && tool.Allows(c.Person)
}

// none is the input of a tool that takes no arguments.
type none struct{}
