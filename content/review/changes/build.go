package changes

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/builds"
)

// Builder builds the site with a change in it.
type Builder interface {
	// Start returns the result so far without waiting, and queues the build if there has been none.
	Start(builds.Subject) builds.Result
	// Wait is Start that waits for the build. The result is still running if ctx ends first.
	Wait(context.Context, builds.Subject) builds.Result
	// Links returns the pages of the last build.
	Links(builds.Subject) builds.Links
	// StateOf returns how the last build of a change's head went, or "" if there has been none. It starts nothing.
	StateOf(id ledger.ID, head string) builds.State
}

// buildWait is how long one call of [Service.Build] waits, so that no client times out.
const buildWait = 45 * time.Second

// Build builds the live branch with a change in it, as that would be if it were submitted now.
func (s *Service) Build(ctx context.Context, caller *access.Caller, in Target) (builds.Result, error) {
	_, v, err := s.findOpen(caller, in)
	if err != nil || s.Builds == nil {
		return builds.Result{State: builds.Unset}, err
	}
	ctx, cancel := context.WithTimeout(ctx, buildWait)
	defer cancel()
	return s.Builds.Wait(ctx, asSubmitted(v)), nil
}

// startBuild is [Service.Build] without the wait.
func (s *Service) startBuild(subject builds.Subject) builds.Result {
	if s.Builds == nil {
		return builds.Result{State: builds.Unset}
	}
	return s.Builds.Start(subject)
}

// asItIs is a change's head as a forge would merge it, with its drafts unpublished.
func asItIs(v *core.View) builds.Subject { return builds.Subject{View: v, ForMerge: true} }

// BuiltPages returns where the pages that a change's last build lists can be seen.
func (s *Service) BuiltPages(v *core.View) builds.Links {
	if s.Builds == nil {
		return builds.Links{}
	}
	return s.Builds.Links(asSubmitted(v))
}

// BuildState returns how the last build of a change's head went, or "" if there has been none. It costs a look-up.
func (s *Service) BuildState(id ledger.ID, head string) builds.State {
	if s.Builds == nil {
		return builds.Unset
	}
	return s.Builds.StateOf(id, head)
}

func asSubmitted(v *core.View) builds.Subject {
	r, _ := v.Site.Ledger.Get(ledger.ID(v.Change.ID))
	if r.Submitted == v.Branch.Head().String() {
		return builds.Subject{View: v}
	}
	return builds.Subject{View: v, Publish: func(tx *core.Tx) error { return publishDrafts(tx, &Submission{}) }}
}

// BuildDetails are the details of a fault about a merge that its build stops.
type BuildDetails struct {
	Build builds.Result `json:"build"`
}

// requireBuild waits for the build of what v shows, and returns a fault unless that lets it be merged.
func (s *Service) requireBuild(ctx context.Context, v *core.View) error {
	if s.Builds == nil {
		return nil
	}
	const maxListed = 10
	const overrule = "An editor can overrule this with --anyway."
	result := s.Builds.Wait(ctx, asItIs(v))
	switch result.State {
	case builds.Passed, builds.Unset:
		return nil
	case builds.Running:
		return fault.New(fault.Conflict, "Nothing was merged, because the build has not finished. Try again.")
	case builds.Held:
		return fault.New(fault.Validation, "Nothing was merged, because the change holds code and so has not been built. "+
			"Read the code, then run `galley change allow %s`. %s", v.Change.ID, overrule)
	}
	var listing strings.Builder
	for _, f := range result.Findings[:min(len(result.Findings), maxListed)] {
		fmt.Fprintf(&listing, "\n  %s", f)
	}
	return fault.New(fault.Validation, "Nothing was merged, because the build failed. %s%s", overrule, &listing).
		With(BuildDetails{result})
}
