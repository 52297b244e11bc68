package tools

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/review/changes"
	"github.com/galley-cms/galley/mcp"
)

const changeRoute = "/changes/{change}"

// anyWrite admits every token that can have a change.
var anyWrite = []access.Scope{
	access.ContentWrite, access.MediaWrite, access.SchemaWrite, access.TaxonomiesManage, access.MenusManage, access.SettingsManage,
	access.Scope(access.ComponentsRegister), access.Scope(access.ComponentsModify), access.Scope(access.ComponentsCode),
	access.Scope(access.PagesContentEdit), access.Scope(access.PagesStructureEdit), access.Scope(access.PagesPublish), access.Scope(access.PagesDelete),
	access.Scope(access.DocumentsWrite), access.Scope(access.DocumentsDelete), access.Scope(access.BucketWrite), access.Scope(access.BucketDelete),
}

// Changes declares the tools by which a caller follows its own changes.
func Changes(b *Builder, service *changes.Service) {
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_start", Title: "Start Change", Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: creates("/changes"),
		Description: "Begin a separate change for review. Reviewed writes go to your newest; any tool's `change` picks another.",
	}, service.Start))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_list", Title: "List Changes", ReadOnly: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("GET", "/changes"),
		Description: "List your open changes, with where each review stands.",
	}, service.List))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_get", Title: "Get Change", ReadOnly: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("GET", changeRoute),
		Description: "Read a change's review threads, diff, conflicts, checks and preview link. For the review alone, pass diff: false.",
	}, service.Get))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_submit", Title: "Submit Change", Idempotent: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", changeRoute+"/submit"),
		Description: "Publish a change's drafts on its branch and ask a person to merge it. Call again after more edits.",
	}, service.Submit))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_build", Title: "Build Change", Idempotent: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", changeRoute+"/build"),
		Description: "Build the site with a change, as if submitted: errors, dead links, changed pages, preview. Call again while it is running. unset: the site has no build command.",
	}, service.Build))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_sync", Title: "Update Change", Idempotent: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", changeRoute+"/sync"),
		Description: "Settle a change's conflicts with the live branch, choosing a side for each.",
	}, service.Sync))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_comment", Title: "Comment on Change", Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", changeRoute+"/comments"),
		Description: "Answer or resolve a review thread, or start one. After mending what was asked for, call change_submit again.",
	}, service.Comment))
	b.add(mcp.Declare(mcp.Spec{
		Name: "change_close", Title: "Close Change", Destructive: true, Scopes: anyWrite, Role: access.Contributor, ForWriters: true, Routes: route("POST", changeRoute+"/close"),
		Description: "Give a change up, unmerged.",
	}, service.Close))
}

// Names of the tools of [ChangeVerdicts].
const (
	MergeChange    = "change_merge"
	ApproveChange  = "change_approve"
	AllowChange    = "change_allow"
	RequestChanges = "change_request"
	CorrectChange  = "change_correct"
	DropFromChange = "change_drop"
	RevertChange   = "change_revert"
	PartOfChange   = "change_part"
	MarkChange     = "change_mark"
)

// ChangeVerdicts returns the tools that only a person may have, and no token.
func ChangeVerdicts(service *changes.Service) []*mcp.Tool {
	return []*mcp.Tool{
		mcp.Declare(mcp.Spec{Name: MergeChange}, service.Merge),
		mcp.Declare(mcp.Spec{Name: ApproveChange}, service.Approve),
		mcp.Declare(mcp.Spec{Name: AllowChange}, service.Allow),
		mcp.Declare(mcp.Spec{Name: RequestChanges}, service.Request),
		mcp.Declare(mcp.Spec{Name: CorrectChange}, service.Correct),
		mcp.Declare(mcp.Spec{Name: DropFromChange}, service.Drop),
		mcp.Declare(mcp.Spec{Name: RevertChange}, service.Revert),
		mcp.Declare(mcp.Spec{Name: PartOfChange, ReadOnly: true}, service.Part),
		mcp.Declare(mcp.Spec{Name: MarkChange}, service.Mark),
	}
}
