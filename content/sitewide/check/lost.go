package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/entries"
	"github.com/galley-cms/galley/content/editorial/navigation"
	"github.com/galley-cms/galley/content/generator"
)

// lostURLs warns of each built page that leaves its URL with nothing to lead visitors on. No one snapshot shows that.
// Without a generator, whatever serves the site has the former URLs from Galley.
func lostURLs(before, after *snapshot.Snapshot) (found []Finding) {
	if after.Generator.Name == "" {
		return nil
	}
	redirected := sync.OnceValue(func() func(url, locale string) bool { return navigation.Redirected(after) })
	for _, change := range snapshot.EntriesFollowed(before, after) {
		was, now := change.Old, change.New
		if was == nil || now == nil || was.Live() == nil || now.Live() == nil {
			continue
		}
		from, to := entries.PlainURL(before, was), entries.PlainURL(after, now)
		hasMoved := from != "" && to != "" && !generator.SameURL(from, to)
		if hasMoved && before.Withheld(was, time.Now()) == "" && !redirected()(from, was.Locale) {
			found = append(found, Finding{Warning: true, Path: now.Path, Line: 1, Message: fmt.Sprintf(
				"The old URL %s is lost: the page moves to %s, and Galley finds no redirect. Add one where the site is hosted.",
				generator.Escaped(from), generator.Escaped(to))})
		}
	}
	slices.SortFunc(found, func(a, b Finding) int { return strings.Compare(a.Path, b.Path) })
	return found
}
