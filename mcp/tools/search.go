package tools

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/mcp"
)

// Search declares full-text search.
func Search(b *Builder) {
	q := map[string]string{"q": "query"}
	read(b, mcp.Spec{
		Name: "search", Title: "Search Content", Scopes: scope(access.ContentRead), Role: access.Subscriber,
		Description: "Find entries by their words, best first, with snippets. A word also matches its other forms, and as a prefix.",
		Routes: []mcp.Route{
			{Method: http.MethodGet, Path: "/search", Aliases: q},
			{Method: http.MethodGet, Path: "/search/suggest", Aliases: q, Fixed: map[string]string{"titlesOnly": "true"}},
		},
	}, search.Search)
}
