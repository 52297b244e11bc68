package tools

import (
	"slices"

	"github.com/galley-cms/galley/content/base/access"
	"github.com/galley-cms/galley/content/base/config"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/mcp"
)

type identity struct {
	access.Principal `json:",embed"`
	Scopes           []access.Scope `json:"scopes"`
	Direct           bool           `json:"direct" doc:"Writes go to the live branch, without review."`
	Paths            access.Paths   `json:"paths,omitempty" doc:"You write only there."`
	Change           *core.Change   `json:"change" doc:"The open change that your writes go to."`
	Site             siteSummary    `json:"site"`
}

// siteSummary is what an agent needs to know before its first job.
type siteSummary struct {
	Generator   string             `json:"generator,omitzero"`
	Collections []string           `json:"collections,omitzero" doc:"Each with the form of its paths."`
	Files       []string           `json:"files,omitempty" doc:"The first of the site's own files that you may read."`
	MoreFiles   int                `json:"moreFiles,omitzero" doc:"content_grep and file_read reach those too."`
	Unlisted    []config.ToolGroup `json:"unlistedTools,omitzero" doc:"Groups of tools that /mcp does not list, and that you may call all the same."`
}

func summarise(v *core.View) (site siteSummary) {
	const maxListed = 40
	if !v.ReadsEntries() {
		return site
	}
	site.Generator = v.Generator.Title
	for _, c := range v.Collections {
		if v.SeesDrafts() && len(site.Collections) < maxListed {
			site.Collections = append(site.Collections, c.Slug+": "+c.Path)
		}
	}
	files := sitefiles.Readable(v)
	places := func(file string) int { return len(v.Generator.NavigationIn(file)) }
	slices.SortStableFunc(files, func(a, b string) int { return places(b) - places(a) }) // navigation comes first
	site.Files, site.MoreFiles = files[:min(len(files), maxListed)], max(0, len(files)-maxListed)
	for _, group := range config.ToolGroups {
		if !v.Config.Offers(group) {
			site.Unlisted = append(site.Unlisted, group)
		}
	}
	return site
}

func declareWhoami(b *Builder) {
	read(b, mcp.Spec{
		Name: "whoami", Title: "Who Am I", Routes: route("GET", "/whoami"),
		Description: "Your role, whether your writes are reviewed, and the site's generator, collections and own files.",
	}, func(v *core.View, _ struct{}) (identity, error) {
		return identity{v.Caller.Principal, v.Caller.Scopes, v.Site.WritesDirectly(v.Caller), v.Caller.Paths, v.Change, summarise(v)}, nil
	})
}
