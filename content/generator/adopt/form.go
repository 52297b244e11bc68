package adopt

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
)

var datePrefix = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?-(.+)`)

// fileForm returns the end of a path template under which new files look like
// these pages. A dated or bundle form matches fewer files, so it needs every
// page to have it. Only a section's own index page may differ, since the
// collection of the whole area then takes that.
func fileForm(pages []page, mustDate, isSection bool) string {
	const enough = 2 // one file is no habit
	extensions := map[string]int{}
	undated := map[[2]string]bool{}
	total, bundles := 0, 0
	for _, p := range pages {
		extensions[p.Ext]++
		if isSection && (p.Slug == "index" || p.Slug == "_index") {
			continue
		}
		total++
		if p.Bundle {
			bundles++
		}
		// Pages that differ only in their date count once: they need it in their slugs.
		if match := datePrefix.FindStringSubmatch(path.Base(p.Slug)); match != nil {
			undated[[2]string{p.Locale, path.Join(path.Dir(p.Slug), match[1])}] = true
		}
	}
	form := "{slug}"
	if mustDate || total >= enough && len(undated) == total {
		form = "{date}-{slug}"
	}
	if !mustDate && total >= enough && bundles == total {
		form += "/index"
	}
	return form + commonest(extensions)
}

// commonest returns the key with the highest count, the least of them in a tie, or zero if there is none.
func commonest[T cmp.Ordered](counts map[T]int) T {
	var best T
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > counts[best] {
			best = key
		}
	}
	return best
}
