package transfer

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/native"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/repo/disk"
	"github.com/galley-cms/galley/repo/excerpt"
)

// The stages of an export.
const (
	exportRecords  = "export_records"
	exportMedia    = "export_media"
	exportFinalize = "export_finalize"
)

// largePerStep is how many LFS files one step adds.
const largePerStep = 100

type exportWork struct {
	Head     string `json:"head"`
	SiteID   string `json:"siteId"`
	Comments bool   `json:"comments"`
	Totals   Totals `json:"totals"`
	// Files are in the package, and Large have yet to be added.
	Files []parcel.File   `json:"files"`
	Large []excerpt.Large `json:"large"`
}

// Totals are what an export holds.
type Totals struct {
	Records struct {
		Total  int            `json:"total"`
		ByKind map[string]int `json:"byKind"`
	} `json:"records"`
	Media parcel.Amount `json:"media"`
	Files parcel.Amount `json:"files"`
}

func (t *Totals) count(kind string, n int) {
	byKind := map[string]int{}
	maps.Copy(byKind, t.Records.ByKind)
	byKind[kind] += n
	t.Records.ByKind, t.Records.Total = byKind, t.Records.Total+n
}

// ExportInput are the options of an export.
type ExportInput struct {
	Comments   *bool  `json:"comments,omitzero" doc:"Take imported comments along; true by default."`
	ApprovalID string `json:"approvalId,omitzero" min:"1" max:"64"`
}

// StartExport begins an export of the live branch's present commit.
func (s *Service) StartExport(_ context.Context, caller *access.Caller, in ExportInput) (Result, error) {
	op, r := s.begin(Export, Pending, exportLifetime)
	terms := approval.Terms{Action: string(Export), Comments: in.Comments == nil || *in.Comments}
	err := s.authorize(caller, access.TransferExport, terms, in.ApprovalID, func(by grantee) error {
		site := s.site.Committed()
		r.Grantee, r.Stage, r.Progress = by, new(exportRecords), &Progress{Total: 2}
		r.Export = exportWork{Head: site.State.Head().String(), SiteID: census.SiteID(site), Comments: terms.Comments, Totals: Totals{Media: census.Media(site)}}
		for kind, n := range census.Take(site).Counts {
			r.Export.Totals.count(kind, n)
		}
		return s.save(op, &r)
	})
	if err == nil {
		s.note(caller, "export", r.ID)
		s.Sweep()
	}
	return Result{r.Operation}, err
}

// ExportStatusInput names an export.
type ExportStatusInput struct {
	Target  `json:",embed"`
	Advance *bool `json:"advance,omitzero" doc:"false only reads the state."`
}

// ExportStatus is an export, with its totals once it is complete.
type ExportStatus struct {
	Step   `json:",embed"`
	Totals *Totals `json:"totals,omitzero"`
}

// AdvanceExport does the next step of an export, unless told not to.
func (s *Service) AdvanceExport(ctx context.Context, caller *access.Caller, in ExportStatusInput) (status ExportStatus, _ error) {
	op, err := s.find(caller, Export, in.OperationID, access.TransferExport)
	if err != nil {
		return status, err
	}
	advances := in.Advance == nil || *in.Advance
	if advances {
		op.turn.Lock()
		defer op.turn.Unlock()
	}
	r := s.recordOf(op)
	if advances && r.State.in(Pending, Running) {
		err = s.advance(ctx, op, &r, func(r *record) error { return s.exportStep(ctx, op, r) })
	}
	status.Step = stepOf(r.Operation)
	if r.State == Complete {
		status.Totals = &r.Export.Totals
	}
	return status, err
}

func (s *Service) exportStep(ctx context.Context, op *operation, r *record) error {
	work := &r.Export
	packer := native.Packer{Dir: op.work("package"), Source: s.site.Dir(), Branch: s.site.Branch, Head: plumbing.NewHash(work.Head)}
	switch r.State = Running; *r.Stage {
	case exportFinalize:
		return s.finishExport(packer, r)
	case exportMedia:
		batch := work.Large[:min(len(work.Large), largePerStep)]
		files, err := packer.AddLarge(batch)
		if err != nil {
			return err
		}
		work.Files, work.Large = slices.Concat(work.Files, files), work.Large[len(batch):]
	default:
		bundle, large, err := packer.AddBundle(ctx)
		if errors.Is(err, excerpt.ErrShallow) {
			return fault.New(fault.TransferFailed, "The site cannot be exported: %v.", err)
		} else if err != nil {
			return err
		}
		work.Files, work.Large = []parcel.File{bundle}, large
		r.Progress = &Progress{Total: r.Progress.Total + (len(large)+largePerStep-1)/largePerStep, Records: work.Totals.Records.Total}
	}
	r.reach(exportFinalize)
	if len(work.Large) > 0 {
		r.Stage = new(exportMedia)
	}
	return nil
}

// privateDir holds the imported records that have addresses in them, under their paths in a package.
func (s *Service) privateDir() disk.Private { return s.dir.In("private") }

func (s *Service) finishExport(packer native.Packer, r *record) error {
	work := &r.Export
	if work.Comments {
		paths, _ := fs.Glob(os.DirFS(s.privateDir().Dir), parcel.RecordsDir+"*/*.ndjson") // the pattern is well formed
		for _, path := range paths {
			text, err := os.ReadFile(s.privateDir().Path(path))
			if err != nil {
				return err
			}
			f, err := parcel.AddBytes(packer.Dir, path, text)
			if err != nil {
				return err
			}
			work.Files = append(slices.Clip(work.Files), f)
			work.Totals.count(f.Kind(), f.Records)
		}
	}
	sealed, err := packer.Seal(parcel.Manifest{PackageID: r.ID, OriginSiteID: work.SiteID, CreatedAt: string(r.CreatedAt)}, work.Files)
	if err != nil {
		return asFault(err)
	}
	r.complete(s.site.Now())
	r.PackageDigest, work.Totals.Files, work.Files = core.OrNull(parcel.Digest(sealed.Text)), sealed.Files, nil
	r.Progress.Records, r.Progress.BytesDone, r.Progress.BytesTotal = work.Totals.Records.Total, sealed.Files.TotalBytes, sealed.Files.TotalBytes
	return nil
}

// Package returns what a complete export has made. It takes the scope, since
// an approval covers an export's status and not its bytes.
func (s *Service) Package(caller *access.Caller, id string) (*parcel.Parcel, error) {
	if err := Require(caller, access.TransferExport); err != nil {
		return nil, err
	}
	op, r, err := s.hold(caller, Export, id)
	if err != nil {
		return nil, err
	}
	defer op.turn.Unlock()
	if r.State != Complete {
		return nil, r.wrongState("download it")
	}
	return op.open()
}

// Require checks the role that every transfer needs, and then the scopes, of which one will do.
func Require(caller *access.Caller, scopes ...access.Scope) error {
	if err := caller.RequireRole(access.Admin, "transfer a site"); err != nil {
		return err
	}
	return caller.RequireScope(scopes...)
}
