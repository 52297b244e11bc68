package census

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/menus/menufile"
	"github.com/galley-cms/galley/content/transfer/parcel"
)

// Scaffold is a definition that came with `galley init` and that an import removes.
type Scaffold struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	Path string `json:"path"`
}

// Survey says whether a site can take an import.
type Survey struct {
	Empty    bool           `json:"empty"`
	Blockers []parcel.Issue `json:"blockers"`
	Scaffold []Scaffold     `json:"seededScaffold"`
}

// contentKinds are what an empty site has none of.
var contentKinds = []string{"entry", "media", "byline", "page", "component_file", "document", "object"}

// Of surveys a site whose live branch is s.
func Of(site *core.Site, s *snapshot.Snapshot) (survey Survey) {
	counts, held := Take(s).Counts, map[string]int{}
	for _, kind := range contentKinds {
		held[kind] = counts[kind]
	}
	for branch := range site.Branches() {
		if id := core.ChangeOn(branch); id != "" && site.OpenBranch(id) != nil {
			held["change"]++
		}
	}
	born := s.State.Latest(config.Path)
	for born.Prior != nil {
		born = born.Prior
	}
	for _, folder := range [...][2]string{
		{"collection", config.CollectionsDir}, {"block_type", snapshot.BlockTypesDir}, {"document_collection", config.DocumentSchemasDir},
		{"taxonomy", s.Config.Folders.Data + "/taxonomies"}, {"menu", menufile.Folder(s)},
	} {
		for r := range s.State.Files(folder[1] + "/") {
			switch name := r.Path[len(folder[1])+1:]; {
			case strings.HasPrefix(path.Base(name), "."):
			case r.Seq == born.Seq:
				survey.Scaffold = append(survey.Scaffold, Scaffold{folder[0], strings.TrimSuffix(name, path.Ext(name)), r.Path})
			default:
				held[folder[0]]++
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(held)) {
		if n := held[kind]; n > 0 {
			survey.Blockers = append(survey.Blockers, parcel.Issue{Code: parcel.TargetNotEmpty, Kind: kind, Count: n,
				Message: fmt.Sprintf("The site is not empty (%s: %d). Import into one made with `galley init --empty`.", kind, n)})
		}
	}
	survey.Empty = len(survey.Blockers) == 0
	if rules := site.Rules(); rules.Protected || rules.Writer != "" {
		survey.Blockers = append(survey.Blockers, parcel.Issue{Code: parcel.TargetProtected,
			Message: "The live branch only mirrors a remote, so an import cannot move it. Import into a clone, and push that."})
	}
	return survey
}
