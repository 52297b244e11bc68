package setup

import (
	"github.com/galley-cms/galley/content/generator"
	"github.com/galley-cms/galley/content/generator/adopt"
)

// Report says what Init did, or would do.
type Report struct {
	// Root is the repository, which may be above the folder.
	Root   string `json:"root"`
	Branch string `json:"branch"`
	DryRun bool   `json:"dryRun,omitzero"`
	// Adopted is set if the folder had a site, and not only room for one.
	Adopted   bool   `json:"adopted"`
	Generator string `json:"generator,omitzero"`
	// Folder is the one that the generator is run in, unless that is the top.
	Folder      string       `json:"folder,omitzero"`
	Locales     []string     `json:"locales,omitzero"`
	Media       *Media       `json:"media,omitzero"`
	Collections []Collection `json:"collections"`
	Skipped     []adopt.Skip `json:"skipped"`
	// Ignores and Mended are the only changes to files that the site had.
	Ignores []adopt.Ignore       `json:"ignores,omitzero"`
	Mended  []generator.Exposure `json:"mended,omitzero"`
	Notes   []string             `json:"notes,omitzero"`
	// Site is nil for an empty site.
	Site *generator.Site `json:"-"`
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
	// Withheld counts the entries that are no drafts, and that the generator would not build today.
	Withheld int `json:"withheld,omitzero"`
	// Example is the URL of one entry.
	Example string `json:"exampleUrl,omitzero"`
}

func (r *Report) describe(plan *adopt.Plan) {
	site := plan.Config
	r.Adopted, r.Generator, r.Locales, r.Media = true, site.Generator, site.Locales.All(), &Media{Folder: site.Folders.Media}
	r.Site = plan.Site
	if plan.Site.Root != "." {
		r.Folder = plan.Site.Root
	}
	if !site.Media.Relative {
		r.Media.Prefix = plan.Site.MediaPrefix()
	}
	r.Skipped, r.Ignores, r.Notes = append(r.Skipped, plan.Skipped...), plan.Ignores, plan.Notes
	r.Mended = plan.Exposures
	for _, c := range plan.Collections {
		summary := plan.Summaries[c.Slug]
		r.Collections = append(r.Collections, Collection{c.Slug, c.Path, summary.Entries, summary.Withheld, summary.Example})
	}
}
