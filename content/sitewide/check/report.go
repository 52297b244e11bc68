package check

import (
	"slices"
	"strings"
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
)

// maxReported is how many findings Report lists.
const maxReported = 100

// Input are the arguments of Report.
type Input struct {
	Path string `json:"path,omitzero" doc:"A prefix."`
	// Introduced leaves out what is wrong on the live branch too.
	Introduced bool `json:"introduced,omitzero" doc:"Only by your change."`
}

// Summary counts findings, and lists them.
type Summary struct {
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings" doc:"Errors first, and at most 100: narrow path for the rest."`
}

// Summarise counts all of found.
func Summarise(found []Finding) Summary {
	errors := len(Errors(found))
	return Summary{errors, len(found) - errors, found}
}

// recent is Site, kept for a caller who narrows the path. It is not kept for long, since time alone withholds and releases pages.
func (c *Checker) recent(v *core.View) []Finding {
	type checked struct {
		at    time.Time
		found []Finding
	}
	kept := snapshot.Derive(v.Snapshot, c, func(*snapshot.Snapshot, checked) checked {
		found := c.Site(v.Snapshot)
		return checked{v.Site.Now(), found}
	})
	if v.Site.Now().Sub(kept.at) > time.Minute {
		return c.Site(v.Snapshot)
	}
	return slices.Clone(kept.found)
}

// Report returns what is wrong with the files that the caller may read.
func (c *Checker) Report(v *core.View, in Input) (Summary, error) {
	var found []Finding
	if in.Introduced {
		found = c.Introduced(v.Main, v.Snapshot)
	} else {
		found = c.recent(v)
	}
	found = slices.DeleteFunc(found, func(f Finding) bool { return !strings.HasPrefix(f.Path, in.Path) || !v.MayReadFile(f.Path) })
	summary := Summarise(found)
	found = append(Errors(found), slices.DeleteFunc(found, func(f Finding) bool { return !f.Warning })...)
	summary.Findings = found[:min(len(found), maxReported)]
	return summary, nil
}
