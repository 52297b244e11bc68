package core

import (
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// Kind is the sort of thing that a file holds. It is "" for what is not content, such as a template.
type Kind string

// The kinds.
const (
	// EntryKind includes records, drafts, the trash and the names of owners.
	EntryKind       Kind = "entry"
	MediaKind       Kind = "media"
	MenuKind        Kind = "menu"
	TaxonomyKind    Kind = "taxonomy"
	BylineKind      Kind = "byline"
	SettingsKind    Kind = "settings"
	SchemaKind      Kind = "schema"
	DocumentKind    Kind = "document"
	ObjectKind      Kind = "object"
	ComponentKind   Kind = "component"
	PageKind        Kind = "page"
	PublicationKind Kind = "publication"
	// DataKind is any other file of the data folder.
	DataKind Kind = "data"
	// AssetKind is any other file among the entries, such as an image beside one.
	AssetKind Kind = "asset"
)

// MediaRecordsDir holds what Galley knows of media files.
const MediaRecordsDir = config.Dir + "/media"

// KindOf classifies a file by its path. It needs only the snapshot's Schema.
func KindOf(s *snapshot.Snapshot, file string) Kind {
	f, found, longest := s.Config.Folders, Kind(""), -1
	for _, area := range [...]struct {
		folder string
		kind   Kind
	}{ // one may lie in another, and the innermost counts
		{f.Documents, DocumentKind}, {f.Storage, ObjectKind}, {f.Components, ComponentKind}, {f.Pages, PageKind},
		{config.PublishedDir + "/pending/components", ComponentKind}, {config.PublishedDir + "/pending/pages", PageKind},
		{config.PublishedDir, PublicationKind}, {config.Dir + "/schema", SchemaKind}, {MediaRecordsDir, MediaKind}, {f.Media, MediaKind},
		{f.Data + "/menus", MenuKind}, {f.Data + "/taxonomies", TaxonomyKind}, {f.Data + "/bylines", BylineKind}, {f.Data, DataKind},
	} {
		if snapshot.Inside(area.folder, file) && len(area.folder) > longest {
			found, longest = area.kind, len(area.folder)
		}
	}
	if found != "" && found != MediaKind && found != DataKind {
		return found
	}
	switch collection, _ := s.Router.Route(file); {
	case collection != nil, snapshot.SidecarID(file) != "", snapshot.Unshelved(file) != "", file == PeoplePath:
		return EntryKind
	case found == DataKind && strings.TrimSuffix(file, path.Ext(file)) == f.Data+"/settings":
		return SettingsKind
	case found != "" || snapshot.Inside(config.Dir, file) || path.Dir(file) == ".":
		return found
	case slices.ContainsFunc(s.Folders, func(folder string) bool { return snapshot.Inside(folder, file) }) && !strings.Contains("/"+file, "/."):
		return AssetKind
	}
	return ""
}

// siteFileKinds have no tools of their own, or none that can keep a file in the shape that a theme gave it.
var siteFileKinds = []Kind{"", DataKind, AssetKind, MediaKind, MenuKind, SettingsKind}

// IsSiteFile reports whether a file is one of the site's own that its settings give to tools.
func IsSiteFile(s *snapshot.Snapshot, file string) bool {
	return s.Config.Reaches(file) && slices.Contains(siteFileKinds, KindOf(s, file))
}
