package tools

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/media"
	"github.com/galley-cms/galley/content/editorial/media/usage"
	"github.com/galley-cms/galley/content/sitewide/illustrate"
	"github.com/galley-cms/galley/mcp"
)

const mediaRoute = "/media/{id}"

var (
	mediaRead  = scope(access.MediaRead)
	mediaWrite = scope(access.MediaWrite)
)

type mediaCreateInput struct {
	StorageKey string `json:"storageKey"`
}

// Media declares the tools of the media library.
func Media(b *Builder, uploads *media.Uploads, links *illustrate.Links) {
	read(b, mcp.Spec{
		Name: "media_list", Title: "List Media", Scopes: mediaRead, Role: access.Subscriber, Routes: route("GET", "/media"),
		Description: "List media files, newest first.",
	}, media.List)
	read(b, mcp.Spec{
		Name: "media_get", Title: "Get Media Item", Scopes: mediaRead, Role: access.Subscriber, Routes: route("GET", mediaRoute),
		Description: "Read a file's details.",
	}, uploads.Get)
	writePrepared(b, mcp.Spec{
		Name: "media_upload", Title: "Upload Media", Scopes: mediaWrite, Role: access.Contributor,
		Description: "Add an image or other file. With entry (the path of a page that exists), it goes where that page needs it, and the reply has the Markdown to paste. For a new page, upload first. In fields, use its id.",
	}, links.Prepare, links.Commit)
	writePrepared(b, mcp.Spec{
		Name: "media_create", Title: "Confirm Signed Media Upload", Scopes: mediaWrite, Role: access.Author,
		Description: "Add a file that you PUT to a URL from POST /api/media/upload-url.",
	}, func(ctx context.Context, v *core.View, in mediaCreateInput) (*media.Upload, error) {
		return uploads.Collect(ctx, v, in.StorageKey)
	}, uploads.Confirm)
	write(b, mcp.Spec{
		Name: "media_update", Title: "Update Media Metadata", Idempotent: true, Scopes: mediaWrite, Role: access.Author, Routes: route("PUT", mediaRoute),
		Description: "Describe a file; what you leave out stays.",
	}, media.Update)
	writePrepared(b, mcp.Spec{
		Name: "media_delete", Title: "Delete Media", Destructive: true, Scopes: mediaWrite, Role: access.Author, Routes: route("DELETE", mediaRoute),
		Description: "Delete a file. Refused, with its uses, if anything refers to it.",
	}, usage.PrepareDelete, func(tx *core.Tx, in usage.DeleteInput) (core.Reply[media.Deleted], error) {
		if cancel := uploads.Cancellation(&tx.View, in.ID); cancel != nil {
			return cancel, nil
		}
		return usage.Delete(tx, in)
	})
	inView(b, mcp.Spec{
		Name: "media_usage_repair", Title: "Repair Media Usage Index", Idempotent: true, Scopes: scope(access.AdminScope), Role: access.Admin, Routes: route("POST", "/admin/media-usage/repair"),
		Description: "Bring the index of which entry uses which file up to date, and count the entries that it cannot read. Check status.",
	}, usage.Repair)
}

// mediaConfirmInput takes the measures that EmDash's clients send. The bytes have the last word.
type mediaConfirmInput struct {
	media.Target `json:",embed"`
	Size         int64 `json:"size,omitzero"`
	Width        int   `json:"width,omitzero"`
	Height       int   `json:"height,omitzero"`
}

// MediaREST returns the media operations that have a REST route and no MCP tool.
func MediaREST(of *Builder, uploads *media.Uploads) []*mcp.Tool {
	b := &Builder{site: of.site, steps: map[string]step{}}
	read(b, mcp.Spec{Name: "media_usage", Scopes: mediaRead, Role: access.Contributor, Routes: route("GET", mediaRoute+"/usage")}, usage.Get)
	read(b, mcp.Spec{Name: "media_upload_url", Scopes: mediaWrite, Role: access.Contributor, Routes: route("POST", "/media/upload-url")}, uploads.Request)
	writePrepared(b, mcp.Spec{Name: "media_confirm", Scopes: mediaWrite, Role: access.Contributor, Routes: route("POST", mediaRoute+"/confirm")},
		func(ctx context.Context, v *core.View, in mediaConfirmInput) (*media.Upload, error) {
			return uploads.Collect(ctx, v, in.ID)
		}, uploads.Confirm)
	return b.tools
}
