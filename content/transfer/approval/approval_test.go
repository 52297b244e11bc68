package approval_test

import (
	"github.com/galley-cms/galley/content/transfer/transfertest"

	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/transfer/emdash/emdashtest"
	"github.com/galley-cms/galley/server/sitetest"
)

type M = transfertest.M

const (
	approvals = "/api/admin/transfer/approvals"
	invalid   = "TRANSFER_APPROVAL_INVALID"
)

// asking is a site with an agent that may only analyze, and an admin in a browser.
type asking struct {
	*sitetest.Site
	agent *sitetest.Client
	owner *sitetest.Browser
}

func newAsking(t *testing.T) asking {
	t.Parallel()
	site := sitetest.New(t)
	return asking{site, site.Direct("agent", access.Admin, access.TransferAnalyze), site.SignedIn("owner", access.Admin)}
}

// ask returns the arguments with the id of their request.
func (a asking) ask(tool string, arguments M) M {
	a.T.Helper()
	failure := a.agent.Refused("TRANSFER_APPROVAL_REQUIRED", tool, arguments)
	id, expiry := failure.Meta.String("details.approvalId"), failure.Meta.String("details.expiresAt")
	if id == "" || expiry == "" || !strings.Contains(failure.Text, id) || !strings.Contains(failure.Text, expiry) {
		a.T.Fatalf("the text and the details must both have the id and the expiry: %s", failure.Text)
	}
	return with(arguments, "approvalId", id)
}

func with(arguments M, key string, v any) M {
	arguments = maps.Clone(arguments)
	arguments[key] = v
	return arguments
}

func (a asking) decide(verb string, call M, want int) M {
	a.T.Helper()
	if page := a.owner.Do(http.MethodPost, approvals+"/"+call["approvalId"].(string)+"/"+verb, nil); page.Status != want {
		a.T.Fatalf("%s: %d %s", verb, page.Status, page.Body)
	}
	return call
}

func (a asking) approved(tool string, arguments M) M {
	return a.decide("approve", a.ask(tool, arguments), http.StatusOK)
}

func (a asking) expectRequests(statuses ...string) {
	a.T.Helper()
	sitetest.Parse(a.T, []byte(a.owner.Get(approvals).Body)).Expect("data.items.*.status", append([]string{}, statuses...))
}

func TestWhoIsAskedForApproval(t *testing.T) {
	a := newAsking(t)
	a.Admin().Call("site_export_start", M{})
	a.Direct("exporter", access.Admin, access.TransferExport).Call("site_export_start", M{})
	editor := a.Direct("editor", access.Editor)
	editor.Refused("INSUFFICIENT_PERMISSIONS", "site_export_start", M{})
	editor.Refused("INSUFFICIENT_PERMISSIONS", "site_transfer_capabilities", M{})
	tokenless := access.Owner("owner", true)
	tokenless.Scopes = nil
	if _, err := a.App.Catalogue.Call(t.Context(), tokenless, "site_export_start", []byte("{}")); !fault.Is(err, fault.InsufficientScope) {
		t.Errorf("a caller without a token gets %v", err)
	}
	a.expectRequests()
	if first, again := a.ask("site_export_start", M{}), a.ask("site_export_start", M{"comments": true}); first["approvalId"] != again["approvalId"] {
		t.Error("the same arguments must give the same request")
	}
	a.expectRequests("pending")
}

func TestOnlyAnAdminsBrowserDecides(t *testing.T) {
	a := newAsking(t)
	call := a.ask("site_export_start", M{})
	path := approvals + "/" + call["approvalId"].(string) + "/approve"
	byToken, _ := a.Admin().REST(http.MethodPost, strings.TrimPrefix(path, "/api"), nil)
	byEditor, byVisitor := a.SignedIn("editor", access.Editor).Do(http.MethodPost, path, nil).Status, a.Visitor().Do(http.MethodPost, path, nil).Status
	if byToken != http.StatusForbidden || byEditor != http.StatusForbidden || byVisitor != http.StatusUnauthorized {
		t.Errorf("a token gets %d, an editor %d and a visitor %d", byToken, byEditor, byVisitor)
	}
	a.agent.Refused(invalid, "site_export_start", call)
	a.agent.Refused(invalid, "site_export_start", a.decide("deny", call, http.StatusOK))
	a.decide("approve", call, http.StatusConflict)
}

