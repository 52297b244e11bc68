// Package events says what the commits of the live branch changed: to each
// reader as much as they may know, and to a build whether it has work to do.
package events

import (
	"slices"

	"github.com/galley-cms/galley/content"
)

// isLive reports whether a file of that kind, which is no entry's, goes into the built site.
func isLive(kind content.Kind) bool {
	return slices.Contains([]content.Kind{
		content.MediaKind, content.MenuKind, content.TaxonomyKind, content.BylineKind, content.SettingsKind, content.PublicationKind, content.DataKind, content.AssetKind,
	}, kind)
}

// untold are the kinds of file that have no event of their own.
var untold = []content.Kind{"", content.EntryKind, content.DataKind, content.AssetKind}
