package entries

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley-cms/galley/content/base/fault"
	"github.com/galley-cms/galley/content/core"
	"github.com/galley-cms/galley/content/core/snapshot"
	"github.com/galley-cms/galley/content/editorial/sitefiles"
	"github.com/galley-cms/galley/repo/sorted"
)

// Selection narrows a job across the site.
type Selection struct {
	Collection string `json:"collection,omitzero"`
	// Path is a glob, in which ** spans folders, or the path of a file or folder.
	Path string `json:"path,omitzero"`
}

// Filter returns the test for an entry that is selected and that the caller may read. locale may be "".
func (s Selection) Filter(v *core.View, locale string) (func(*snapshot.Entry) bool, error) {
	const maxGlob, maxChoices = 500, 4 // each {a,b} multiplies the work
	if s.Collection != "" {
		if _, err := v.NeedCollection(s.Collection, fault.NotFound); err != nil {
			return nil, err
		}
	}
	glob := strings.Trim(strings.TrimPrefix(s.Path, "./"), "/")
	if len(glob) > maxGlob || strings.Count(glob, "{") > maxChoices || !doublestar.ValidatePattern(glob) {
		return nil, fault.New(fault.Validation, "path is not a folder or a glob of at most %d bytes, such as content/docs/**/*.md.", maxGlob)
	}
	return func(e *snapshot.Entry) bool {
		return v.Shows(e) &&
			(s.Collection == "" || e.Collection == s.Collection) && (locale == "" || strings.EqualFold(e.Locale, locale)) &&
			sitefiles.Selects(glob, e.Path)
	}, nil
}

// pathRank orders entries by path and then id. Its zero value names their index.
type pathRank struct{ entry *snapshot.Entry }

func (a pathRank) Compare(b pathRank) int {
	return sorted.Pair{Text: a.entry.Path, ID: a.entry.ID}.Compare(sorted.Pair{Text: b.entry.Path, ID: b.entry.ID})
}

// ByPath returns all entries, with those in the trash, by path and then id.
func ByPath(s *snapshot.Snapshot) []*snapshot.Entry {
	all := make([]*snapshot.Entry, 0, s.Count())
	for r := range snapshot.Index(s, pathRank{}, "", func(ranks []pathRank, e *snapshot.Entry) []pathRank { return append(ranks, pathRank{e}) }).All() {
		all = append(all, r.entry)
	}
	return all
}
