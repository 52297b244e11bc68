package setup

import "github.com/galley-cms/galley/content/generator/adopt"

// Report says what Init did, or would do.
type Report struct {
	// Root is the repository, which may be above the folder.
	Root   string `json:"root"`
	Branch string `json:"branch"`
	DryRun bool   `json:"dryRun,omitzero"`
	// Adopted is set if the folder had a site, and not only room for one.
	Adopted     bool         `json:"adopted"`
	Generator   string       `json:"generator,omitzero"`
	Locales     []string     `json:"locales,omitzero"`
	Media       *Media       `json:"media,omitzero"`
	Collections []Collection `json:"collections"`
	Skipped     []adopt.Skip `json:"skipped"`
	// Ignores and Mended are the only changes to files that the site had.
	Ignores []adopt.Ignore   `json:"ignores,omitzero"`
	Mended  []adopt.Exposure `json:"mended,omitzero"`
	Notes   []string         `json:"notes,omitzero"`
}

// Media says where uploads go.
type Media struct {
	Folder string `json:"folder"`
	// Prefix starts a reference to one. It is empty if references are relative.
	Prefix string `json:"prefix,omitzero"`
}

// Collection is one collection that Init found or made.
type Collection struct {
	Slug    string `json:"slug"`
	Path    string `json:"path"`
	Entries int    `json:"entries,omitzero"`
	URL     string `json:"urlPattern,omitzero"`
}

func (r *Report) describe(plan *adopt.Plan) {
	site := plan.Config
	r.Adopted, r.Generator, r.Locales, r.Media = true, site.Generator, site.Locales.All(), &Media{Folder: site.Folders.Media}
	if !site.Media.Relative {
		r.Media.Prefix = site.MediaPrefix()
	}
	r.Skipped, r.Ignores, r.Notes = append(r.Skipped, plan.Skipped...), plan.Ignores, plan.Notes
	r.Mended = plan.Exposures
	for _, c := range plan.Collections {
		r.Collections = append(r.Collections, Collection{c.Slug, c.Path, plan.Counts[c.Slug], c.URLPattern})
	}
}
