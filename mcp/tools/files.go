package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/sitewide/files"
	"github.com/galley-cms/galley/mcp"
)

// Files declares the tools that take pages and the site's own files as text, and the one that sets fields in many.
func Files(b *Builder) {
	read(b, mcp.Spec{
		Name: "file_read", Title: "Read Files", Scopes: contentRead, Role: access.Subscriber,
		Description: "Read pages, front matter included, and the site's navigation, data and settings files (whoami lists those). " +
			"Up to 64 KB a call. Lines count as in content_grep.",
	}, files.Read)
	write(b, mcp.Spec{
		Name: "file_edit", Title: "Edit File", Destructive: true, Scopes: contentWrite, AlsoScope: access.ContentRead, Role: access.Contributor,
		Description: "Edit, make or delete a page or one of the site's own files, as file_read shows it. A file that would not parse is refused. " +
			"For a new page, the reply says where to add it to the navigation. " +
			"An edit of a script, a template or settings, beyond their navigation, is held until a person allows it: " +
			"see holds in file_read, or try it in a batch with dryRun.",
	}, files.Edit)
	write(b, mcp.Spec{
		Name: "content_set", Title: "Set Fields of Many", Idempotent: true, Long: true, Scopes: contentWrite, Role: access.Contributor,
		Description: "Set fields, such as description, in many pages as one commit: all or none. " +
			"The generator's standard keys work on any page. No _rev is needed.",
	}, entries.Set)
}

// created is a new entry, with what the navigation lacks.
type created struct {
	entries.Result `json:",embed"`
	Navigation     *navigation.Gap `json:"navigation,omitzero" doc:"Set if the navigation does not reach the page."`
}

func create(tx *core.Tx, in entries.CreateInput) (core.Reply[created], error) {
	reply, err := entries.Create(tx, in)
	return func(v *core.View) (out created, err error) {
		out.Result, err = reply(v)
		if err == nil {
			out.Navigation = navigation.GapFor(v, v.Entry(out.Item.ID))
		}
		return out, err
	}, err
}
