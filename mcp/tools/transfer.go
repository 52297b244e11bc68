package tools

import (
	"context"
	"net/http"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/mcp"
)

// Where the routes of site transfer are, below the API's base.
const (
	transferRoute = "/admin/transfer"
	ExportsRoute  = transferRoute + "/exports"
	ImportsRoute  = transferRoute + "/imports"
	exportRoute   = ExportsRoute + "/{operationId}"
	importRoute   = ImportsRoute + "/{operationId}"
)

func transferTool[In, Out any](spec mcp.Spec, handler func(context.Context, *access.Caller, In) (Out, error)) *mcp.Tool {
	spec.Role, spec.Transfer = access.Admin, true
	return mcp.Declare(spec, handler)
}

// Transfer declares the tools that export and import a whole site.
func Transfer(b *Builder, service *transfer.Service) {
	export, execute := scope(access.TransferExport), scope(access.TransferExecute)
	b.add(transferTool(mcp.Spec{
		Name: "site_transfer_capabilities", Title: "Get Site Transfer Capabilities", ReadOnly: true, Scopes: transfer.AnyScope, Routes: route("GET", transferRoute+"/capabilities"),
		Description: "The package formats and limits of site transfer, and whether this site is empty enough for an import.",
	}, service.Capabilities))
	b.add(transferTool(mcp.Spec{
		Name: "site_export_start", Title: "Start Site Export", Scopes: export, Approvable: true, Routes: creates(ExportsRoute),
		Description: "Start exporting the site as it is now, with its history; then call site_export_status. Without the scope, this asks an admin for approval.",
	}, service.StartExport))
	b.add(transferTool(mcp.Spec{
		Name: "site_export_status", Title: "Get Site Export Status", Scopes: export, Approvable: true,
		Routes: []mcp.Route{
			{Method: http.MethodGet, Path: exportRoute, Fixed: map[string]string{"advance": "false"}}, {Method: http.MethodPost, Path: exportRoute + "/advance"},
		},
		Description: "Do one step of an export. Repeat until nextRequestInMs is null. A person downloads the package with `galley site export` or REST.",
	}, service.AdvanceExport))
	b.add(transferTool(mcp.Spec{
		Name: "site_import_analyze", Title: "Analyze Site Import", Scopes: scope(access.TransferAnalyze), Routes: route("POST", importRoute+"/analyze"),
		Description: "Plan the import of a package that a person has uploaded with `galley site import FILE --analyze`. Writes nothing. New decisions give a new planDigest.",
	}, service.Analyze))
	b.add(transferTool(mcp.Spec{
		Name: "site_import_start", Title: "Start Site Import", Destructive: true, Scopes: execute, Approvable: true, Routes: route("POST", importRoute+"/execute"),
		Description: "Start a planned import, which blocks all other writes until it ends; then call site_import_resume. " +
			"Show the user the plan and get their consent first. Without the scope, this asks an admin for approval.",
	}, service.StartImport))
	b.add(transferTool(mcp.Spec{
		Name: "site_import_status", Title: "Get Site Import Status", ReadOnly: true, Scopes: transfer.AnyScope, Approvable: true, Routes: route("GET", importRoute),
		Description: "How an import and the upload of its files stand.",
	}, service.ImportStatus))
	b.add(transferTool(mcp.Spec{
		Name: "site_import_resume", Title: "Resume Site Import", Scopes: execute, Approvable: true, Routes: route("POST", importRoute+"/advance"),
		Description: "Do one step of a started import. Repeat until nextRequestInMs is null; that is safe after a disconnection too.",
	}, service.Resume))
	b.add(transferTool(mcp.Spec{
		Name: "site_import_receipt", Title: "Get Site Import Receipt", ReadOnly: true, Scopes: transfer.AnyScope, Approvable: true, Routes: route("GET", importRoute+"/receipt"),
		Description: "The counts and digests of a complete import.",
	}, service.Receipt))
}

// AbandonImport is the one of TransferREST that the command line calls.
const AbandonImport = "site_import_abandon"

type operationList struct {
	Items []transfer.Operation `json:"items"`
}

// TransferREST returns the transfer operations that have a REST route and no MCP tool.
func TransferREST(service *transfer.Service) []*mcp.Tool {
	list := func(kind transfer.Kind) func(context.Context, *access.Caller, struct{}) (operationList, error) {
		return func(context.Context, *access.Caller, struct{}) (operationList, error) {
			return operationList{service.List(kind)}, nil
		}
	}
	importing := []access.Scope{access.TransferAnalyze, access.TransferExecute}
	return []*mcp.Tool{
		transferTool(mcp.Spec{Name: "site_export_list", Scopes: scope(access.TransferExport), Routes: route("GET", ExportsRoute)}, list(transfer.Export)),
		transferTool(mcp.Spec{Name: "site_import_list", Scopes: transfer.AnyScope, Routes: route("GET", ImportsRoute)}, list(transfer.Import)),
		transferTool(mcp.Spec{Name: "site_import_missing", Scopes: transfer.AnyScope, Routes: route("GET", importRoute+"/missing")}, service.Missing),
		transferTool(mcp.Spec{Name: "site_import_plan", Scopes: transfer.AnyScope, Routes: route("GET", importRoute+"/plan")}, service.Plan),
		transferTool(mcp.Spec{Name: "site_import_cancel", Scopes: importing, Routes: route("POST", importRoute+"/cancel")}, service.Cancel),
		transferTool(mcp.Spec{Name: AbandonImport, Scopes: importing, Routes: route("POST", importRoute+"/abandon")}, service.Abandon),
	}
}
