package changes

import (
	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/ledger"
	"github.com/galley-cms/galley/content/review/builds"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Wait is what a change waits for.
type Wait string

// What a change can wait for.
const (
	ForReviewer Wait = "reviewer"
	ForAgent    Wait = "agent"
	ForConflict Wait = "conflict"
	// ForBuild is a build that has failed.
	ForBuild Wait = "build"
	// ForRemote is also said of a merged change that has not been pushed.
	ForRemote Wait = "remote"
	// ForTime is an approved change's mergeAt.
	ForTime Wait = "time"
)

// status is info with what the change waits for, which takes its view.
func (s *Service) status(id ledger.ID) Info {
	info := s.info(id)
	r, _ := s.Site.Ledger.Get(id)
	if info.IsOpen() {
		info.WaitsFor, info.Why = s.waitOf(r, info)
	} else if info.State == Merged && s.isUnpushed(r) {
		info.WaitsFor, info.Why = ForRemote, "It is merged here, and not pushed yet."
	}
	return info
}

func (s *Service) isUnpushed(r ledger.Record) bool {
	return s.Remote != nil && len(r.Merges) > 0 && s.Remote.Lacks(r.Merges[len(r.Merges)-1].After)
}

func (s *Service) waitOf(r ledger.Record, info Info) (Wait, string) {
	v, err := s.ownView(r.ID)
	if err != nil { // it has just ended
		return "", ""
	}
	isOffered := info.State == Submitted || r.Direct
	switch {
	case len(v.Conflicts) > 0:
		return ForConflict, "It and " + s.Site.Branch + " have changed the same thing."
	case info.Review == ledger.ChangesRequested:
		return ForAgent, r.Objection.By + " asked for changes."
	case !isOffered:
		return ForAgent, "Its author has not asked for review yet."
	case len(check.Errors(s.analysisOf(v).findings())) > 0:
		return ForAgent, "The site would fail its checks with it."
	case s.BuildState(r.ID, info.Head) == builds.Failed:
		return ForBuild, "The site does not build with it."
	case s.Remote != nil && r.Pushed != info.Head && s.Remote.IsTroubled():
		return ForRemote, "It cannot be pushed just now."
	case info.Review != ledger.Approved:
		return ForReviewer, ""
	case r.MergeAt.After(s.Site.Now()):
		return ForTime, "It is approved."
	case s.Remote != nil && (r.Direct || !r.MergeAt.IsZero()):
		return ForRemote, "It is approved, and the forge has yet to let it merge."
	}
	return ForReviewer, "It is approved, and can be merged."
}

// AwaitingReview counts the changes that a caller could review now, by their records alone.
func (s *Service) AwaitingReview(caller *access.Caller) (count int) {
	for _, r := range s.Site.Ledger.All() {
		isAsked := r.Ending == "" && r.Submitted != "" && r.VerdictOn("") != ledger.ChangesRequested
		if isAsked && core.ChangeNamed(caller, string(r.ID)) != "" && s.Site.OpenBranch(r.ID) != nil {
			count++
		}
	}
	return count
}
