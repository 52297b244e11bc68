package app

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer"
	"github.com/galley-cms/galley/mcp"
	"github.com/galley-cms/galley/mcp/tools"
	"github.com/galley-cms/galley/server"
	"github.com/galley-cms/galley/server/githttp"
)

// The local tools by which a command moves a package. Both take a PackageFile.
const (
	// UploadTool gives a transfer.Result.
	UploadTool   = "site_import_upload"
	DownloadTool = "site_export_download"
)

// PackageFile is an archive on this machine, by its absolute path.
type PackageFile struct {
	Path string `json:"path"`
	// OperationID names the export to write to it.
	OperationID string `json:"operationId,omitzero"`
}

// openTransfers comes before all that could write, since an import may have left its fence up.
func (a *App) openTransfers() (err error) {
	a.Transfers, err = transfer.Open(a.Site, a.Accounts)
	return err
}

func (a *App) addTransfer() error {
	service := a.Transfers
	tools.Transfer(a.tools, service)
	git := &githttp.Server{Site: a.Site, Authenticate: a.Accounts.Authenticate, URL: a.URL}
	a.routes = slices.Concat(a.routes, git.Routes(), server.TransferRoutes(service), server.RESTOnly(tools.TransferREST(service)...))
	for _, route := range server.ApprovalRoutes(service.Approvals) {
		a.routes = append(a.routes, a.Sessions().Require(route))
	}
	a.Local = append(append(a.Local, tools.TransferREST(service)...),
		mcp.Declare(mcp.Spec{Name: UploadTool}, a.uploadPackage), mcp.Declare(mcp.Spec{Name: DownloadTool}, a.downloadPackage))
	a.jobs = append(a.jobs, func(ctx context.Context) { every(ctx, time.Hour, service.Sweep) })
	return nil
}

func (a *App) uploadPackage(_ context.Context, caller *access.Caller, in PackageFile) (transfer.Result, error) {
	file, err := os.Open(in.Path)
	if err != nil {
		return transfer.Result{}, err
	}
	defer file.Close()
	return a.Transfers.Upload(caller, file)
}

func (a *App) downloadPackage(_ context.Context, caller *access.Caller, in PackageFile) (nothing struct{}, _ error) {
	p, err := a.Transfers.Package(caller, in.OperationID)
	if err != nil {
		return nothing, err
	}
	file, err := os.OpenFile(in.Path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return nothing, err
	}
	return nothing, errors.Join(p.WriteArchive(file), file.Close())
}
