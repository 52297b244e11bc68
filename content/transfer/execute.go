package transfer

import (
	"cmp"
	"context"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/settings"
	"github.com/galley-cms/galley/content/transfer/approval"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

// The stages of an import. Only stageContent changes the site.
const (
	stageReserve = "reserve"
	stageMedia   = "media"
	stageContent = "content"
	stageVerify  = "verify"
	// fixedSteps are all but those of stageMedia.
	fixedSteps = 3
)

// StartInput names an import and the plan that was agreed to.
type StartInput struct {
	Target        `json:",embed"`
	PackageDigest string `json:"packageDigest" pattern:"^sha256:[0-9a-f]{64}$"`
	PlanDigest    string `json:"planDigest" pattern:"^sha256:[0-9a-f]{64}$"`
	ApprovalID    string `json:"approvalId,omitzero" min:"1" max:"64"`
}

// StartImport puts the fence up. Nobody is asked to approve an import that could not run.
func (s *Service) StartImport(_ context.Context, caller *access.Caller, in StartInput) (Result, error) {
	scopeErr := caller.RequireScope(access.TransferExecute)
	if scopeErr != nil && caller.TokenID == "" {
		return Result{}, scopeErr
	}
	op, r, err := s.hold(caller, Import, in.OperationID)
	if err != nil {
		return Result{}, err
	}
	defer op.turn.Unlock()
	s.starting.Lock()
	defer s.starting.Unlock()
	underWay := r.State.in(Running, Verifying, Complete)
	switch {
	case r.Import.Plan == nil || !underWay && !r.State.in(Uploading, Planned):
		return Result{}, r.wrongState("start it; upload a package and call site_import_analyze")
	case in.PackageDigest != *r.PackageDigest:
		return Result{}, fault.New(fault.PackageMismatch, "packageDigest is not that of this import's package. Take both digests from site_import_analyze.")
	case in.PlanDigest != *r.PlanDigest:
		return Result{}, fault.New(fault.PlanMismatch, "planDigest is not that of the latest plan. Call site_import_analyze, and show its plan before you start.")
	case underWay && (scopeErr == nil || r.Grantee.is(caller) && in.ApprovalID == ""):
		return Result{r.Operation}, nil
	case underWay && in.ApprovalID == "":
		return Result{}, r.wrongState("start it")
	case underWay:
		return Result{}, fault.New(fault.ApprovalInvalid, "The import has been started already. Go on with site_import_resume.")
	}
	if err := cmp.Or(s.site.RequireUnfenced(), blocked(fault.PlanBlocked, r.Import.Plan.Blockers.Items), blocked(fault.TargetNotEmpty, census.Of(s.site, s.site.Live()).Blockers)); err != nil {
		return Result{}, err
	}
	if r.Import.ExaminedAt != s.site.Live().State.Head().String() {
		return Result{}, fault.New(fault.PlanMismatch, "The site has changed since the plan was made. Call site_import_analyze again.")
	}
	terms := approval.Terms{Action: string(Import), OperationID: r.ID, PackageDigest: in.PackageDigest, PlanDigest: in.PlanDigest}
	err = s.authorize(caller, access.TransferExecute, terms, in.ApprovalID, func(by grantee) error {
		r.State, r.Stage, r.Progress, r.ExpiresAt = Running, new(stageReserve), &Progress{Total: r.Import.Plan.EstimatedSteps}, nil
		r.Grantee, r.Import.Started = by, true
		return s.save(op, &r)
	})
	if err == nil {
		s.note(caller, "import", r.ID)
	}
	return Result{r.Operation}, err
}

func blocked(code fault.Code, blockers []parcel.Issue) error {
	if len(blockers) == 0 {
		return nil
	}
	return fault.New(code, "The import cannot run. %s", blockers[0].Message).With(Blocked{blockers})
}

// Resume does the next step of an import that has been started.
func (s *Service) Resume(ctx context.Context, caller *access.Caller, in Target) (Step, error) {
	op, r, err := s.hold(caller, Import, in.OperationID, access.TransferExecute)
	if err != nil {
		return Step{}, err
	}
	defer op.turn.Unlock()
	if !r.Import.Started {
		return Step{}, r.wrongState("resume it; call site_import_start first")
	}
	if r.State.in(Running, Verifying) {
		err = s.advance(ctx, op, &r, func(r *record) error { return asFault(s.importStep(ctx, caller, op, r)) })
	}
	return stepOf(r.Operation), err
}

func (s *Service) importStep(ctx context.Context, caller *access.Caller, op *operation, r *record) error {
	p, err := op.open()
	if err != nil {
		return err
	}
	if *r.Stage == stageVerify {
		return s.finishImport(p, r)
	}
	work := &r.Import
	if !s.hasSwitched(r) {
		order, survey := s.order(caller, r)
		if err := blocked(fault.TargetNotEmpty, survey.Blockers); err != nil { // people can still use Git
			return err
		}
		switch importer := s.importerOf(op, p); *r.Stage {
		case stageMedia:
			err = importer.Store(ctx, order, work.Stored)
			work.Stored++
		case stageContent:
			err = s.switchSite(ctx, importer, order, op, r)
		}
	}
	switch {
	case *r.Stage == stageContent:
		r.State = Verifying
		r.reach(stageVerify)
	case work.Stored < work.Findings.Batches:
		r.reach(stageMedia)
	default:
		r.reach(stageContent)
	}
	return err
}

func (s *Service) hasSwitched(r *record) bool {
	return r.Import.Commit != "" && s.site.Live().State.Contains(plumbing.NewHash(r.Import.Commit))
}

// switchSite builds the site, checks it against the plan, and only then moves the live branch.
func (s *Service) switchSite(ctx context.Context, importer assembly.Importer, order *assembly.Order, op *operation, r *record) error {
	site, err := importer.Build(ctx, order)
	if err == nil {
		site, err = keepOwnSettings(site, order, r.Import.Decisions.Naming)
	}
	if err != nil {
		return err
	}
	if census.Take(site).Digest != r.Import.Findings.LogicalDigest {
		return fault.New(fault.TransferFailed, "The site that was built is not the one that was planned, so nothing was written. Abandon the import, and try it on a new site.")
	}
	r.Import.Commit = site.State.Head().String()
	if err := s.save(op, r); err != nil {
		return err
	}
	return s.site.MoveThroughFence(ctx, func(m *core.Move) error {
		if m.Branches()[s.site.Branch].Head() != order.Target.State.Head() {
			return fault.New(fault.Busy, "Someone has just committed to the site. Resume the import again.")
		}
		return m.Update(s.site.Branch, site.State)
	})
}

// keepOwnSettings puts back what says where the target is served, and what was decided for it.
func keepOwnSettings(site *snapshot.Snapshot, order *assembly.Order, naming Naming) (*snapshot.Snapshot, error) {
	own, _ := settings.Get(&core.View{Snapshot: order.Target}, struct{}{}) // a file that does not parse has none to keep
	kept := settings.Input{URL: own.URL, Staging: own.Staging}
	if naming.SiteTitle == fromTarget {
		kept.Title = own.Title
	}
	if naming.SiteTagline == fromTarget {
		kept.Tagline = own.Tagline
	}
	if kept == (settings.Input{}) {
		return site, nil
	}
	return order.Commit(site, "Keep this site's own settings", func(tx *core.Tx) error {
		_, err := settings.Update(tx, kept)
		return err
	})
}

func (s *Service) finishImport(p *parcel.Parcel, r *record) error {
	for _, f := range r.Import.Findings.Private {
		text, err := p.Read(f)
		if err == nil {
			err = s.privateDir().Save(f.Path, text)
		}
		if err != nil {
			return err
		}
	}
	r.complete(s.site.Now())
	return s.writeReceipt(r)
}

// Cancel stops an import. One that was started keeps writes out until it is abandoned.
func (s *Service) Cancel(_ context.Context, caller *access.Caller, in Target) (Result, error) {
	return s.end(caller, in, Cancelled, "cancel", Uploading, Planned, Running)
}

// Abandon gives an import up, and lets the site, which is as it was before, take writes again.
func (s *Service) Abandon(_ context.Context, caller *access.Caller, in Target) (Result, error) {
	return s.end(caller, in, Abandoned, "abandon", Uploading, Planned, Running, Failed, Cancelled)
}

func (s *Service) end(caller *access.Caller, in Target, to State, verb string, from ...State) (Result, error) {
	op, r, err := s.hold(caller, Import, in.OperationID)
	if err != nil {
		return Result{}, err
	}
	defer op.turn.Unlock()
	if err := caller.RequireScope(access.TransferExecute); err != nil && r.Import.Started {
		return Result{}, err
	}
	switch {
	case r.State == to:
		return Result{r.Operation}, nil
	case r.State != Complete && s.hasSwitched(&r):
		return Result{}, fault.New(fault.TransferState, "The site has been imported already. Resume the import to finish it.")
	case !r.State.in(from...):
		return Result{}, r.wrongState(verb + " it")
	}
	r.State, r.Stage, r.ExpiresAt = to, nil, nil
	s.note(caller, verb, r.ID)
	err = s.save(op, &r)
	return Result{r.Operation}, err
}
