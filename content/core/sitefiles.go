package core

import (
	"slices"

	"github.com/galley-cms/galley/content/core/snapshot"
)

// siteFileKinds have no tools of their own, or none that can keep a file in the shape that a theme gave it.
var siteFileKinds = []Kind{"", DataKind, AssetKind, MediaKind, MenuKind, SettingsKind}

// IsSiteFile reports whether a file is one of the site's own that its settings give to tools.
func IsSiteFile(s *snapshot.Snapshot, file string) bool {
	return s.Config.Reaches(file) && slices.Contains(siteFileKinds, KindOf(s, file))
}
