package navigation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/format/literal"
	"github.com/galley-cms/galley/content/generator"
)

// Rule is a redirect as one of the site's lists spells it.
type Rule struct {
	From, To string
	place    *generator.Navigation
}

func (f *file) rules() (rules []Rule) {
	for _, region := range f.regions.All {
		place := f.places[region.Pattern]
		if !place.Redirects {
			continue
		}
		for _, rule := range f.regions.Resolve(region.Node).Items {
			to := cmp.Or(rule.Text(literal.To, "destination"), rule.Value)
			if several := rule.Member(literal.From); several != nil && several.Kind == literal.List {
				for _, from := range several.Items {
					rules = append(rules, Rule{from.Value, to, place})
				}
			} else {
				rules = append(rules, Rule{cmp.Or(rule.Key, rule.Text(literal.From)), to, place})
			}
		}
	}
	return rules
}

// Redirected returns a test of whether the built site leads a visitor on from a plain URL in a locale:
// by a page that is there, by front matter that the generator reads, or by a rule in one of the site's lists.
func Redirected(s *snapshot.Snapshot) func(url, locale string) bool {
	listed, perLocale := map[string]bool{}, map[string]bool{}
	var folders []string
	for _, f := range filesOf(s) {
		for _, rule := range f.rules() {
			for _, name := range redirectedBy(s.Generator, rule.place, rule.From) {
				listed[name], perLocale[name] = true, perLocale[name] || rule.place.PerLocale
				if folder, isSplat := strings.CutSuffix(name, "*"); isSplat && folder != "" { // "/*" is only a fallback
					folders = append(folders, folder)
				}
			}
		}
	}
	return func(url, locale string) bool {
		name := urlName(url)
		_, inLocale, _ := strings.Cut(name, "/")
		return listed[name] || locale != s.Config.Locales.Default && perLocale[inLocale] ||
			slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder) }) ||
			slices.ContainsFunc(entries.Claimants(s, url, locale), func(e *snapshot.Entry) bool {
				isOnlyRecorded := slices.ContainsFunc(e.Record.FormerURLs, func(former string) bool { return urlName(former) == name })
				return e.Live() != nil && !isOnlyRecorded
			})
	}
}
