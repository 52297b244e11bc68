package navigation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// redirects is what a write means for the site's lists of them. URLs are compared by [urlName].
type redirects struct {
	// owed are those that no list has got yet.
	owed []*redirect
	// taken are the URLs that a page has come to, and from which nothing may lead away.
	taken map[string]bool
}

// redirect is a URL that only an entry's record keeps, which no generator reads.
type redirect struct {
	from string
	snapshot.EntryChange
}

func urlName(url string) string { return split(generator.ByURL, url).text }

func redirectsOf(after *snapshot.Snapshot, shift *core.Shift) *redirects {
	all := &redirects{taken: map[string]bool{}}
	for _, change := range shift.Entries {
		was, now := change.Old, change.New
		if now == nil || now.Trashed != nil {
			continue
		}
		url, hasArrived := entries.PlainURL(after, now), was.Live() == nil && now.Live() != nil
		if url != "" && now.Live() != nil && (hasArrived || !generator.SameURL(url, entries.PlainURL(shift.Before, was))) {
			all.taken[urlName(url)] = true
		}
		for _, former := range was.Record.FormerURLs {
			if !slices.Contains(now.Record.FormerURLs, former) && hasPageAt(after, former, now.Locale) {
				all.taken[urlName(former)] = true
			}
		}
		for _, former := range now.Record.FormerURLs {
			isNew := hasArrived || !slices.Contains(was.Record.FormerURLs, former)
			if isNew && !hasPageAt(after, former, now.Locale) {
				all.owed = append(all.owed, &redirect{former, change})
			}
		}
	}
	slices.SortFunc(all.owed, func(a, b *redirect) int { return strings.Compare(a.from, b.from) })
	return all
}

func hasPageAt(s *snapshot.Snapshot, url, locale string) bool {
	return slices.ContainsFunc(entries.Claimants(s, url, locale), func(e *snapshot.Entry) bool {
		return e.Live() != nil && generator.SameURL(entries.PlainURL(s, e), url)
	})
}

func (all *redirects) isEmpty() bool { return len(all.owed)+len(all.taken) == 0 }

func (all *redirects) settle(paid map[*redirect]bool) {
	all.owed = slices.DeleteFunc(all.owed, func(r *redirect) bool { return paid[r] })
}

// lost returns the URLs that are still owed.
func (all *redirects) lost() (urls []string) {
	for _, r := range all.owed {
		urls = append(urls, generator.Escaped(r.from))
	}
	return urls
}

// editRedirects removes the rules that would lead away from a page, and adds those that are owed.
func (r *rewrite) editRedirects(place *generator.Navigation, table *literal.Node) {
	redirected := r.pruneRedirects(place, table)
	isEmpty := table.Kind == literal.Scalar && table.Value == ""
	if table.Kind != literal.Map && table.Kind != literal.List && !isEmpty {
		return
	}
	var translated []*redirect
	for _, owed := range r.redirects.owed {
		switch {
		case place.PerLocale && owed.New.Locale != r.tx.Config.Locales.Default:
			translated = append(translated, owed)
			continue
		case owed.New.Live() == nil: // generators refuse a rule that leads to no page, so it waits until that is published
		case !redirected[urlName(owed.from)]:
			from, to := r.spellRedirect(place, owed)
			rule := literal.Members{{from, to}}
			if table.Kind == literal.List {
				rule = literal.Members{{literal.From, from}, {literal.To, to}}
			}
			r.edits.Added[table], redirected[urlName(owed.from)] = append(r.edits.Added[table], rule), true
		}
		r.paid[owed] = true
	}
	for _, owed := range translated {
		_, inLocale, _ := strings.Cut(urlName(owed.from), "/")
		r.paid[owed] = r.paid[owed] || redirected[inLocale]
	}
}

// pruneRedirects returns the URLs from which the rules that stay lead away.
func (r *rewrite) pruneRedirects(place *generator.Navigation, table *literal.Node) map[string]bool {
	redirected := map[string]bool{}
	stays := func(from string) bool {
		names := redirectedBy(r.tx.Generator, place, from)
		if slices.ContainsFunc(names, func(name string) bool { return r.redirects.taken[name] }) {
			return false
		}
		for _, name := range names {
			redirected[name] = true
		}
		return true
	}
	for _, rule := range table.Items {
		several := rule.Member(literal.From)
		switch {
		case !r.stays(rule):
		case several == nil || several.Kind != literal.List:
			if !stays(cmp.Or(rule.Key, rule.Text(literal.From))) {
				r.edits.Removed[rule] = true
			}
		default:
			for _, from := range several.Items {
				if from.Kind == literal.Text && !stays(from.Value) {
					r.edits.Removed[from] = true
				}
			}
			if len(several.Items) > 0 && !slices.ContainsFunc(several.Items, r.stays) {
				r.edits.Removed[rule] = true
			}
		}
	}
	return redirected
}

// redirectedBy returns the URLs that a list means by the old address of a rule.
func redirectedBy(site *generator.Site, place *generator.Navigation, from string) (names []string) {
	if namesFiles(place) {
		return []string{urlNameOfFile(from)}
	}
	for _, spelled := range spellings(site, generator.ByRootedURL, from) {
		if spelled.fragment == "" {
			names = append(names, spelled.text)
		}
	}
	return names
}

// namesFiles reports whether a list gives each URL as the file that would be built there.
func namesFiles(place *generator.Navigation) bool {
	return place.Links[generator.AnyKey] == generator.ByFile
}

func urlNameOfFile(file string) string { return urlName(strings.TrimSuffix(file, "README.md")) }

func isForHost(f *file) bool { return strings.HasSuffix(f.Path, "_redirects") }

func (r *rewrite) spellRedirect(place *generator.Navigation, owed *redirect) (from, to string) {
	site := r.tx.Generator
	from, to = owed.from, entries.PlainURL(r.tx.Snapshot, owed.New)
	switch {
	case namesFiles(place):
		file := inContent(site, owed.Old.Path)
		if urlNameOfFile(file) != urlName(from) {
			file = cmp.Or(urlName(from), "index") + ".md"
		}
		return file, inContent(site, owed.New.Path)
	case isForHost(r.file):
		return generator.Escaped(site.BasePath + from), generator.Escaped(site.BasePath + to)
	}
	return from, to
}
