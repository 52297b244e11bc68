package tools

import (
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/check"
	"github.com/galley-cms/galley/content/sitewide/grep"
	"github.com/galley-cms/galley/content/sitewide/moves"
	"github.com/galley-cms/galley/content/sitewide/search"
	"github.com/galley-cms/galley/content/sitewide/translations"
	"github.com/galley-cms/galley/mcp"
)

// Jobs declares the tools that work across a whole site.
func Jobs(b *Builder) {
	read(b, mcp.Spec{
		Name: "content_grep", Title: "Grep Content", Scopes: contentRead, Role: access.Subscriber,
		Description: "List the lines that match, in pages and in the site's navigation, data and settings files. " +
			"pattern is plain text unless regex (RE2) is set. path is a file, folder or glob.",
	}, grep.Grep)
	writePrepared(b, mcp.Spec{
		Name: "content_replace", Title: "Replace Everywhere", Long: true, Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Contributor,
		Description: "Replace text in the prose of all pages, as one commit; links to a changed heading follow. skip: [] also changes code and URLs. " +
			"keepCase renames a term however it is capitalised. Other files are left, and listed as inFiles. " +
			"To look first, use dryRun; then pass its count as expect, and brief: true to spare the samples.",
	}, grep.Prepare, grep.Replace)
	writePrepared(b, mcp.Spec{
		Name: "content_move", Title: "Move Content", Long: true, Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Author,
		Description: "Move a page or folder, by repository path. Links, navigation and redirects follow; the reply lists any that could not, and lostUrls if the site has no file for redirects.",
	}, moves.Prepare, moves.Move)
	read(b, mcp.Spec{
		Name: "content_translation_status", Title: "Translation Status", Scopes: contentRead, Role: access.Contributor,
		Description: "List missing and stale translations, with diffs.",
	}, translations.Report)
}

// Check declares the tool that reports what `galley check` does.
func Check(b *Builder, checker *check.Checker) {
	read(b, mcp.Spec{
		Name: "content_check", Title: "Check Site", Scopes: contentRead, Role: access.Contributor, Routes: route("GET", "/check"),
		Description: "Find dead links and anchors, in pages and in the navigation, invalid files and missing media. Gives each one's path and line.",
	}, checker.Report)
}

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
