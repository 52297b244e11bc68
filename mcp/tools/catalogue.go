// Package tools declares Galley's tools. Each joins an operation of package
// content to a name, a description, the rights that it needs and its routes.
package tools

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/sitewide/guide"
	"github.com/galley-cms/galley/mcp"
)

const instructions = `Galley keeps this site in Git: every write is one commit, and changes only what you name.
Start with whoami and schema_list_collections. Read with content_get (markdown: true) and pass its _rev to the next write.
An edit of a live entry waits in a draft until content_publish. Use content_edit for small fixes in long texts, and batch to make several writes one commit.
Unless your token is direct, your writes go to a change branch that a person reviews; you read the site with your own edits on top.
` + mcp.Conventions

// NewBuilder returns a Builder for tools that work on site.
func NewBuilder(site *core.Site) *Builder {
	b := &Builder{site: site, steps: map[string]step{}}
	declareWhoami(b)
	return b
}

// Catalogue returns the tools declared so far, and the batch tool over them.
func (b *Builder) Catalogue() *mcp.Catalogue {
	declareBatch(b)
	for _, tool := range b.tools {
		if !tool.ReadOnly && !tool.Transfer {
			tool.Fence = b.site.RequireUnfenced
		}
	}
	catalogue := mcp.NewCatalogue(instructions, b.tools...)
	catalogue.Guide = func() string { return guide.Of(b.site.Live()) }
	return catalogue
}
