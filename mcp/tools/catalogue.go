// Package tools declares Galley's tools. Each joins an operation of package
// content to a name, a description, the rights that it needs and its routes.
package tools

import (
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/sitewide/guide"
	"github.com/galley-cms/galley/mcp"
)

// instructions leave room, within the 2,048 characters that some clients read, for the line that names the guide.
const instructions = `Galley keeps this site in Git. Each write is one commit, and changes only what you name.
Name pages and files by their path in the repository. Find them with content_grep, search or content_list (brief: true). Read them with file_read: many at once, or one section.
Edit or add a page, or a navigation, data or settings file: file_edit. Set fields of many pages: content_set. Rename a term everywhere: content_replace. Move pages, with their links and navigation: content_move. Dead links: content_check. batch makes several writes one call.
Unless your token is direct, your writes go to a change that a person reviews, and you read the site with it on top. Finish with change_submit, which also publishes your drafts and checks them. If a reply's change has openComments, read them with change_get (diff: false), mend, answer with change_comment, and submit again. With a direct token, an edit of a live page waits in a draft unless you pass status: published.
Conversations that share a token share its newest change. To keep yours apart, pass change: "new" to your first write, and the id in its reply as change to every later call.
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
	catalogue.Offers = func(tool string) bool { return offers(b.site.Live().Config, tool) }
	return catalogue
}