func TestAnApprovalIsBoundAndUsedOnce(t *testing.T) {
	a := newAsking(t)
	call, sameUser := a.approved("site_export_start", M{}), a.Direct("agent", access.Admin, access.TransferAnalyze)
	a.agent.Refused(invalid, "site_export_start", with(call, "comments", false))
	sameUser.Refused(invalid, "site_export_start", call)
	a.Direct("other", access.Admin, access.TransferAnalyze).Refused(invalid, "site_export_start", call)

	inTheWay := filepath.Join(a.App.Site.StateDir, "transfer", "operations")
	if err := os.WriteFile(inTheWay, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, failure := a.agent.Try("site_export_start", call); failure == nil || os.Remove(inTheWay) != nil {
		t.Fatal("the export was meant not to start")
	}
	a.expectRequests("approved")

	operation := transfertest.OperationOf(a.agent.Call("site_export_start", call))
	a.agent.Refused(invalid, "site_export_start", call)
	transfertest.Finish(a.agent, "site_export_status", operation).Expect("operation.state", "complete")
	sameUser.Refused("INSUFFICIENT_SCOPE", "site_export_status", operation)
	a.agent.Refused("INSUFFICIENT_SCOPE", "site_export_status", transfertest.OperationOf(a.Admin().Call("site_export_start", M{})))
	if status, _ := a.agent.REST(http.MethodGet, "/admin/transfer/exports/"+operation["operationId"].(string)+"/archive", nil); status != http.StatusForbidden {
		t.Errorf("the download gives %d", status)
	}
}

func TestRequestsAndApprovalsLastFifteenMinutesEach(t *testing.T) {
	a := newAsking(t)
	ignored := a.ask("site_export_start", M{})
	a.Skip(15 * time.Minute)
	a.agent.Refused(invalid, "site_export_start", a.decide("approve", ignored, http.StatusConflict))

	soon, late := a.ask("site_export_start", M{}), a.ask("site_export_start", M{"comments": false})
	a.Skip(14 * time.Minute)
	a.decide("approve", soon, http.StatusOK)
	a.decide("approve", late, http.StatusOK)
	a.Skip(14 * time.Minute)
	a.agent.Call("site_export_start", soon)
	a.Skip(time.Minute)
	a.agent.Refused(invalid, "site_export_start", late)
	a.expectRequests("expired", "used", "expired")
}

func TestAReviewedTokenImportsOnlyWithApproval(t *testing.T) {
	a := newAsking(t)
	a.agent = a.Reviewed("agent", access.Admin, access.AdminScope)
	analysis := transfertest.Analyze(t, a.agent, emdashtest.Site(1, 1).Archive(t))
	a.agent.Call("site_import_start", a.approved("site_import_start", transfertest.StartOf(analysis)))
	transfertest.Finish(a.agent, "site_import_resume", transfertest.OperationOf(analysis))
	a.agent.Call("site_import_status", transfertest.OperationOf(analysis)).Expect("operation.state", "complete")
}

func TestOnlyAnImportThatCanRunIsApproved(t *testing.T) {
	a := newAsking(t)
	broken := emdashtest.Site(1, 1)
	broken.Blobs = nil
	analysis, blocked := transfertest.Analyze(t, a.agent, emdashtest.Site(1, 1).Archive(t)), transfertest.Analyze(t, a.agent, broken.Archive(t))
	a.agent = a.Direct("agent", access.Admin, access.ContentRead)
	start, operation := transfertest.StartOf(analysis), transfertest.OperationOf(analysis)
	a.agent.Refused("TRANSFER_PLAN_BLOCKED", "site_import_start", transfertest.StartOf(blocked))
	a.agent.Refused("TRANSFER_PLAN_DIGEST_MISMATCH", "site_import_start", with(start, "planDigest", blocked.String("plan.planDigest")))
	a.agent.Refused("TRANSFER_PACKAGE_DIGEST_MISMATCH", "site_import_start", with(start, "packageDigest", blocked.String("plan.packageDigest")))
	admin := a.Admin()
	admin.REST(http.MethodPost, "/admin/transfer/imports/"+blocked.String("operation.id")+"/cancel", nil)
	a.agent.Refused("TRANSFER_INVALID_STATE", "site_import_start", transfertest.StartOf(blocked))
	a.agent.Refused("INSUFFICIENT_SCOPE", "site_import_status", operation)
	a.expectRequests()

	a.agent.Refused(invalid, "site_import_start", with(start, "approvalId", a.approved("site_export_start", M{})["approvalId"]))
	stale := a.approved("site_import_start", start)
	start = transfertest.StartOf(admin.Call("site_import_analyze", with(operation, "decisions", M{"siteTitle": "target"})))
	a.agent.Refused(invalid, "site_import_start", with(start, "approvalId", stale["approvalId"]))
	call := a.approved("site_import_start", start)
	a.agent.Call("site_import_start", call)
	a.agent.Refused(invalid, "site_import_start", call)
	transfertest.Finish(a.agent, "site_import_resume", operation)
	a.agent.Call("site_import_status", operation).Expect("operation.state", "complete", "files.declared", 0)
	a.agent.Call("site_import_receipt", operation).Expect("receipt.planDigest", start["planDigest"])
	a.agent.Refused("INSUFFICIENT_SCOPE", "site_import_status", transfertest.OperationOf(blocked))
}
