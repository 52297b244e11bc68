package navigation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// addRedirects gives each moved page a redirect from its old name, unless the generator takes
// that from the page itself. It removes those that would now lead away from a page.
func (r *rewrite) addRedirects(place *generator.Navigation, table *literal.Node) {
	site := r.tx.Generator
	naming := cmp.Or(place.Links[literal.To], place.Links[generator.AnyKey])
	moved := r.movedPages(naming)
	taken := map[name]bool{}
	for _, f := range moved {
		taken[f.now.name] = true
	}
	redirected := map[name]bool{}
	for _, rule := range table.Items {
		for _, from := range spellings(site, naming, cmp.Or(rule.Key, rule.Text(literal.From))) {
			redirected[from.name] = true
			if taken[from.name] {
				r.edits.Removed[rule] = true
			}
		}
	}
	if table.Kind != literal.Map && table.Kind != literal.List || site.Redirects.Key != "" || redirectsFile(r.tx.Snapshot) != r.file {
		return
	}
	for _, f := range moved {
		if !f.isPublic || redirected[f.was.name] || taken[f.was.name] {
			continue
		}
		from, to := r.spellRedirect(f.was), r.spellRedirect(f.now)
		rule := literal.Members{{from, to}}
		if table.Kind == literal.List {
			rule = literal.Members{{literal.From, from}, {literal.To, to}}
		}
		r.edits.Added[table] = append(r.edits.Added[table], rule)
	}
}

func (r *rewrite) movedPages(naming generator.Naming) (moved []fate) {
	if naming == generator.ByRootedURL {
		naming = generator.ByURL
	}
	for old, all := range r.fates {
		if f := all[0]; old.naming == naming && f.now.name != old {
			moved = append(moved, f)
		}
	}
	slices.SortFunc(moved, func(a, b fate) int { return strings.Compare(a.was.text, b.was.text) })
	return moved
}

// redirectsFile returns the file that gets new redirects, or nil. The generator's own come before the host's.
func redirectsFile(s *snapshot.Snapshot) (chosen *file) {
	for _, f := range filesOf(s) {
		hasRedirects := slices.ContainsFunc(f.regions.All, func(region literal.Region) bool { return f.places[region.Pattern].Redirects })
		if hasRedirects && (chosen == nil || isForHost(chosen) && !isForHost(f)) {
			chosen = f
		}
	}
	return chosen
}

// lostURLs returns the URLs that a write has left to the entries' records alone, which no generator reads.
func lostURLs(s *snapshot.Snapshot, shift *core.Shift) (lost []string) {
	for _, change := range shift.Entries {
		if change.New == nil {
			continue
		}
		for _, former := range change.New.Record.FormerURLs {
			if !slices.Contains(change.Old.Record.FormerURLs, former) {
				lost = append(lost, generator.Escaped(former))
			}
		}
	}
	if len(lost) == 0 || s.Generator.Name == "" || redirectsFile(s) != nil {
		return nil
	}
	slices.Sort(lost)
	return lost
}

func isForHost(f *file) bool { return strings.HasSuffix(f.Path, "_redirects") }

func (r *rewrite) spellRedirect(n pageName) string {
	switch {
	case n.naming == generator.ByFile:
		return n.text
	case isForHost(r.file):
		return generator.Escaped(r.tx.Generator.BasePath + "/" + n.text + n.ending)
	}
	return "/" + n.text + n.ending
}
