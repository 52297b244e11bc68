package core

import (
	"bytes"
	"slices"

	"github.com/galley-cms/galley/repo/history"
	"github.com/galley-cms/galley/repo/odb"
)

// Landed reports whether all that a branch did is committed on the live one,
// by a merge commit, a squash or a rebase. In doubt it says no.
func Landed(live, branch *history.State) bool {
	live, branch = live.Committed(), branch.Committed()
	if live.Includes(branch) {
		return true
	}
	edits, err := branch.ChangesSince(live)
	if err != nil || len(edits) == 0 {
		return false
	}
	parting := live.Parting(branch)
	return !slices.ContainsFunc(edits, func(d odb.Difference) bool { return !hasLanded(live, branch, d, parting) })
}

func hasLanded(live, branch *history.State, d odb.Difference, parting int) bool {
	latest, own := live.Latest(d.Path), branch.Latest(d.Path)
	if latest == nil || own == nil || latest.Seq <= parting {
		return false
	}
	for r := latest; r != nil && r.Seq > parting; r = r.Before {
		// A version from before the branch wrote its own is a coincidence.
		if r.Blob == d.New.Hash && (r == latest || !r.Commit.Time.Before(own.Commit.Time)) {
			return true
		}
	}
	if !latest.Exists() || !own.Exists() || d.Old.Hash.IsZero() {
		return false
	}
	base, baseErr := live.ReadBlob(d.Old.Hash)
	ours, ourErr := branch.Read(own)
	theirs, theirErr := live.Read(latest)
	if baseErr != nil || ourErr != nil || theirErr != nil {
		return false
	}
	merge := &FileMerge{}
	merged, err := merge.file(d.Path, version(base), version(ours), version(theirs))
	return err == nil && len(merge.Conflicts) == 0 && bytes.Equal(merged.Data, theirs)
}
