package changes

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/review/forge"
	"github.com/galley-cms/galley/content/review/forge/describe"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Status sums up Galley's check and build of a change's head, and starts that build if there has been none.
func (s *Service) Status(r ledger.Record) (forge.Status, error) {
	v, err := s.ownView(r.ID)
	if err != nil {
		return forge.Status{}, err
	}
	build, faults := s.startBuild(asItIs(v)), check.Errors(s.findings(v))
	status := forge.Status{
		Commit: v.Branch.Head().String(), Branch: v.Change.Branch, State: forge.Passed, URL: build.PreviewURL,
	}
	switch {
	case len(faults) > 0:
		status.State, status.Description = forge.Failed, "galley check finds "+describe.Count(len(faults), "error")+"."
	case build.State == builds.Unset:
		status.Description = "galley check passes. The site was not built."
	case build.State == builds.Passed:
		status.Description = "galley check and the build pass."
	case r.Overruled.Head == status.Commit:
		status.Description = "galley check passes. " + r.Overruled.By + " has overruled the build."
	case build.State == builds.Failed:
		status.State, status.Description = forge.Failed, "The build failed. The description says why."
	case build.State == builds.Held:
		status.State = forge.Pending
		status.Description = "The change holds code, and is not built until a person allows that."
	default:
		status.State, status.Description = forge.Pending, "The build is running."
	}
	return status, nil
}

// overrule notes that a person merges a head whatever its build says, so that a forge which requires the status agrees.
func (s *Service) overrule(caller *access.Caller, id ledger.ID, head string) error {
	return s.Site.Ledger.Update(id, func(r *ledger.Record) { r.Overruled = ledger.Approval{By: caller.Name, Head: head} })
}
