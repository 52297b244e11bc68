// Package events says what the commits of the live branch changed: to each
// reader as much as they may know, and to a build whether it has work to do.
package events

import (
	"slices"

	"github.com/galley-cms/galley/content/core"
)

// isLive reports whether a file of that kind, which is no entry's, goes into the built site.
func isLive(kind core.Kind) bool {
	return slices.Contains([]core.Kind{
		core.MediaKind, core.MenuKind, core.TaxonomyKind, core.BylineKind, core.SettingsKind, core.PublicationKind, core.DataKind, core.AssetKind,
	}, kind)
}

// untold are the kinds of file that have no event of their own.
var untold = []core.Kind{"", core.EntryKind, core.DataKind, core.AssetKind}
