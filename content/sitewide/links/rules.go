package links

import (
	"time"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/generator"
)

const (
	urlIsLost   = "The generator's new settings give the page another URL, and nothing redirects from this one."
	rulesChange = "Under the generator's new settings, the page that it leads to is elsewhere or not built."
)

// ReportNewRules names the URLs and links that a write has lost by changing what the generator does
// with other pages, as a permalink setting or a cascade does. Those pages are not the write's to edit.
func ReportNewRules(before *snapshot.Snapshot, after *core.View, report *core.References) {
	if before.Generator.Setup == after.Generator.Setup || after.Generator.Name == "" || !after.SeesDrafts() || !after.ReadsEntries() {
		return
	}
	was, now, at, tails := Of(before), Of(after.Snapshot), time.Now(), Tails{}
	affected := map[string]bool{}
	for _, e := range entries.ByPath(after.Snapshot) {
		old := before.Entry(e.ID)
		if !was.IsBuilt(old, at) || old.Rev() != e.Rev() {
			continue
		}
		oldURL, url := entries.PlainURL(before, old), entries.PlainURL(after.Snapshot, e)
		hasMoved := oldURL != "" && url != "" && !generator.SameURL(oldURL, url)
		if hasMoved && len(entries.Claimants(after.Snapshot, oldURL, e.Locale)) == 0 {
			report.Broken = append(report.Broken, core.Reference{Path: e.Path, Target: generator.Escaped(oldURL), Reason: urlIsLost})
		}
		if hasMoved || !now.IsBuilt(e, at) {
			affected[e.ID] = true
			tails.AddEntry(was, old)
		}
	}
	now.Towards(tails, func(from *snapshot.Entry, link Link) {
		old := before.Entry(from.ID)
		if old == nil || !now.IsBuilt(from, at) || link.InDraft {
			return
		}
		led, leads := was.Resolve(old, link.Form, link.Target).Entry, now.Resolve(from, link.Form, link.Target).Entry
		if led != nil && affected[led.ID] && (!now.IsBuilt(leads, at) || leads.ID != led.ID) {
			report.Broken = append(report.Broken, core.Reference{
				Path: from.Path, Line: link.Line, Target: link.Target, Reason: rulesChange,
			})
		}
	})
}
