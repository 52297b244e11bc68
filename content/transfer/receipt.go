package transfer

import (
	"context"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

// Receipt says what a complete import has done.
type Receipt struct {
	OperationID   string `json:"operationId"`
	PackageDigest string `json:"packageDigest"`
	PlanDigest    string `json:"planDigest"`
	TargetSiteID  string `json:"targetSiteId"`
	OriginSiteID  string `json:"originSiteId"`
	FormatVersion string `json:"formatVersion"`
	// ImporterEmDashVersion is the EmDash whose packages and results Galley follows.
	ImporterEmDashVersion string         `json:"importerEmDashVersion"`
	Commit                string         `json:"commit"`
	CompletedAt           core.Time      `json:"completedAt"`
	LogicalDigest         string         `json:"logicalDigest"`
	Counts                map[string]int `json:"counts"`
	Warnings              []parcel.Issue `json:"warnings"`
	Verification          string         `json:"verification"`
	ReceiptDigest         string         `json:"receiptDigest,omitzero" doc:"Of the canonical JSON of the rest."`
}

// writeReceipt may say verified, since a site whose census differs from the plan's never reaches the live branch.
func (s *Service) writeReceipt(r *record) (err error) {
	work := &r.Import
	receipt := &Receipt{
		OperationID: r.ID, PackageDigest: *r.PackageDigest, PlanDigest: *r.PlanDigest, TargetSiteID: census.SiteID(s.site.Live()),
		OriginSiteID: work.Plan.Origin.SiteID, FormatVersion: parcel.Version, ImporterEmDashVersion: "1.5.0", Commit: work.Commit,
		CompletedAt: *r.CompletedAt, LogicalDigest: work.Findings.LogicalDigest, Counts: work.Plan.Counts, Warnings: work.Plan.Warnings.Items,
		Verification: "verified",
	}
	receipt.ReceiptDigest, err = digestOf(receipt)
	work.Receipt, work.Findings = receipt, parcel.Findings{} // which have addresses in them
	return err
}

// Receipted wraps a receipt.
type Receipted struct {
	Receipt *Receipt `json:"receipt"`
}

// Receipt returns that of a complete import.
func (s *Service) Receipt(_ context.Context, caller *access.Caller, in Target) (Receipted, error) {
	op, err := s.find(caller, Import, in.OperationID, AnyScope...)
	if err != nil {
		return Receipted{}, err
	}
	r := s.recordOf(op)
	if r.State != Complete {
		return Receipted{}, r.wrongState("have its receipt yet")
	}
	return Receipted{r.Import.Receipt}, nil
}
