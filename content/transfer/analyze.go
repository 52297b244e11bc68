package transfer

import (
	"context"
	"errors"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/transfer/assembly"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/emdash"
	"github.com/galley-cms/galley/content/transfer/native"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

type importWork struct {
	// Key stands for the caller's Idempotency-Key.
	Key   string `json:"key,omitzero"`
	Files int    `json:"files,omitzero"`
	// Findings hold for the target at the commit ExaminedAt.
	Findings   parcel.Findings   `json:"findings,omitzero"`
	ExaminedAt string            `json:"examinedAt,omitzero"`
	Decisions  Decisions         `json:"decisions,omitzero"`
	Owners     map[string]string `json:"owners,omitzero"`
	Plan       *Plan             `json:"plan,omitzero"`
	Started    bool              `json:"started,omitzero"`
	// Stored counts the batches that are done.
	Stored int `json:"stored,omitzero"`
	// Commit is saved before the live branch moves to it, which tells afterwards whether it has.
	Commit  string   `json:"commit,omitzero"`
	Receipt *Receipt `json:"receipt,omitzero"`
}

// Capabilities say what this site can export and import.
type Capabilities struct {
	Formats          []string      `json:"formats"`
	FormatVersions   []string      `json:"formatVersions"`
	Features         []string      `json:"features"`
	OptionalFeatures []string      `json:"optionalFeatures"`
	Limits           parcel.Limits `json:"limits"`
	PortableDomain   census.Survey `json:"portableDomain"`
}

// Capabilities also tells whether the site is empty.
func (s *Service) Capabilities(context.Context, *access.Caller, struct{}) (Capabilities, error) {
	return Capabilities{
		Formats: []string{parcel.Galley, parcel.EmDash}, FormatVersions: []string{parcel.Version},
		Features: []string{
			"bylines", "comments", "components", "content", "documents", "history", "media", "menus", "pages", "principals", "redirects",
			"revisions", "schema", "seo", "settings", "storage", "taxonomies",
		},
		OptionalFeatures: []string{"comment_reactions"}, Limits: parcel.Max, PortableDomain: census.Of(s.site, s.site.Live()),
	}, nil
}

// AnalyzeInput names an import, and changes its decisions.
type AnalyzeInput struct {
	Target    `json:",embed"`
	Decisions Decisions `json:"decisions,omitzero"`
}

// Analysis is an import with its plan.
type Analysis struct {
	Step `json:",embed"`
	Plan *Plan `json:"plan,omitzero"`
}

// Analyze examines an import's package and the site, and makes the plan. It writes nothing to the site.
func (s *Service) Analyze(ctx context.Context, caller *access.Caller, in AnalyzeInput) (Analysis, error) {
	op, r, err := s.hold(caller, Import, in.OperationID, access.TransferAnalyze)
	if err != nil {
		return Analysis{}, err
	}
	defer op.turn.Unlock()
	if !r.State.in(Uploading, Planned) {
		return Analysis{}, r.wrongState("analyze it")
	}
	if err = s.replan(ctx, caller, op, &r, in.Decisions); err == nil {
		err = s.save(op, &r)
	}
	return Analysis{Step{Operation: r.Operation}, r.Import.Plan}, err
}

// Plan returns an import's latest plan.
func (s *Service) Plan(_ context.Context, caller *access.Caller, in Target) (Analysis, error) {
	op, err := s.find(caller, Import, in.OperationID, AnyScope...)
	if err != nil {
		return Analysis{}, err
	}
	r := s.recordOf(op)
	if r.Import.Plan == nil {
		return Analysis{}, r.wrongState("read its plan before it is analyzed")
	}
	return Analysis{Step{Operation: r.Operation}, r.Import.Plan}, nil
}

func (s *Service) replan(ctx context.Context, caller *access.Caller, op *operation, r *record, more Decisions) error {
	p, err := op.open()
	if err != nil {
		return err
	}
	order, survey := s.order(caller, r)
	work := &r.Import
	files, missing, err := p.Declared()
	if head := order.Target.State.Head().String(); err == nil && len(missing) == 0 && work.ExaminedAt != head {
		var found *parcel.Findings
		found, err = s.importerOf(op, p).Examine(ctx, order)
		if err == nil {
			work.Findings = *found
		}
		r.State, work.ExaminedAt, work.Files = Planned, head, len(p.Index)+len(files)
	} else if err != nil || len(missing) > 0 {
		work.Findings = parcel.Findings{}
	}
	if issue, is := errors.AsType[*parcel.Issue](err); is && ctx.Err() == nil {
		work.Findings = parcel.Findings{}
		work.Findings.Blockers.Add(*issue)
	} else if err != nil {
		return err
	}
	for _, f := range missing {
		work.Findings.Blockers.Add(*parcel.Refuse(parcel.FileMissing, "%s has not been uploaded. Send it, or export the package again if it lacks it.", f.Path))
	}
	users := append(s.accounts.ListAll(),
		accounts.Account{Principal: caller.Principal}) // the local owner has no account
	work.Decisions, err = decide(work.Decisions, more, work.Findings.Principals, users)
	if err != nil {
		return err
	}
	return makePlan(r, p, work.Findings, survey, users)
}

func (s *Service) order(caller *access.Caller, r *record) (*assembly.Order, census.Survey) {
	order := &assembly.Order{Site: s.site, Target: s.site.Committed(), Caller: caller, Owners: r.Import.Owners}
	survey := census.Of(s.site, s.site.Live())
	for _, scaffold := range survey.Scaffold {
		order.Scaffold = append(order.Scaffold, scaffold.Path)
	}
	return order, survey
}

func (s *Service) importerOf(op *operation, p *parcel.Parcel) assembly.Importer {
	switch {
	case op.importer != nil:
	case p.Format == parcel.EmDash:
		op.importer = &emdash.Importer{Parcel: p, Dir: op.work("stored")}
	default:
		op.importer = &native.Importer{Parcel: p, Dir: op.work("quarantine"), Keys: s.Keys}
	}
	return op.importer
}
