package publishing

import (
	"path"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Check is the rule that finds what does not verify under the branch's own root key.
func Check(s *snapshot.Snapshot, in check.Scope) []check.Finding {
	if !in.Touches(path.Dir(indexPath), PublicationsDir, path.Dir(registryPath)) {
		return nil
	}
	return Verify(s.State, nil).Findings()
}

// Findings returns the faults with their remedy.
func (a Audit) Findings() []check.Finding {
	return check.WithRemedy("Restore the file from Git, or publish it again.", a.Faults...)
}
