package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/sitewide/grep"
	"github.com/galley-cms/galley/content/sitewide/moves"
	"github.com/galley-cms/galley/content/sitewide/translations"
	"github.com/galley-cms/galley/mcp"
)

// Jobs declares the tools that work across a whole site.
func Jobs(b *Builder) {
	read(b, mcp.Spec{
		Name: "content_grep", Title: "Grep Content", Scopes: contentRead, Role: access.Subscriber,
		Description: "List every line that matches. path is a glob.",
	}, grep.Grep)
	writePrepared(b, mcp.Spec{
		Name: "content_replace", Title: "Replace Everywhere", Long: true, Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Contributor,
		Description: "Replace in all prose; skip: [] includes code. dryRun, then pass count as expect.",
	}, grep.Prepare, grep.Replace)
	writePrepared(b, mcp.Spec{
		Name: "content_move", Title: "Move Content", Long: true, Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Author,
		Description: "Move a page or folder by path, with links and redirects.",
	}, moves.Prepare, moves.Move)
	read(b, mcp.Spec{
		Name: "content_translation_status", Title: "Translation Status", Scopes: contentRead, Role: access.Contributor,
		Description: "List missing and stale translations, with diffs.",
	}, translations.Report)
}
