package transfer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/galley-cms/galley/content/accounts"
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/format/inert"
	"github.com/galley-cms/galley/content/transfer/census"
	"github.com/galley-cms/galley/content/transfer/parcel"
	"github.com/galley-cms/galley/schema/value"
)

// The sides that a title or tagline can come from.
const (
	fromPackage = "package"
	fromTarget  = "target"
)

// Naming says whose title and tagline the site gets.
type Naming struct {
	SiteTitle   string `json:"siteTitle,omitzero" enum:"package,target"`
	SiteTagline string `json:"siteTagline,omitzero" enum:"package,target"`
}

// Decisions are an admin's choices. What they leave out stays as it is.
type Decisions struct {
	PrincipalMappings map[string]value.Opt[string] `json:"principalMappings,omitzero" doc:"A user's id, or null, by principal id."`
	Naming            `json:",embed"`
}

// Origin says where a package comes from.
type Origin struct {
	Format        string `json:"format"`
	SiteID        string `json:"siteId"`
	PackageID     string `json:"packageId"`
	CreatedAt     string `json:"createdAt"`
	EmDashVersion string `json:"emdashVersion"`
}

// Principal is someone whom the package names, and who they are here.
type Principal struct {
	ID              string  `json:"id"`
	DisplayName     string  `json:"displayName"`
	References      int     `json:"references"`
	SuggestedUserID *string `json:"suggestedUserId"`
	MappedUserID    *string `json:"mappedUserId"`
}

// Plan is the summary of what an import will do.
type Plan struct {
	PackageDigest   string                  `json:"packageDigest"`
	PlanDigest      string                  `json:"planDigest"`
	Executable      bool                    `json:"executable"`
	Origin          Origin                  `json:"origin"`
	Counts          map[string]int          `json:"counts"`
	Bytes           parcel.Sizes            `json:"bytes"`
	Principals      parcel.List[Principal]  `json:"principals"`
	Decisions       Naming                  `json:"decisions"`
	Transformations []parcel.Transformation `json:"transformations"`
	// Settings is a [config.Config].
	Settings       jsontext.Value            `json:"settings,omitzero" type:"object" doc:"The roles, folders, locales and buckets that the site will have."`
	Warnings       parcel.List[parcel.Issue] `json:"warnings"`
	Blockers       parcel.List[parcel.Issue] `json:"blockers"`
	EstimatedSteps int                       `json:"estimatedSteps"`
}

// Config returns the plan's Settings, or nil if the package has none that can be read.
func (p *Plan) Config() (settings *config.Config) {
	_ = json.Unmarshal(p.Settings, &settings) // they were encoded from one
	return settings
}

// decide returns was with further decisions. users are those that a principal can be mapped to.
func decide(was, more Decisions, principals []parcel.Principal, users []accounts.Account) (Decisions, error) {
	now := Decisions{map[string]value.Opt[string]{}, Naming{cmp.Or(more.SiteTitle, was.SiteTitle, fromPackage), cmp.Or(more.SiteTagline, was.SiteTagline, fromPackage)}}
	maps.Copy(now.PrincipalMappings, was.PrincipalMappings)
	for id, to := range more.PrincipalMappings {
		if !slices.ContainsFunc(principals, func(p parcel.Principal) bool { return p.ID == id }) {
			return now, fault.New(fault.DecisionsInvalid, "The package has no principal %.70q. The plan lists them.", id)
		}
		user := slices.IndexFunc(users, func(a accounts.Account) bool { return a.ID == to.Value || strings.EqualFold(a.Name, to.Value) })
		if user >= 0 {
			to.Value = users[user].ID
		} else if !to.Null {
			return now, fault.New(fault.DecisionsInvalid, "This site has no user %.70q. Give an id or name from `galley user list`, or null.", to.Value)
		}
		now.PrincipalMappings[id] = to
	}
	return now, nil
}

// mapPrincipals lists the principals in the plan, and returns the ids that they get where those differ from their own.
func mapPrincipals(plan *Plan, found *parcel.Findings, decisions Decisions, users []accounts.Account) map[string]string {
	owners, byID, byEmail := map[string]string{}, map[string]string{}, map[string]string{}
	for _, user := range users {
		byID[user.ID] = user.ID
		if user.Email != "" {
			byEmail[strings.ToLower(user.Email)] = user.ID
		}
	}
	for _, p := range found.Principals {
		suggested := cmp.Or(byEmail[strings.ToLower(p.Email)], byID[p.ID])
		mapped := suggested
		decisions.PrincipalMappings[p.ID].Apply(&mapped)
		name, _, _ := strings.Cut(p.Name, "@")
		plan.Principals.Add(Principal{p.ID, inert.Line(name, 100), p.References, core.OrNull(suggested), core.OrNull(mapped)})
		if mapped != "" {
			found.Transform("principal_mapped", "principal", 1)
		} else if found.Transform("principal_unmapped", "principal", 1); byID[p.ID] != "" {
			mapped = access.DeriveID("imported", p.ID) // or the user of that id would own their work after all
		}
		if mapped != "" && mapped != p.ID {
			owners[p.ID] = mapped
		}
	}
	return owners
}

// makePlan joins findings, the target's survey and decisions, and sets them in r.
func makePlan(r *record, p *parcel.Parcel, found parcel.Findings, survey census.Survey, users []accounts.Account) (err error) {
	plan := &Plan{
		PackageDigest: *r.PackageDigest, Origin: Origin{p.Format, p.OriginSiteID, p.PackageID, p.CreatedAt, p.EmDashVersion},
		Counts: found.Counts, Bytes: found.Bytes, Decisions: r.Import.Decisions.Naming, Warnings: found.Warnings, Blockers: found.Blockers,
		EstimatedSteps: found.Batches + fixedSteps,
	}
	found.Transformations = slices.Concat(p.Transformations, found.Transformations)
	found.Transform("seeded_scaffold_removed", "", len(survey.Scaffold))
	r.Import.Owners = mapPrincipals(plan, &found, r.Import.Decisions, users)
	plan.Blockers.Add(survey.Blockers...)
	plan.Transformations, plan.Executable = found.Transformations, plan.Blockers.Total == 0
	if found.Settings != nil {
		plan.Settings, err = json.Marshal(found.Settings, json.Deterministic(true))
		if err != nil {
			return err
		}
	}
	// The lists are cut short, so the digest takes in all the mappings too.
	plan.PlanDigest, err = digestOf([]any{plan, r.Import.Owners, r.Import.Decisions})
	r.Import.Plan, r.PlanDigest = plan, &plan.PlanDigest
	return err
}

// digestOf hashes the canonical JSON of a value.
func digestOf[T any](v T) (string, error) {
	text, err := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = (*jsontext.Value)(&text).Canonicalize()
	}
	return parcel.Digest(text), err
}
