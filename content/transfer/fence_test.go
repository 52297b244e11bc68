package transfer_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"net/http"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/mcp/mcptest"
	"github.com/galley-cms/galley/server/app"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = transfertest.M

func TestTheFenceStandsFromStartUntilAbandon(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	admin, head := site.Admin(), site.Head()
	analysis := transfertest.Analyze(t, admin, emdashtest.Site(1, 1).Archive(t))
	operation := "/admin/transfer/imports/" + analysis.String("operation.id")
	admin.Call("site_import_start", transfertest.StartOf(analysis))
	admin.Refused("TRANSFER_IMPORT_IN_PROGRESS", "settings_update", M{"title": "Before the first resume"})
	admin.Call("site_import_resume", transfertest.OperationOf(analysis))
	_, cancelled := admin.REST(http.MethodPost, operation+"/cancel", nil)
	cancelled.Expect("data.operation.state", "cancelled")
	site.Stop()

	site = sitetest.Serve(site.Dir, app.Options{})
	site.Skip(48 * time.Hour)
	admin, reader := site.Connect(admin.Token), site.Direct("reader", access.Subscriber)
	for _, tool := range site.App.Catalogue.Tools() {
		_, failure := reader.Try(tool.Name, mcptest.Sample(tool.Input.FullSchema()).(M))
		if fenced := failure != nil && failure.Code == "TRANSFER_IMPORT_IN_PROGRESS"; fenced != (!tool.ReadOnly && !tool.Transfer) {
			t.Errorf("%s: %+v", tool.Name, failure)
		}
	}
	if err := site.App.Site.Move(t.Context(), func(*core.Move) error { return nil }); !fault.Is(err, fault.ImportInProgress) {
		t.Errorf("a merge gets %v", err)
	}
	admin.Call("site_import_resume", transfertest.OperationOf(analysis)).Expect("operation.state", "cancelled", "nextRequestInMs", nil)
	_, abandoned := admin.REST(http.MethodPost, operation+"/abandon", nil)
	abandoned.Expect("data.operation.state", "abandoned")
	site.Expect(head, "rev-parse", "main")
	site.ExpectClean()
	admin.Call("settings_update", M{"title": "Afterwards"})
}

func TestOperationsExpire(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	admin := site.Admin()
	exported := admin.Call("site_export_start", M{})
	analysis := transfertest.Analyze(t, admin, transfertest.Download(admin, exported))
	site.Skip(25 * time.Hour)
	admin.Call("site_import_status", transfertest.OperationOf(analysis)).Expect("operation.state", "expired")
	admin.Refused("TRANSFER_INVALID_STATE", "site_import_start", transfertest.StartOf(analysis))
	admin.Call("site_export_status", transfertest.OperationOf(exported)).Expect("operation.state", "complete", "totals.files.count", 1)
	site.Skip(6 * 24 * time.Hour)
	admin.Call("site_export_status", transfertest.OperationOf(exported)).Expect("operation.state", "expired")
}
