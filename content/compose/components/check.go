package components

import (
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/sitewide/check"
)

// Check is the rule that finds components whose files are not valid.
func Check(s *snapshot.Snapshot, in check.Scope) []check.Finding {
	if !in.Touches(s.Config.Folders.Components) {
		return nil
	}
	return check.Problems(CatalogOf(s).Problems...)
}
